"""Joint histograms of what three rings say of each pixel, over a pyramid of halved images.

Each octave has a grey channel and, from the second on, two colour channels. Rings 0, 1 and 2 have
radii 1, 2 and 4, on ever smoother planes. `lbpkit.reference.pyramid` defines every step.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from . import _core
from ._picture import Picture
from ._texture import Pixels
from ._types import Array

GREY, RED_GREEN, YELLOW_BLUE = range(3)
WHITE = 255 * 16
WHOLE = (0, 12, 0, 12)  # top, bottom, left and right, in twelfths
TOLERANCE = 4 * 16  # of the fields "above" and "below": four 8-bit levels

_FIELDS = ("contrast", "signs", "above", "below", "shape", "oriented shape", "value")
_KINDS = ("code", "u2", "riu2", "edges", "ratio")


class Digit(NamedTuple):
    """One small number for each pixel: a code, its mapping, or how many edges a measure is above.

    Edges are in 256ths of the measure's mean if `relative`, and of the grey contrast for a ratio.
    """

    field: str
    ring: int
    kind: str = "code"
    channel: int = GREY
    edges: tuple[int, ...] = ()
    relative: bool = False

    def for_kernels(self) -> _core.Digit:
        field, kind = _FIELDS.index(self.field), _KINDS.index(self.kind)
        return _core.Digit(self.channel, self.ring, field, kind, self.edges, self.relative)


class Block(NamedTuple):
    """The sum of joint histograms, each an (octave, digits). Bins with one `key` are merged."""

    name: str
    weight: float
    joints: Sequence[tuple[int, Sequence[Digit]]]
    key: Callable[..., Hashable] | None = None
    window: tuple[int, int, int, int] = WHOLE

    def targets(self) -> list[int]:
        """Where each bin of a joint histogram goes within the block."""
        radices = [digit.for_kernels().radix for digit in self.joints[0][1]]
        if self.key is None:
            return list(range(math.prod(radices)))
        numbers: dict[Hashable, int] = {}
        keys = (self.key(*digits) for digits in product(*map(range, radices)))
        return [numbers.setdefault(key, len(numbers)) for key in keys]


class Recipe:
    """Each block is raised to `power` and given the root of its share of the weight as length."""

    def __init__(self, blocks: Sequence[Block], power: float) -> None:
        self.blocks, self.power = blocks, power
        self.sizes: list[int] = []
        joints = []
        for block in blocks:
            within, start = block.targets(), sum(self.sizes)
            self.sizes.append(max(within) + 1)
            targets = [start + target for target in within]
            for octave, digits in block.joints:
                made = [digit.for_kernels() for digit in digits]
                joints.append(_core.Joint(octave, block.window, made, targets))
        self._core = _core.Recipe(joints, TOLERANCE)
        self._starts, self._repeats = np.cumsum([0, *self.sizes[:-1]]), np.array(self.sizes)
        weights = np.array([block.weight for block in blocks])
        self._shares = weights / weights.sum()

    def histograms(self, picture: Picture, threads: int | None) -> Array:
        pixels = Pixels(picture.pixels, picture.data_range, picture.channels, threads)
        pixels.require_side(1)
        array, levels = pixels.array, pixels.levels
        levels.span("this descriptor")
        return levels.run(
            array, _core.pyramid_histograms, self._core, array, pixels.colour, levels.core,
            levels.top, pixels.threads,
        )  # fmt: skip

    def __call__(self, picture: Picture, threads: int | None) -> Array:
        squares = self.histograms(picture, threads)
        squares **= 2 * self.power
        squares *= (self._shares / np.add.reduceat(squares, self._starts)).repeat(self._repeats)
        return np.asarray(np.sqrt(squares.astype(np.float32)))

"""The pyramid behind `texture`, `texture-ri` and `photo`. Planes hold whole numbers up to 4080."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

import numpy as np

from .._types import Array
from .circle import mapped
from .pixels import Batch

WHITE, TOLERANCE, LEAST_MEAN = 4080, 64, 32
# The radius; a diagonal sample's nearest pixel; the weights, in 16ths, of the 2x2 from there.
RINGS = ((1, 0, (2, 3, 3, 8)), (2, 1, (5, 4, 4, 3)), (4, 2, (1, 2, 2, 11)))
DIRECTIONS = ((0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1))


class Grid:
    def __init__(self, rows: int, columns: int, value: Callable[[int, int], int]) -> None:
        self.rows, self.columns = rows, columns
        self._values = [[value(y, x) for x in range(columns)] for y in range(rows)]

    def at(self, y: int, x: int) -> int:
        """Edge pixels are repeated outwards."""
        return self._values[min(max(y, 0), self.rows - 1)][min(max(x, 0), self.columns - 1)]

    def mixed(self, ys: Sequence[int], xs: Sequence[int]) -> int:
        """The rounded mean of four rows by four columns, which may repeat."""
        return (sum(self.at(y, x) for y in ys for x in xs) + 8) // 16

    def smoothed(self, step: int) -> Grid:
        def around(i: int) -> list[int]:
            return [i - step, i, i, i + step]

        return Grid(self.rows, self.columns, lambda y, x: self.mixed(around(y), around(x)))

    def halved(self) -> Grid:
        def under(i: int, length: int) -> list[int]:
            return [2 * i, 2 * i + 1, 2 * i + length % 2, 2 * i + 1 + length % 2]

        size = max(self.rows // 2, 1), max(self.columns // 2, 1)
        return Grid(*size, lambda y, x: self.mixed(under(y, self.rows), under(x, self.columns)))

    def window(self, twelfths: Sequence[int] = (0, 12, 0, 12)) -> list[tuple[int, int]]:
        margin = min(min(self.rows, self.columns) // 8, 3)

        def span(length: int, start: int, end: int) -> range:
            inner = length - 2 * margin
            return range(margin + inner * start // 12, margin + math.ceil(inner * end / 12))

        columns = span(self.columns, *twelfths[2:])
        return [(y, x) for y in span(self.rows, *twelfths[:2]) for x in columns]


def _differences(plane: Grid, ring: int, y: int, x: int) -> list[int]:
    """Each sample less the centre, anticlockwise from the east."""
    radius, inner, weights = RINGS[ring]
    samples = []
    for down, across in DIRECTIONS:
        if down and across:
            corners = [
                (y + down * (inner + i), x + across * (inner + j))
                for i, j in product((0, 1), (0, 1))
            ]
            samples.append(
                sum(w * plane.at(*at) for w, at in zip(weights, corners, strict=True)) // 16
            )
        else:
            samples.append(plane.at(y + down * radius, x + across * radius))
    return [sample - plane.at(y, x) for sample in samples]


def _shapes(d: list[int]) -> tuple[int, int]:
    """Slope, pit, peak, valley, ridge or saddle, by the highest score; and with its direction."""
    rises = [d[k] - d[k + 4] for k in range(4)]
    steepest = max(range(4), key=lambda k: abs(rises[k]))
    slope = sum(map(abs, rises)) // 2 + abs(rises[steepest])
    peak = int(sum(d) < 0)
    upright, slanted = (d[k] + d[k + 4] - d[k + 2] - d[k + 6] for k in (0, 1))
    axis = 2 * (upright < 0) if abs(upright) > abs(slanted) else 1 + 2 * (slanted < 0)
    least, most = sorted((abs(upright), abs(slanted)))
    twist = max(most, most - most // 8 + least // 2)  # close to their hypotenuse
    blob, saddle = abs(sum(d)) * 43690 >> 16, twist + (twist * 21845 >> 16)  # 2/3 and 4/3
    line = (blob * 46341 >> 16) + (saddle * 46341 >> 16)  # their sum over √2
    scores = [
        (slope, 0, steepest + 4 * (rises[steepest] < 0)),
        (blob, 1 + peak, 8 + peak),
        (line, 3 + peak, 10 + 4 * peak + axis),
        (saddle, 5, 18 + axis),
    ]
    return max(scores, key=lambda score: score[0])[1:]


def _channels(image: Any, options: dict[str, Any]) -> list[Grid]:
    def values(channel: int) -> Grid:
        batch = Batch(image, channel=channel, **options)
        ((_, plane),) = batch.planes()
        gain = np.float32(WHITE) / np.float32(plane.known_range())
        offset = 0 if batch.scaled else batch.low
        return Grid(
            batch.height, batch.width,
            lambda y, x: int(np.float32(plane.at(y, x) - offset) * gain + np.float32(0.5)),
        )  # fmt: skip

    red, green, blue = map(values, range(3))
    mixtures: list[Callable[[int, int], int]] = [
        lambda y, x: (red.at(y, x) + 2 * green.at(y, x) + blue.at(y, x)) // 4,
        lambda y, x: (red.at(y, x) - green.at(y, x) + WHITE) // 2,
        lambda y, x: (red.at(y, x) + green.at(y, x) - 2 * blue.at(y, x) + 2 * WHITE) // 4,
    ]
    return [Grid(red.rows, red.columns, mixture) for mixture in mixtures]


def pyramid_vector(image: Any, blocks: Sequence[Any], power: float, **options: Any) -> Array:
    """The twin of a recipe in `lbpkit.descriptors.recipes`, given its blocks and power."""
    channels = _channels(image, options)

    @cache
    def plane(octave: int, channel: int, ring: int) -> Grid:
        if ring:
            return plane(octave, channel, ring - 1).smoothed(ring)
        if octave:  # at full size, only grey is smoothed
            return plane(octave - 1, channel, int(channel == 0 or octave > 1)).halved()
        return channels[channel]

    @cache
    def fields(octave: int, channel: int, ring: int, y: int, x: int) -> dict[str, Any]:
        d = _differences(plane(octave, channel, ring), ring, y, x)
        return {
            "value": plane(octave, channel, ring).at(y, x),
            "contrast": sum(map(abs, d)),
            "signs": [int(rise >= 0) for rise in d],
            "above": [int(rise > TOLERANCE) for rise in d],
            "below": [int(rise < -TOLERANCE) for rise in d],
            **dict(zip(("shape", "oriented shape"), _shapes(d), strict=True)),
        }

    @cache
    def mean(octave: int, channel: int, ring: int, field: str) -> int:
        pixels = plane(octave, 0, 0).window()
        total = sum(int(fields(octave, channel, ring, *at)[field]) for at in pixels)
        return max(total // len(pixels), LEAST_MEAN)

    def digit_at(octave: int, digit: Any, y: int, x: int) -> tuple[int, int]:
        """The digit, and how many values it can take."""
        found = fields(octave, digit.channel, digit.ring, y, x)[digit.field]
        if isinstance(found, list):
            mapping = "raw" if digit.kind == "code" else digit.kind
            return mapped(found, mapping, None), {"raw": 256, "u2": 59, "riu2": 10}[mapping]
        if digit.kind == "code":
            return found, 6 if digit.field == "shape" else 22
        unit = mean(octave, digit.channel, digit.ring, digit.field) if digit.relative else 256
        if digit.kind == "ratio":
            unit = fields(octave, 0, digit.ring, y, x)["contrast"]
        return sum(found > edge * unit // 256 for edge in digit.edges), len(digit.edges) + 1

    vector = []
    for block in blocks:
        key = block.key or (lambda *digits: digits)
        shares: Counter[Any] = Counter()
        for octave, digits in block.joints:
            pixels = plane(octave, 0, 0).window(block.window)
            for at in pixels:
                found, radices = zip(*(digit_at(octave, one, *at) for one in digits), strict=True)
                shares[key(*found)] += Fraction(1, len(pixels))  # type: ignore[assignment]
        bins = dict.fromkeys(key(*digits) for digits in np.ndindex(radices))
        values = [float(shares[one]) ** power for one in bins]
        length = math.sqrt(block.weight / sum(other.weight for other in blocks))
        scale = length / math.hypot(*values)
        vector += [value * scale for value in values]
    return np.array(vector, np.float32)

"""One image with its range, as descriptors receive it."""

import os
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._arrays import as_array, is_pil_image, resolve_channels
from ._levels import levels_of
from ._runtime import kernel_threads
from ._texture import Pixels
from ._types import Array, Channels, DataRange

MAX_PIXELS = 1 << 30


class Picture(NamedTuple):
    pixels: Array  # (..., H, W), or (..., H, W, 3) in RGB order
    colour: bool
    data_range: DataRange | None = None
    gain: float = 1  # units of `pixels` for each unit of the original image

    @property
    def channels(self) -> Channels:
        return "rgb" if self.colour else "none"

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.pixels.shape[:-1] if self.colour else self.pixels.shape)

    def with_range(self, data_range: DataRange | None) -> Picture:
        """A collection may mix depths, so its range applies only to images deeper than 8 bits."""
        eight_bit = self.pixels.dtype.kind == "b" or self.pixels.dtype == np.uint8
        return self if eight_bit or data_range is None else self._replace(data_range=data_range)

    def fitted(self, longer_side: int) -> tuple[int, int]:
        """The size with at most `longer_side`, in the same proportions."""
        longest = max(self.shape)
        if longest <= longer_side:
            return self.shape[0], self.shape[1]
        rows, columns = (
            max((side * longer_side + longest // 2) // longest, 1) for side in self.shape
        )
        return rows, columns

    def grey_bytes(self) -> Array:
        """One image in 8-bit grey."""
        picture = self.shrunk((self.shape[0], self.shape[1]), None, to_bytes=True)
        return Pixels(picture.pixels, None, picture.channels, None).grey()

    def shrunk(
        self, size: tuple[int, int], threads: int | None, *, to_bytes: bool = False
    ) -> Picture:
        """Shrunk by area. The result has 16 bits whatever the input, unless `to_bytes` is set."""
        # An upright photograph is often a turned view, which is read faster as it is stored.
        down, across = self.pixels.strides[:2]
        if 0 < abs(down) < abs(across):
            return self._transposed().shrunk(size[::-1], threads, to_bytes=to_bytes)._transposed()
        if across < 0 and self.pixels.shape[1] > 1:
            return self._mirrored().shrunk(size, threads, to_bytes=to_bytes)._mirrored()
        levels = levels_of(self.pixels, self.data_range)
        if to_bytes:
            levels.span("this descriptor")
        new_top = 255 if to_bytes else levels.top * 257 if levels.top <= 255 else levels.top
        planes = levels.run(
            self.pixels, _core.shrink, self.pixels, self.colour, levels.core, *size, levels.top,
            new_top, kernel_threads(threads),
        )  # fmt: skip
        return Picture(
            planes.transpose(1, 2, 0) if self.colour else planes[0],
            self.colour,
            None if levels.data_range is None else (0, new_top),
            self.gain * new_top / levels.top / levels.unit,
        )

    def _transposed(self) -> Picture:
        return self._replace(pixels=self.pixels.swapaxes(0, 1))

    def _mirrored(self) -> Picture:
        return self._replace(pixels=self.pixels[:, ::-1])


def load_picture(
    source: Any,
    data_range: DataRange | None = None,
    channels: Channels | None = None,
    max_pixels: int = MAX_PIXELS,
) -> Picture:
    """From a path, a PIL image or an array. `channels` concerns arrays alone."""
    if isinstance(source, Picture):
        return source
    if isinstance(source, (str, os.PathLike)):
        from .files.decoding import from_file

        return from_file(source, data_range, max_pixels)
    if is_pil_image(source):
        from .files.decoding import from_pil

        return from_pil(source, data_range)
    return Picture(*resolve_channels(as_array(source), channels)).with_range(data_range)

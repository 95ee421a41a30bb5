"""Axes, levels, grey, borders and regions, one pixel at a time."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from .._types import Array


@dataclass
class Plane:
    """One image as whole-number levels. A level stands for ``zero + level * unit``."""

    levels: list[list[int]]
    zero: Fraction
    unit: Fraction
    range_in_levels: Fraction | None

    def at(self, y: int, x: int) -> int:
        """Edge pixels are repeated outwards."""
        row = self.levels[min(max(y, 0), len(self.levels) - 1)]
        return row[min(max(x, 0), len(row) - 1)]

    def known_range(self) -> Fraction:
        if self.range_in_levels is None:
            raise ValueError("the result depends on the range: pass data_range")
        return self.range_in_levels


Coder = Callable[[Plane, int, int], Any]


class Batch:
    """The images in an array. `channel` picks red, green or blue in place of grey."""

    def __init__(
        self,
        image: Any,
        *,
        data_range: Any = None,
        channels: str | None = None,
        threads: int | None = None,
        channel: int | None = None,
    ) -> None:
        values = np.asarray(image)
        if values.dtype == bool:
            values = np.where(values, 255, 0).astype(np.uint8)
        if values.ndim == 2 or channels == "none" or (not channels and values.shape[-1] > 4):
            values = values[..., None]
        elif values.shape[-1] > 1:
            values = values[..., 2::-1] if channels == "bgr" else values[..., :3]
            values = values if channel is None else values[..., channel, None]
        self.values = values
        self.axes: tuple[int, ...] = values.shape[:-3]
        self.height, self.width = values.shape[-3:-1]

        if data_range is None and values.dtype == np.uint8:
            data_range = (0, 255)
        if data_range is None and values.dtype.kind == "f":
            data_range = (0, 1)
        self.low, self.high = np.array(data_range or (0, 0), dtype=object).tolist()
        self.scaled = values.dtype.kind == "f" or (
            values.dtype.itemsize > 2 and self.high - self.low >= 65536
        )

    def planes(self) -> Iterator[tuple[tuple[int, ...], Plane]]:
        span = Fraction(self.high) - Fraction(self.low)
        zero, unit = (
            (Fraction(self.low), span / 65535) if self.scaled else (Fraction(0), Fraction(1))
        )
        for index in np.ndindex(self.axes):
            levels = [[self._grey(pixel) for pixel in row] for row in self.values[index].tolist()]
            yield index, Plane(levels, zero, unit, span / unit or None)

    def _level(self, value: Any) -> int:
        if not self.scaled:
            return int(value)
        low, high = float(self.low), float(self.high)
        return round((float(value) - low) / (high - low) * 65535)

    def _grey(self, pixel: list[Any]) -> int:
        if len(pixel) == 1:
            return self._level(pixel[0])
        red, green, blue = map(self._level, pixel)
        return (19595 * red + 38470 * green + 7471 * blue + 32768) >> 16


def code_map(image: Any, coder: Coder, dtype: Any, **options: Any) -> Array:
    batch = Batch(image, **options)
    codes = np.zeros((*batch.axes, batch.height, batch.width), dtype)
    for index, plane in batch.planes():
        for y in range(batch.height):
            for x in range(batch.width):
                codes[index][y, x] = coder(plane, y, x)
    return codes


def histogram(
    image: Any,
    bin_of: Coder,
    bins: int,
    margin: int,
    *,
    mask: Any = None,
    labels: Any = None,
    label_ids: Any = None,
    cells: Any = None,
    **options: Any,
) -> Array:
    """Counts of the pixels at least `margin` from the edge: (batch axes, region axes, bins)."""
    batch = Batch(image, **options)
    shape = (*batch.axes, batch.height, batch.width)
    mask = np.broadcast_to(True if mask is None else mask, shape)
    region_axes = tuple(cells or ())
    if labels is not None:
        present = sorted(set(np.ravel(labels).tolist()) - {0})
        ids = present if label_ids is None else [int(label) for label in label_ids]
        labels = np.broadcast_to(labels, shape)
        region_axes = (len(ids),)

    counts = np.zeros((*batch.axes, *region_axes, bins), np.int64)
    for index, plane in batch.planes():
        for y in range(margin, batch.height - margin):
            for x in range(margin, batch.width - margin):
                region: tuple[int, ...] = ()
                if cells is not None:
                    region = (_cell(y, cells[0], batch.height), _cell(x, cells[1], batch.width))
                if labels is not None:
                    label = int(labels[index][y, x])
                    if label not in ids:
                        continue
                    region = (ids.index(label),)
                if mask[index][y, x]:
                    counts[(*index, *region, bin_of(plane, y, x))] += 1
    return counts


def shares(counts: Array) -> Array:
    """Each histogram over its sum, in float64; NaN where the sum is zero."""
    result = np.full(counts.shape, math.nan)
    for index in np.ndindex(counts.shape[:-1]):
        if total := int(counts[index].sum()):
            result[index] = counts[index] / total
    return result


def finished(counts: Array, normalize: bool) -> Array:
    return shares(counts).astype(np.float32) if normalize else counts


def shrink(levels: Array, rows: int, columns: int, gain: Fraction) -> Array:
    """Each new pixel is `gain` times the mean of the area that it covers, rounded half up."""

    def overlaps(new: int, new_length: int, length: int) -> Iterator[tuple[int, Fraction]]:
        start, end = Fraction(new * length, new_length), Fraction((new + 1) * length, new_length)
        for old in range(math.floor(start), math.ceil(end)):
            yield old, (min(end, Fraction(old + 1)) - max(start, Fraction(old))) / (end - start)

    shrunk = np.zeros((rows, columns), np.int64)
    for row, column in np.ndindex(rows, columns):
        mean = sum(
            int(levels[y, x]) * down * across
            for y, down in overlaps(row, rows, levels.shape[0])
            for x, across in overlaps(column, columns, levels.shape[1])
        )
        shrunk[row, column] = math.floor(mean * gain + Fraction(1, 2))
    return shrunk


def _cell(position: int, cells: int, length: int) -> int:
    return max(cell for cell in range(cells) if cell * length // cells <= position)

"""Grey morphology and the object crop."""

import math
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from .._types import Array
from .pixels import Batch

Grid = list[list[Any]]


class _Probe:
    """A footprint on images of one dtype. Integers are Python's, and so never overflow."""

    def __init__(self, footprint: Any, heights: Any, dtype: np.dtype[Any]) -> None:
        members = np.asarray(footprint)
        heights = np.zeros(members.shape) if heights is None else np.asarray(heights)
        self.number: Callable[[Any], Any] = dtype.type if dtype.kind == "f" else round
        self.offsets = [
            (
                y - members.shape[0] // 2,
                x - members.shape[1] // 2,
                self.number(float(heights[y, x])),
            )
            for y, x in np.ndindex(members.shape)
            if members[y, x]
        ]
        self.lowest: float
        self.highest: float
        self.lowest, self.highest = (-math.inf, math.inf) if dtype.kind == "f" else (0, 1)
        if dtype.kind in "ui":
            self.lowest, self.highest = np.iinfo(dtype).min, np.iinfo(dtype).max

    def erode(self, grid: Grid) -> Grid:
        return self._extreme(grid, min, +1, self.highest)

    def dilate(self, grid: Grid) -> Grid:
        return self._extreme(grid, max, -1, self.lowest)

    def opening(self, grid: Grid) -> Grid:
        return _paired(min, self.dilate(self.erode(grid)), grid)

    def closing(self, grid: Grid) -> Grid:
        return _paired(max, self.erode(self.dilate(grid)), grid)

    def white_tophat(self, grid: Grid) -> Grid:
        return _paired(_gap, grid, self.opening(grid))

    def black_tophat(self, grid: Grid) -> Grid:
        return _paired(_gap, self.closing(grid), grid)

    def _extreme(self, grid: Grid, choose: Any, sign: int, if_none: float) -> Grid:
        rows, columns = range(len(grid)), range(len(grid[0]))

        def at(y: int, x: int) -> Any:
            values = [
                grid[y + sign * dy][x + sign * dx] - sign * height
                for dy, dx, height in self.offsets
                if y + sign * dy in rows and x + sign * dx in columns
            ]
            return choose(values, default=if_none)

        return [[at(y, x) for x in columns] for y in rows]


def _paired(combine: Any, first: Grid, second: Grid) -> Grid:
    return [list(map(combine, *rows, strict=True)) for rows in zip(first, second, strict=True)]


def _gap(high: Any, low: Any) -> Any:
    return 0 if high == low else high - low


def _twin(operation: Callable[[_Probe, Grid], Grid]) -> Callable[..., Array]:
    def function(
        image: Any,
        footprint: Any,
        *,
        heights: Any = None,
        out: Array | None = None,
        threads: int | None = None,
    ) -> Array:
        values = np.array(image)
        probe = _Probe(footprint, heights, values.dtype)
        has_channels = values.ndim > 2 and values.shape[-1] <= 4
        planes = np.moveaxis(values, -1, 0) if has_channels else values
        for index in np.ndindex(planes.shape[:-2]):
            grid = [list(map(probe.number, row)) for row in planes[index].tolist()]
            planes[index] = [
                [min(max(value, probe.lowest), probe.highest) for value in row]
                for row in operation(probe, grid)
            ]
        if out is None:
            return values
        out[...] = values
        return out

    function.__name__ = function.__qualname__ = operation.__name__
    function.__doc__ = f"The twin of `lbpkit.morphology.{operation.__name__}`."
    return function


erode = _twin(_Probe.erode)
dilate = _twin(_Probe.dilate)
opening = _twin(_Probe.opening)
closing = _twin(_Probe.closing)
white_tophat = _twin(_Probe.white_tophat)
black_tophat = _twin(_Probe.black_tophat)


def object_box(
    image: Any,
    *,
    footprint: Any = None,
    tophat: str = "black",
    trim: float = 0.02,
    min_size: int = 16,
    **options: Any,
) -> tuple[slice, slice]:
    """The twin of `lbpkit.morphology.object_box`."""
    _, plane = next(Batch(image, **options).planes())
    probe = _Probe(np.ones((15, 15)) if footprint is None else footprint, None, np.dtype(np.int64))
    detail = (probe.black_tophat if tophat == "black" else probe.white_tophat)(plane.levels)
    threshold = _otsu(Counter(value for row in detail for value in row))
    height, width = len(detail), len(detail[0])
    edges = [(y, x) for y in range(height) for x in range(width) if detail[y][x] > threshold]
    allowed = Fraction(str(trim)) * len(edges)

    def span(positions: list[int], length: int) -> slice:
        bands = range(length + 1)
        start = max(band for band in bands if sum(at < band for at in positions) <= allowed)
        stop = min(band for band in bands if sum(at >= band for at in positions) <= allowed)
        return slice(start, stop)

    box = span([y for y, _ in edges], height), span([x for _, x in edges], width)
    if not edges or any(side.stop - side.start < min_size for side in box):
        return slice(0, height), slice(0, width)
    return box


def crop_object(image: Any, **options: Any) -> Array:
    """The twin of `lbpkit.morphology.crop_object`."""
    return np.asarray(image)[object_box(image, **options)]


def _otsu(counts: Counter[int]) -> int:
    def separation(threshold: int) -> Fraction:
        dark = [(value, count) for value, count in counts.items() if value <= threshold]
        bright = [(value, count) for value, count in counts.items() if value > threshold]
        sizes = [sum(count for _, count in side) for side in (dark, bright)]
        sums = [sum(value * count for value, count in side) for side in (dark, bright)]
        return Fraction((sums[0] * sizes[1] - sums[1] * sizes[0]) ** 2, sizes[0] * sizes[1] or 1)

    return max(sorted(counts), key=separation)

"""The circle."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from .._types import Array
from .pixels import Plane, code_map, finished, histogram

ONE = 2**14


@cache
def _weights(points: int, radius: float) -> list[list[tuple[int, int, int]]]:
    """For each point, its four pixels as (row offset, column offset, weight)."""
    circle = []
    for k in range(points):
        angle = 2 * math.pi * k / points
        row = Fraction(round(-radius * math.sin(angle) * 10**5), 10**5)
        column = Fraction(round(radius * math.cos(angle) * 10**5), 10**5)
        fy, fx = abs(row) % 1, abs(column) % 1
        near_y, near_x = math.trunc(row), math.trunc(column)
        far_y, far_x = near_y + (1 if row > 0 else -1), near_x + (1 if column > 0 else -1)
        outer = [
            (far_y, far_x, round(fy * fx * ONE)),
            (far_y, near_x, round(fy * (1 - fx) * ONE)),
            (near_y, far_x, round((1 - fy) * fx * ONE)),
        ]
        circle.append([*outer, (near_y, near_x, ONE - sum(weight for _, _, weight in outer))])
    return circle


def _samples(plane: Plane, y: int, x: int, points: int, radius: float) -> list[int]:
    """Each sample less the centre, times ONE."""
    centre = plane.at(y, x)
    return [
        sum(weight * (plane.at(y + dy, x + dx) - centre) for dy, dx, weight in pixels)
        for pixels in _weights(points, radius)
    ]


def _variance(plane: Plane, y: int, x: int, points: int, radius: float) -> Fraction:
    """In levels squared."""
    samples = _samples(plane, y, x, points, radius)
    total = sum(samples)
    return Fraction(sum((points * sample - total) ** 2 for sample in samples), points**3 * ONE**2)


def _number(bits: list[int]) -> int:
    return sum(bit * 2**k for k, bit in enumerate(bits))


def mapped(bits: list[int], mapping: str, uniformity: float | None) -> int:
    points, ones = len(bits), sum(bits)
    changes = sum(bits[k] != bits[k - 1] for k in range(points))
    if mapping == "raw":
        return _number(bits)
    if mapping == "ri":
        return min(_number(bits[k:] + bits[:k]) for k in range(points))
    if mapping == "u2":
        if changes > 2:
            return points * (points - 1) + 2
        run = [1] * ones + [0] * (points - ones)
        turns = min(k for k in range(points) if run[k:] + run[:k] == bits)
        return 1 + (ones - 1) * points + turns if ones else 0
    most = 2 if mapping == "riu2" else points / 4 if uniformity is None else uniformity
    return ones if changes <= most else points + 1


@cache
def _possible_codes(points: int, mapping: str) -> dict[int, int]:
    """Each code's bin."""
    if mapping == "ri":
        patterns = ([code >> k & 1 for k in range(points)] for code in range(2**points))
        codes = sorted({mapped(bits, "ri", None) for bits in patterns})
    else:
        count = {"raw": 2**points, "u2": points * (points - 1) + 3}.get(mapping, points + 2)
        codes = list(range(count))
    return {code: index for index, code in enumerate(codes)}


def _coder(
    points: int, radius: float, mapping: str, uniformity: float | None
) -> Callable[[Plane, int, int], int]:
    def code(plane: Plane, y: int, x: int) -> int:
        bits = [int(sample >= 0) for sample in _samples(plane, y, x, points, radius)]
        return mapped(bits, mapping, uniformity)

    return code


def _variance_binner(
    points: int, radius: float, bins: int | None, edges: Any
) -> tuple[Callable[[Plane, int, int], int], int]:
    count = len(edges) + 1 if edges is not None else bins or 16
    defaults = [2 ** (-2 + 14 * step / max(count - 2, 1)) for step in range(count - 1)]

    def bin_of(plane: Plane, y: int, x: int) -> int:
        unit = 255 / plane.known_range() if edges is None else plane.unit
        variance = float(_variance(plane, y, x, points, radius) * unit**2)
        return sum(variance >= edge for edge in (defaults if edges is None else edges))

    return bin_of, count


def lbp_codes(
    image: Any,
    *,
    points: int = 8,
    radius: float = 1,
    mapping: str = "riu2",
    uniformity: float | None = None,
    **options: Any,
) -> Array:
    """The twin of `lbpkit.lbp_codes`."""
    highest = 2**points - 1 if mapping in ("raw", "ri") else max(_possible_codes(points, mapping))
    coder = _coder(points, radius, mapping, uniformity)
    return code_map(image, coder, np.min_scalar_type(highest), **options)


def local_variance(image: Any, *, points: int = 8, radius: float = 1, **options: Any) -> Array:
    """The twin of `lbpkit.local_variance`."""

    def variance(plane: Plane, y: int, x: int) -> float:
        return float(_variance(plane, y, x, points, radius) * plane.unit**2)

    return code_map(image, variance, np.float32, **options)


def lbp_histogram(
    image: Any,
    *,
    points: int = 8,
    radius: float = 1,
    mapping: str = "riu2",
    uniformity: float | None = None,
    normalize: bool = True,
    **options: Any,
) -> Array:
    """The twin of `lbpkit.lbp_histogram`."""
    code, bin_of = _coder(points, radius, mapping, uniformity), _possible_codes(points, mapping)
    counts = histogram(
        image, lambda *at: bin_of[code(*at)], len(bin_of), math.ceil(radius), **options
    )
    return finished(counts, normalize)


def color_lbp_histogram(image: Any, *, normalize: bool = True, **options: Any) -> Array:
    """The twin of `lbpkit.color_lbp_histogram`."""
    channels = [lbp_histogram(image, channel=i, normalize=False, **options) for i in range(3)]
    return finished(np.sum(channels, axis=0), normalize)


def variance_histogram(
    image: Any,
    *,
    points: int = 8,
    radius: float = 1,
    bins: int | None = None,
    edges: Any = None,
    normalize: bool = True,
    **options: Any,
) -> Array:
    """The twin of `lbpkit.variance_histogram`."""
    bin_of, count = _variance_binner(points, radius, bins, edges)
    return finished(histogram(image, bin_of, count, math.ceil(radius), **options), normalize)


def lbp_variance_histogram(
    image: Any,
    *,
    points: int = 8,
    radius: float = 1,
    mapping: str = "riu2",
    uniformity: float | None = None,
    bins: int | None = None,
    edges: Any = None,
    normalize: bool = True,
    **options: Any,
) -> Array:
    """The twin of `lbpkit.lbp_variance_histogram`."""
    code, row_of = _coder(points, radius, mapping, uniformity), _possible_codes(points, mapping)
    column_of, columns = _variance_binner(points, radius, bins, edges)

    def bin_of(plane: Plane, y: int, x: int) -> int:
        return row_of[code(plane, y, x)] * columns + column_of(plane, y, x)

    counts = histogram(image, bin_of, len(row_of) * columns, math.ceil(radius), **options)
    return finished(counts, normalize).reshape(*counts.shape[:-1], len(row_of), columns)

"""The square window."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from .._types import Array
from .pixels import Plane, code_map, finished, histogram, shares

RING = ("NW", "N", "NE", "E", "SE", "S", "SW", "W")
CROSS = ("N", "E", "S", "W")
CORNERS = ("NW", "NE", "SE", "SW")
GRID = (("NW", "N", "NE"), ("W", "centre", "E"), ("SW", "S", "SE"))

# Each neighbour's block: (first row, last row, first column, last column) from the centre.
# fmt: off
BLOCKS = {
    3: {"NW": (-1, -1, -1, -1), "N": (-1, -1, 0, 0),      "NE": (-1, -1, 1, 1),
        "W":  (0, 0, -1, -1),   "centre": (0, 0, 0, 0),   "E":  (0, 0, 1, 1),
        "SW": (1, 1, -1, -1),   "S": (1, 1, 0, 0),        "SE": (1, 1, 1, 1)},
    5: {"NW": (-2, -1, -2, 0),  "N": (-2, -1, -1, 1),     "NE": (-2, -1, 0, 2),
        "W":  (-1, 1, -2, -1),  "centre": (0, 0, 0, 0),   "E":  (-1, 1, 1, 2),
        "SW": (1, 2, -2, 0),    "S": (1, 2, -1, 1),       "SE": (1, 2, 0, 2)},
    7: {"NW": (-3, -1, -3, -1), "N": (-3, -1, -1, 1),     "NE": (-3, -1, 1, 3),
        "W":  (-1, 1, -3, -1),  "centre": (0, 0, 0, 0),   "E":  (-1, 1, 1, 3),
        "SW": (1, 3, -3, -1),   "S": (1, 3, -1, 1),       "SE": (1, 3, 1, 3)},
}
# fmt: on


def _block(plane: Plane, y: int, x: int, scale: int, name: str) -> list[int]:
    top, bottom, left, right = BLOCKS[scale][name]
    rows, columns = range(y + top, y + bottom + 1), range(x + left, x + right + 1)
    return [plane.at(row, column) for row in rows for column in columns]


def _threshold(plane: Plane, threshold: float | None) -> int:
    """In levels, rounded up, but not for an error in the last digits of a float."""
    levels = plane.known_range() * 5 / 255 if threshold is None else float(threshold) / plane.unit
    return round(levels) if math.isclose(levels, round(levels), rel_tol=1e-6) else math.ceil(levels)


def _code(
    plane: Plane,
    y: int,
    x: int,
    neighbours: Sequence[str],
    threshold: float | None,
    scale: int,
    ternary: bool,
) -> int:
    centre = plane.at(y, x)
    tolerance = _threshold(plane, threshold) if ternary else 0
    code = 0
    for n, name in enumerate(neighbours):
        # The mean is compared as its sum, which is exact.
        block = _block(plane, y, x, scale, name)
        if sum(block) >= (centre + tolerance) * len(block):
            code += 2**n
        elif ternary and sum(block) <= (centre - tolerance) * len(block):
            code -= 2**n
    return code


def _joint_counts(
    image: Any, threshold: float | None, scales: Sequence[int], ternary: bool, **options: Any
) -> Array:
    """Shape (..., scales, side * side)."""
    side, shift = (31, 15) if ternary else (16, 0)

    def bin_of(plane: Plane, y: int, x: int, scale: int) -> int:
        row = _code(plane, y, x, CROSS, threshold, scale, ternary) + shift
        column = _code(plane, y, x, CORNERS, threshold, scale, ternary) + shift
        return row * side + column

    margin = max(scales) // 2
    by_scale = [
        histogram(image, partial(bin_of, scale=scale), side * side, margin, **options)
        for scale in scales
    ]
    return np.stack(by_scale, axis=-2)


def _matrices(values: Array) -> Array:
    side = math.isqrt(values.shape[-1])
    return values.reshape(*values.shape[:-1], side, side)


def _fused(counts: Array, weights: Sequence[float]) -> Array:
    return _matrices(np.average(shares(counts), axis=-2, weights=weights).astype(np.float32))


def rlbp_codes(
    image: Any,
    *,
    threshold: float | None = None,
    scale: int = 3,
    ternary: bool = True,
    **options: Any,
) -> Array:
    """The twin of `lbpkit.rlbp_codes`."""
    coder = partial(_code, neighbours=RING, threshold=threshold, scale=scale, ternary=ternary)
    return code_map(image, coder, np.int16, **options)


def cross_corner_codes(
    image: Any,
    *,
    threshold: float | None = None,
    scale: int = 3,
    ternary: bool = True,
    **options: Any,
) -> tuple[Array, Array]:
    """The twin of `lbpkit.cross_corner_codes`."""
    coder = partial(_code, threshold=threshold, scale=scale, ternary=ternary)
    cross = code_map(image, partial(coder, neighbours=CROSS), np.int8, **options)
    corner = code_map(image, partial(coder, neighbours=CORNERS), np.int8, **options)
    return cross, corner


def block_means(image: Any, *, scale: int, **options: Any) -> Array:
    """The twin of `lbpkit.block_means`."""

    def means(plane: Plane, y: int, x: int) -> list[list[float]]:
        blocks = [[_block(plane, y, x, scale, name) for name in row] for row in GRID]
        return [
            [float(plane.zero + Fraction(sum(block), len(block)) * plane.unit) for block in row]
            for row in blocks
        ]

    return code_map(image, means, (np.float32, (3, 3)), **options)


def rlbp_histogram(
    image: Any,
    *,
    threshold: float | None = None,
    scale: int = 3,
    ternary: bool = True,
    normalize: bool = True,
    **options: Any,
) -> Array:
    """The twin of `lbpkit.rlbp_histogram`."""

    def bin_of(plane: Plane, y: int, x: int) -> int:
        return _code(plane, y, x, RING, threshold, scale, ternary) + (255 if ternary else 0)

    counts = histogram(image, bin_of, 511 if ternary else 256, scale // 2, **options)
    return finished(counts, normalize)


def co_rlbp_scales(
    image: Any,
    *,
    threshold: float | None = None,
    scales: Sequence[int] = (3, 5, 7),
    normalize: bool = True,
    **options: Any,
) -> Array:
    """The twin of `lbpkit.co_rlbp_scales`."""
    return _matrices(finished(_joint_counts(image, threshold, scales, True, **options), normalize))


def co_lbp_scales(
    image: Any, *, scales: Sequence[int] = (3, 5, 7), normalize: bool = True, **options: Any
) -> Array:
    """The twin of `lbpkit.co_lbp_scales`."""
    return _matrices(finished(_joint_counts(image, None, scales, False, **options), normalize))


def co_rlbp(
    image: Any,
    *,
    threshold: float | None = None,
    weights: Sequence[float] = (0.6, 0.3, 0.1),
    **options: Any,
) -> Array:
    """The twin of `lbpkit.co_rlbp`."""
    return _fused(_joint_counts(image, threshold, (3, 5, 7), True, **options), weights)


def co_lbp(image: Any, *, weights: Sequence[float] = (0.6, 0.3, 0.1), **options: Any) -> Array:
    """The twin of `lbpkit.co_lbp`."""
    return _fused(_joint_counts(image, None, (3, 5, 7), False, **options), weights)

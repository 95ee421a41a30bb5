"""The circle: LBP, colour LBP and local variance (Tajeripour, Saberi and Fekri-Ershad)."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from . import _core
from ._checks import flag
from ._circles import Pattern, checked_circle, checked_pattern, edges_in_levels
from ._texture import Histogram, Pixels, documented, histogram_form
from ._types import Array, Cells, Channels, DataRange

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_FLOAT32 = np.dtype(np.float32)
_MEAN_OF_CHANNELS = _core.HistogramForm(True, [1 / 3] * 3)


@documented
def lbp_codes(
    image: ArrayLike,
    *,
    points: int = 8,
    radius: float = 1,
    mapping: str = "riu2",
    uniformity: float | None = None,
    data_range: DataRange | None = None,
    channels: Channels | None = None,
    threads: int | None = None,
) -> Array:
    """The circular LBP code of each pixel: ``(..., H, W)``, in the smallest unsigned type.

    A bit is 1 where the sample is at least the centre. Edge pixels are repeated outwards.
    """
    pixels = Pixels(image, data_range, channels, threads)
    codes: Array = pixels.maps(*_codes(checked_pattern(points, radius, mapping, uniformity)))[0]
    return codes


@documented
def local_variance(
    image: ArrayLike,
    *,
    points: int = 8,
    radius: float = 1,
    data_range: DataRange | None = None,
    channels: Channels | None = None,
    threads: int | None = None,
) -> Array:
    """The variance of each pixel's circle: float32 ``(..., H, W)``, in the image's units squared.

    It is exactly 0 on a flat patch. Edge pixels are repeated outwards.
    """
    pixels = Pixels(image, data_range, channels, threads)
    operator = _variance(checked_circle(points, radius), pixels.levels.unit, ())
    variances: Array = pixels.maps(operator, _FLOAT32)[0]
    return variances


@documented
def lbp_histogram(
    image: ArrayLike,
    *,
    points: int = 8,
    radius: float = 1,
    mapping: str = "riu2",
    uniformity: float | None = None,
    normalize: bool = True,
    mask: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    label_ids: ArrayLike | None = None,
    cells: Cells | None = None,
    data_range: DataRange | None = None,
    channels: Channels | None = None,
    threads: int | None = None,
) -> Array:
    """The histogram of `lbp_codes`, always with every bin of the mapping."""
    pixels = Pixels(image, data_range, channels, threads)
    operator, bins = _bins(checked_pattern(points, radius, mapping, uniformity), False, ())
    histogram = Histogram(operator, histogram_form(normalize), (bins,))
    return pixels.histograms(histogram, mask, labels, label_ids, cells)


@documented
def color_lbp_histogram(
    image: ArrayLike,
    *,
    points: int = 8,
    radius: float = 1,
    mapping: str = "riu2",
    uniformity: float | None = None,
    normalize: bool = True,
    mask: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    label_ids: ArrayLike | None = None,
    cells: Cells | None = None,
    data_range: DataRange | None = None,
    channels: Channels | None = None,
    threads: int | None = None,
) -> Array:
    """The mean of the red, green and blue channels' `lbp_histogram`, or the sum of their counts.

    A grey image is its own three channels.
    """
    pixels = Pixels(image, data_range, channels, threads)
    operator, bins = _bins(checked_pattern(points, radius, mapping, uniformity), pixels.colour, ())
    if flag("normalize", normalize):
        form = _MEAN_OF_CHANNELS if pixels.colour else histogram_form(True)
        return pixels.histograms(Histogram(operator, form, (bins,)), mask, labels, label_ids, cells)
    histogram = Histogram(operator, histogram_form(False), (3 if pixels.colour else 1, bins))
    counts: Array = pixels.histograms(histogram, mask, labels, label_ids, cells).sum(axis=-2)
    return counts if pixels.colour else 3 * counts


@documented
def variance_histogram(
    image: ArrayLike,
    *,
    points: int = 8,
    radius: float = 1,
    bins: int | None = None,
    edges: ArrayLike | None = None,
    normalize: bool = True,
    mask: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    label_ids: ArrayLike | None = None,
    cells: Cells | None = None,
    data_range: DataRange | None = None,
    channels: Channels | None = None,
    threads: int | None = None,
) -> Array:
    """The histogram of `local_variance`: ``(..., bins)``. Fixed edges keep images comparable."""
    pixels = Pixels(image, data_range, channels, threads)
    splits = edges_in_levels(pixels.levels, bins, edges)
    operator = _variance(checked_circle(points, radius), 1, splits)
    histogram = Histogram(operator, histogram_form(normalize), (len(splits) + 1,))
    return pixels.histograms(histogram, mask, labels, label_ids, cells)


@documented
def lbp_variance_histogram(
    image: ArrayLike,
    *,
    points: int = 8,
    radius: float = 1,
    mapping: str = "riu2",
    uniformity: float | None = None,
    bins: int | None = None,
    edges: ArrayLike | None = None,
    normalize: bool = True,
    mask: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    label_ids: ArrayLike | None = None,
    cells: Cells | None = None,
    data_range: DataRange | None = None,
    channels: Channels | None = None,
    threads: int | None = None,
) -> Array:
    """The joint histogram of LBP and variance. The row is the LBP bin, the column the other."""
    pixels = Pixels(image, data_range, channels, threads)
    splits = edges_in_levels(pixels.levels, bins, edges)
    operator, count = _bins(checked_pattern(points, radius, mapping, uniformity), False, splits)
    shape = (count // (len(splits) + 1), len(splits) + 1)
    histogram = Histogram(operator, histogram_form(normalize), shape)
    return pixels.histograms(histogram, mask, labels, label_ids, cells)


def bin_count(pattern: Pattern) -> int:
    return _bins(pattern, False, ())[1]


@lru_cache(maxsize=128)
def _codes(pattern: Pattern) -> tuple[_core.Operator, np.dtype[np.generic]]:
    has_every_code = pattern.mapping in ("raw", "ri")
    dtype = np.min_scalar_type((2**pattern.points if has_every_code else bin_count(pattern)) - 1)
    return _core.lbp_codes(*pattern.for_kernels(), dtype.itemsize), dtype


@lru_cache(maxsize=128)
def _bins(
    pattern: Pattern, by_channel: bool, edges: tuple[float, ...]
) -> tuple[_core.Operator, int]:
    if pattern.mapping in ("raw", "ri") and pattern.points > _core.MAX_COUNTED_RAW_POINTS:
        raise ValueError(
            f"a histogram with mapping={pattern.mapping!r} takes points from 2 to "
            f"{_core.MAX_COUNTED_RAW_POINTS}, not {pattern.points}: use 'u2' or 'riu2'"
        )
    operator = _core.lbp_bins(*pattern.for_kernels(), by_channel, edges)
    return operator, operator.bins


_variance = lru_cache(maxsize=128)(_core.variance)

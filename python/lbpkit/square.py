"""The square window: RLBP, Co-RLBP and Co-LBP (Kuo, Yang, Tseng and Chen, 2018)."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from . import _core
from ._checks import flag, items, real_number
from ._texture import Histogram, Pixels, documented, histogram_form
from ._types import Array, Cells, Channels, DataRange

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

SCALES = (3, 5, 7)
WEIGHTS = (0.6, 0.3, 0.1)

_BINARY = 0  # the threshold that asks a kernel for binary digits
_INT8, _INT16, _FLOAT32 = np.dtype(np.int8), np.dtype(np.int16), np.dtype(np.float32)


@documented
def rlbp_codes(
    image: ArrayLike,
    *,
    threshold: float | None = None,
    scale: int = 3,
    ternary: bool = True,
    data_range: DataRange | None = None,
    channels: Channels | None = None,
    threads: int | None = None,
) -> Array:
    """The RLBP code of each pixel: int16 ``(..., H, W)``, in -255..255, or 0..255 if binary.

    The code is the sum of digit × 2**n, clockwise from the north-west neighbour. Edge pixels are
    repeated outwards.
    """
    pixels = Pixels(image, data_range, channels, threads)
    operator = _core.rlbp_codes(checked_scale(scale), _threshold(pixels, threshold, ternary))
    codes: Array = pixels.maps(operator, _INT16)[0]
    return codes


@documented
def cross_corner_codes(
    image: ArrayLike,
    *,
    threshold: float | None = None,
    scale: int = 3,
    ternary: bool = True,
    data_range: DataRange | None = None,
    channels: Channels | None = None,
    threads: int | None = None,
) -> tuple[Array, Array]:
    """The cross and corner codes: two int8 maps ``(..., H, W)``, in -15..15, or 0..15 if binary.

    The cross code weighs N, E, S and W by 1, 2, 4 and 8, and the corner code NW, NE, SE and SW.
    Edge pixels are repeated outwards.
    """
    pixels = Pixels(image, data_range, channels, threads)
    level = _threshold(pixels, threshold, ternary)
    codes = pixels.maps(_core.cross_corner_codes(checked_scale(scale), level), _INT8)
    return codes[0], codes[1]


@documented
def block_means(
    image: ArrayLike,
    *,
    scale: int,
    data_range: DataRange | None = None,
    channels: Channels | None = None,
    threads: int | None = None,
) -> Array:
    """Each pixel's window reduced to 3×3: float32 ``(..., H, W, 3, 3)``, in the image's own units.

    The middle value is the pixel itself, and the others are the neighbours that the codes compare
    with it. Edge pixels are repeated outwards. In memory, each of the nine is a plane.
    """
    pixels = Pixels(image, data_range, channels, threads)
    operator = _core.block_means(checked_scale(scale), pixels.levels.zero, pixels.levels.unit)
    planes = pixels.maps(operator, _FLOAT32).reshape(3, 3, *pixels.shape)
    return planes.transpose(*range(2, planes.ndim), 0, 1)


@documented
def rlbp_histogram(
    image: ArrayLike,
    *,
    threshold: float | None = None,
    scale: int = 3,
    ternary: bool = True,
    normalize: bool = True,
    mask: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    label_ids: ArrayLike | None = None,
    cells: Cells | None = None,
    data_range: DataRange | None = None,
    channels: Channels | None = None,
    threads: int | None = None,
) -> Array:
    """The histogram of `rlbp_codes`: ``(..., 511)`` with bin ``code + 255``, or 256 if binary."""
    pixels = Pixels(image, data_range, channels, threads)
    level = _threshold(pixels, threshold, ternary)
    histogram = _rlbp(checked_scale(scale), level, histogram_form(normalize))
    return pixels.histograms(histogram, mask, labels, label_ids, cells)


@documented
def co_rlbp(
    image: ArrayLike,
    *,
    threshold: float | None = None,
    weights: Sequence[float] = WEIGHTS,
    mask: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    label_ids: ArrayLike | None = None,
    cells: Cells | None = None,
    data_range: DataRange | None = None,
    channels: Channels | None = None,
    threads: int | None = None,
) -> Array:
    """Co-RLBP: float32 ``(..., 31, 31)``, the weighted mean of `co_rlbp_scales`. It sums to 1.

    The row is the ternary cross code + 15, and the column the corner code + 15. Pixels within 3
    of the edge are not counted, and a region with no counted pixel is NaN.
    """
    pixels = Pixels(image, data_range, channels, threads)
    histogram = _fused(pixels.levels.threshold(threshold), checked_weights(weights))
    return pixels.histograms(histogram, mask, labels, label_ids, cells)


@documented
def co_rlbp_scales(
    image: ArrayLike,
    *,
    threshold: float | None = None,
    scales: Sequence[int] = SCALES,
    normalize: bool = True,
    mask: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    label_ids: ArrayLike | None = None,
    cells: Cells | None = None,
    data_range: DataRange | None = None,
    channels: Channels | None = None,
    threads: int | None = None,
) -> Array:
    """The joint histogram of the ternary cross and corner codes: ``(..., len(scales), 31, 31)``.

    The row is the cross code + 15, and the column the corner code + 15.
    """
    pixels = Pixels(image, data_range, channels, threads)
    level = pixels.levels.threshold(threshold)
    histogram = _by_scale(level, _checked_scales(scales), histogram_form(normalize))
    return pixels.histograms(histogram, mask, labels, label_ids, cells)


@documented
def co_lbp(
    image: ArrayLike,
    *,
    weights: Sequence[float] = WEIGHTS,
    mask: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    label_ids: ArrayLike | None = None,
    cells: Cells | None = None,
    data_range: DataRange | None = None,
    channels: Channels | None = None,
    threads: int | None = None,
) -> Array:
    """Co-LBP: float32 ``(..., 16, 16)``, the weighted mean of `co_lbp_scales`. It sums to 1.

    The row is the binary cross code, and the column the corner code. Pixels within 3 of the edge
    are not counted, and a region with no counted pixel is NaN.
    """
    pixels = Pixels(image, data_range, channels, threads)
    histogram = _fused(_BINARY, checked_weights(weights))
    return pixels.histograms(histogram, mask, labels, label_ids, cells)


@documented
def co_lbp_scales(
    image: ArrayLike,
    *,
    scales: Sequence[int] = SCALES,
    normalize: bool = True,
    mask: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    label_ids: ArrayLike | None = None,
    cells: Cells | None = None,
    data_range: DataRange | None = None,
    channels: Channels | None = None,
    threads: int | None = None,
) -> Array:
    """The joint histogram of the binary cross and corner codes: ``(..., len(scales), 16, 16)``.

    The row is the cross code, and the column the corner code.
    """
    pixels = Pixels(image, data_range, channels, threads)
    histogram = _by_scale(_BINARY, _checked_scales(scales), histogram_form(normalize))
    return pixels.histograms(histogram, mask, labels, label_ids, cells)


def checked_scale(scale: object) -> int:
    if not isinstance(scale, (int, np.integer)) or scale not in SCALES:
        raise ValueError(f"scale must be 3, 5 or 7, not {scale!r}")
    return int(scale)


def checked_weights(weights: Sequence[float]) -> tuple[float, ...]:
    if weights is WEIGHTS:
        return WEIGHTS
    given = items("weights", weights, "three numbers, for scales 3, 5 and 7", 3)
    shares = tuple(real_number("weights", weight) for weight in given)
    if min(shares) < 0 or not 0 < sum(shares) < np.inf:
        raise ValueError(f"weights must not be negative or all zero, not {weights}")
    return shares


def _checked_scales(scales: Sequence[int]) -> tuple[int, ...]:
    if scales is SCALES:
        return SCALES
    checked = tuple(map(checked_scale, items("scales", scales, "a sequence of 3, 5 and 7")))
    if len(set(checked)) < len(checked):
        raise ValueError(f"scales must not repeat a scale, as {scales} does")
    return checked


def _threshold(pixels: Pixels, threshold: float | None, ternary: bool) -> int:
    return pixels.levels.threshold(threshold) if flag("ternary", ternary) else _BINARY


def _matrix_shape(threshold: int) -> tuple[int, int]:
    return (16, 16) if threshold == _BINARY else (31, 31)


@lru_cache(maxsize=256)
def _rlbp(scale: int, threshold: int, form: _core.HistogramForm) -> Histogram:
    bins = 256 if threshold == _BINARY else 511
    return Histogram(_core.rlbp_bins(scale, threshold), form, (bins,))


@lru_cache(maxsize=256)
def _by_scale(threshold: int, scales: tuple[int, ...], form: _core.HistogramForm) -> Histogram:
    shape = (len(scales), *_matrix_shape(threshold))
    return Histogram(_core.co_occurrence_bins(scales, threshold), form, shape)


@lru_cache(maxsize=256)
def _fused(threshold: int, weights: tuple[float, ...]) -> Histogram:
    form = _core.HistogramForm(True, [weight / sum(weights) for weight in weights])
    return Histogram(_core.co_occurrence_bins(SCALES, threshold), form, _matrix_shape(threshold))

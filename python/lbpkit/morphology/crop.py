"""The object crop of Tajeripour, Saberi and Fekri-Ershad."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

import numpy as np

from .. import _core
from .._arrays import as_image
from .._checks import one_of, real_number, whole_number
from .._texture import Histogram, Pixels, histogram_form
from .._types import Array, Channels, DataRange
from .filters import black_tophat, white_tophat
from .footprints import rectangle

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_SQUARE = rectangle(15, 15)
_TOPHATS = {"black": black_tophat, "white": white_tophat}


def object_box(
    image: ArrayLike,
    *,
    footprint: ArrayLike | None = None,
    tophat: Literal["black", "white"] = "black",
    trim: float = 0.02,
    min_size: int = 16,
    data_range: DataRange | None = None,
    channels: Channels | None = None,
    threads: int | None = None,
) -> tuple[slice, slice]:
    """The rows and columns that hold one image's object, as two slices.

    Edge pixels are those whose top-hat is above Otsu's threshold. Each side of the box moves in as
    far as it can while at most the share `trim` of them lies beyond it. With no edge pixel, or a
    box under `min_size` on either side, the box is the whole image.

    Parameters
    ----------
    footprint : bool array, optional
        For the top-hat of the grey image. The default is a 15×15 square.
    tophat : "black" or "white"
        Whether dark or bright detail marks the object.
    data_range, channels, threads
        As for `lbpkit.co_rlbp`.
    """
    if not 0 <= real_number("trim", trim) < 0.5:
        raise ValueError(f"trim must be from 0 to below 0.5, not {trim}")
    least = whole_number("min_size", min_size, 1)
    detail = object_detail(Pixels(image, data_range, channels, threads), footprint, tophat, threads)
    edges = (detail > otsu_threshold(detail, threads)).view(np.uint8)
    count_type = np.uint16 if max(edges.shape) < 65536 else np.int64  # narrow sums are faster
    rows, columns = (_span(edges.sum(axis, count_type), trim) for axis in (1, 0))
    if min(rows.stop - rows.start, columns.stop - columns.start) < least:
        return slice(0, edges.shape[0]), slice(0, edges.shape[1])
    return rows, columns


def crop_object(
    image: ArrayLike,
    *,
    footprint: ArrayLike | None = None,
    tophat: Literal["black", "white"] = "black",
    trim: float = 0.02,
    min_size: int = 16,
    data_range: DataRange | None = None,
    channels: Channels | None = None,
    threads: int | None = None,
) -> Array:
    """A view of the image within its `object_box`, which explains the options."""
    array = as_image(image)
    box = object_box(
        array, footprint=footprint, tophat=tophat, trim=trim, min_size=min_size,
        data_range=data_range, channels=channels, threads=threads,
    )  # fmt: skip
    return array[box]


def object_detail(
    pixels: Pixels, footprint: ArrayLike | None, tophat: str, threads: int | None
) -> Array:
    """The top-hat of the grey image, in levels."""
    if len(pixels.shape) != 2:
        raise ValueError(f"the crop takes one image at a time, not a batch of shape {pixels.shape}")
    operation = _TOPHATS[one_of("tophat", tophat, _TOPHATS)]
    return operation(pixels.grey(), _SQUARE if footprint is None else footprint, threads=threads)


def otsu_threshold(levels: Array, threads: int | None) -> int:
    """The lowest level that best splits the values into those up to it and those above."""
    bins = 256**levels.itemsize
    histogram = Histogram(_core.grey_levels(2, bins), histogram_form(False), (bins,))
    counts = Pixels(levels, None, "none", threads).histograms(histogram, None, None, None, None)
    present = np.flatnonzero(counts)
    if len(present) == 1:
        return int(present[0])
    below, below_sum = np.cumsum(counts[present]), np.cumsum(counts[present] * present)
    total, total_sum = int(below[-1]), int(below_sum[-1])
    below, below_sum = below[:-1], below_sum[:-1]
    gaps = (total_sum - below_sum) / (total - below) - below_sum / below
    scores = below * (total - below).astype(float) * gaps**2
    # Splits that tie exactly must not be told apart by rounding.
    return int(present[np.argmax(scores >= scores.max() * (1 - 1e-13))])


def _span(counts: Array, trim: float) -> slice:
    through = np.cumsum(counts, dtype=np.int64)
    total = int(through[-1])
    if total == 0:
        return slice(0, 0)
    allowed = int(total * trim + 1e-9)
    return slice(
        int(through.searchsorted(allowed, "right")), int(through.searchsorted(total - allowed)) + 1
    )

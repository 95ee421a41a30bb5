"""The object crop of Tajeripour, Saberi and Fekri-Ershad."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from .. import _core
from .._arrays import as_image
from .._checks import one_of, real_number, whole_number
from .._texture import Pixels, level_counts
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
    turned = not detail.flags.c_contiguous  # the top-hat of a column-major image is one too
    stored = detail.T if turned else detail
    box = _core.box_above(stored, otsu_threshold(stored, threads), trim)
    (top, bottom), (left, right) = reversed(box) if turned else box
    if min(bottom - top, right - left) < least:
        return slice(0, detail.shape[0]), slice(0, detail.shape[1])
    return slice(top, bottom), slice(left, right)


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
    histogram = level_counts(256 if levels.itemsize == 1 else int(levels.max() | 255) + 1)
    counts = Pixels(levels, None, "none", threads).histograms(histogram, None, None, None, None)
    return _core.otsu_threshold(counts)

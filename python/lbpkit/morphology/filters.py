"""Erosion, dilation and what is made of them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._arrays import as_image
from .._runtime import kernel_threads
from .._types import Array
from .planning import plan_for

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

DTYPE_NAMES = ("bool", "uint8", "uint16", "int16", "int32", "float32", "float64")
DTYPES = frozenset(
    np.dtype(name).newbyteorder(order) for name in DTYPE_NAMES for order in ("<", ">")
)

_ERODE, _DILATE, _OPENING, _CLOSING, _WHITE_TOPHAT, _BLACK_TOPHAT = range(6)
_SHARED_HELP = """

Positions outside the image are ignored. The dtype is kept, and integers saturate once, at the end.

Parameters
----------
image : array of bool, uint8, uint16, int16, int32, float32 or float64
    ``(H, W)``. Leading axes are a batch. On three or more axes, a last one of length 1 to 4 is
    channels, each filtered by itself. NaN is an error.
footprint : bool array of two axes
    Any shape. An offset is an index less ``size // 2``.
heights : array of the footprint's shape, optional
    Makes the footprint non-flat. They are in the image's units, and rounded for integer images.
out : array, optional
    Receives the result, and may be `image` itself. It must have the same shape and dtype.
threads : int, optional
    The most threads to use. The default is the CPUs that this process may use.
"""


def _documented[Function: Callable[..., Any]](function: Function) -> Function:
    function.__doc__ = f"{function.__doc__}{_SHARED_HELP}"
    return function


@_documented
def erode(
    image: ArrayLike,
    footprint: ArrayLike,
    *,
    heights: ArrayLike | None = None,
    out: Array | None = None,
    threads: int | None = None,
) -> Array:
    """Erosion: the least of ``image[x + s] - heights[s]`` over the footprint's offsets ``s``."""
    return _filter(_ERODE, image, footprint, heights, out, threads)


@_documented
def dilate(
    image: ArrayLike,
    footprint: ArrayLike,
    *,
    heights: ArrayLike | None = None,
    out: Array | None = None,
    threads: int | None = None,
) -> Array:
    """Dilation: the greatest of ``image[x - s] + heights[s]`` over the footprint's offsets."""
    return _filter(_DILATE, image, footprint, heights, out, threads)


@_documented
def opening(
    image: ArrayLike,
    footprint: ArrayLike,
    *,
    heights: ArrayLike | None = None,
    out: Array | None = None,
    threads: int | None = None,
) -> Array:
    """Erosion, then dilation. It removes bright detail that the footprint does not fit into."""
    return _filter(_OPENING, image, footprint, heights, out, threads)


@_documented
def closing(
    image: ArrayLike,
    footprint: ArrayLike,
    *,
    heights: ArrayLike | None = None,
    out: Array | None = None,
    threads: int | None = None,
) -> Array:
    """Dilation, then erosion. It fills dark detail that the footprint does not fit into."""
    return _filter(_CLOSING, image, footprint, heights, out, threads)


@_documented
def white_tophat(
    image: ArrayLike,
    footprint: ArrayLike,
    *,
    heights: ArrayLike | None = None,
    out: Array | None = None,
    threads: int | None = None,
) -> Array:
    """The image less its opening: small bright detail, without the uneven background."""
    return _filter(_WHITE_TOPHAT, image, footprint, heights, out, threads)


@_documented
def black_tophat(
    image: ArrayLike,
    footprint: ArrayLike,
    *,
    heights: ArrayLike | None = None,
    out: Array | None = None,
    threads: int | None = None,
) -> Array:
    """The closing less the image: small dark detail, without the uneven background."""
    return _filter(_BLACK_TOPHAT, image, footprint, heights, out, threads)


def _filter(
    operation: int, image: Any, footprint: Any, heights: Any, out: Array | None, threads: int | None
) -> Array:
    array = as_image(image)
    if array.dtype not in DTYPES:
        raise TypeError(
            f"morphology takes {', '.join(DTYPE_NAMES)}, not {array.dtype}: convert with astype"
        )
    if array.ndim < 2:
        raise ValueError(f"an image needs at least two axes, (H, W), not shape {array.shape}")
    has_channels = array.ndim > 2 and 1 <= array.shape[-1] <= 4
    row_axis = -3 if has_channels else -2
    # Column-major input is filtered as its transpose, and gives column-major output.
    turned = not array.flags.c_contiguous and (
        0 < abs(array.strides[row_axis]) < abs(array.strides[row_axis + 1])
    )
    plan = plan_for(footprint, heights, array.dtype, turned, array.shape[-1] if has_channels else 1)
    if out is not None:
        array = _safe_input(array, out)
    if turned:
        array = array.swapaxes(row_axis, row_axis + 1)
    if out is None:
        target = np.empty(array.shape, array.dtype)
        out = target.swapaxes(row_axis, row_axis + 1) if turned else target
    else:
        target = out.swapaxes(row_axis, row_axis + 1) if turned else out
    _core.morphology(plan, operation, array, has_channels, target, kernel_threads(threads))
    return out


def _safe_input(array: Array, out: Any) -> Array:
    """The input, or a copy of it if writing to `out` would change it in the wrong order."""
    if not isinstance(out, np.ndarray) or out.dtype.newbyteorder("=") != array.dtype.newbyteorder(
        "="
    ):
        found = getattr(out, "dtype", type(out).__name__)
        raise TypeError(f"out must be an array of the image's dtype, {array.dtype}, not {found}")
    if out.shape != array.shape:
        raise ValueError(f"out must have the image's shape, {array.shape}, not {out.shape}")
    if not out.flags.writeable:
        raise ValueError("out must be writeable, and this array is read-only: use a copy of it")
    if not np.may_share_memory(array, out):
        return array
    if array.dtype.kind == "f" and np.isnan(array.min()):  # found before any pixel is overwritten
        raise ValueError("the image holds NaN, which has no order: replace it with np.nan_to_num")
    in_place = array.ctypes.data == out.ctypes.data and array.strides == out.strides
    return array if in_place else array.copy(order="K")

"""The drop-ins for the grey operations of `skimage.morphology`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import morphology
from .._checks import one_of, whole_number
from .._types import Array
from ..morphology.filters import DTYPES
from ..morphology.footprints import require_within_limits
from .feature import plane_of

# scikit-image's border modes, as np.pad knows them.
_PADDING: dict[str, Any] = {
    "reflect": "symmetric",
    "mirror": "reflect",
    "nearest": "edge",
    "wrap": "wrap",
    **dict.fromkeys(("constant", "max", "min", "ignore"), "constant"),
}
_SHARED_HELP = """

The results equal scikit-image's, except that an unsigned top-hat stops at zero where that wraps.
NaN is an error. `lbpkit.morphology` is faster still, and takes batches and heights.

Parameters
----------
image : (H, W) array
footprint : array, or a sequence of (array, repeats), optional
    The default is a 3×3 cross.
out : array, optional
mode : "reflect", "constant", "nearest", "mirror", "wrap", "max", "min" or "ignore"
cval : number
    The value outside the image, for the mode "constant".
threads : int, optional
    The most threads to use. The default is the CPUs that this process may use.
"""


def _documented[Function: Callable[..., Any]](function: Function) -> Function:
    function.__doc__ = f"{function.__doc__}{_SHARED_HELP}"
    return function


@_documented
def erosion(
    image: Any,
    footprint: Any = None,
    out: Array | None = None,
    *,
    mode: str = "reflect",
    cval: float = 0.0,
    threads: int | None = None,
) -> Array:
    """scikit-image's `erosion`: the least value under the footprint."""
    call = _Call(image, footprint, out, mode, cval, threads)
    return call.result(call.eroded(call.image))


@_documented
def dilation(
    image: Any,
    footprint: Any = None,
    out: Array | None = None,
    *,
    mode: str = "reflect",
    cval: float = 0.0,
    threads: int | None = None,
) -> Array:
    """scikit-image's `dilation`: the greatest value under the unmirrored footprint."""
    call = _Call(image, footprint, out, mode, cval, threads)
    return call.result(call.dilated(call.image))


@_documented
def opening(
    image: Any,
    footprint: Any = None,
    out: Array | None = None,
    *,
    mode: str = "reflect",
    cval: float = 0.0,
    threads: int | None = None,
) -> Array:
    """scikit-image's `opening`: erosion, then dilation."""
    call = _Call(image, footprint, out, mode, cval, threads)
    return call.result(call.opened())


@_documented
def closing(
    image: Any,
    footprint: Any = None,
    out: Array | None = None,
    *,
    mode: str = "reflect",
    cval: float = 0.0,
    threads: int | None = None,
) -> Array:
    """scikit-image's `closing`: dilation, then erosion."""
    call = _Call(image, footprint, out, mode, cval, threads)
    return call.result(call.closed())


@_documented
def white_tophat(
    image: Any,
    footprint: Any = None,
    out: Array | None = None,
    *,
    mode: str = "reflect",
    cval: float = 0.0,
    threads: int | None = None,
) -> Array:
    """scikit-image's `white_tophat`: the image less its opening."""
    call = _Call(image, footprint, out, mode, cval, threads)
    return call.difference(call.image, call.opened())


@_documented
def black_tophat(
    image: Any,
    footprint: Any = None,
    out: Array | None = None,
    *,
    mode: str = "reflect",
    cval: float = 0.0,
    threads: int | None = None,
) -> Array:
    """scikit-image's `black_tophat`: the closing less the image."""
    call = _Call(image, footprint, out, mode, cval, threads)
    return call.difference(call.closed(), call.image)


class _Call:
    """One call's arguments. Types that the kernels lack are worked in a wider one."""

    def __init__(
        self,
        image: Any,
        footprint: Any,
        out: Array | None,
        mode: str,
        cval: float,
        threads: int | None,
    ) -> None:
        given = plane_of(image)
        if out is not None and (not isinstance(out, np.ndarray) or out.shape != given.shape):
            raise ValueError(f"out must be an array of the image's shape, {given.shape}")
        self.dtype, self.image = given.dtype, _workable(given)
        self.footprints = _odd_footprints(footprint)
        self.out, self.mode, self.threads = out, one_of("mode", mode, _PADDING), threads
        self.lowest, self.highest = _limits(given.dtype)
        self.outside = {"min": self.lowest, "max": self.highest}.get(mode, cval)
        if mode == "constant" and not self.lowest <= cval <= self.highest:
            raise ValueError(f"cval must be a value that {given.dtype} can hold, not {cval}")
        if given.dtype.kind != "f":
            self.outside = int(self.outside) if _PADDING[mode] == "constant" else 0

    def eroded(self, image: Array, mirrored: bool = False) -> Array:
        return self._filtered(morphology.erode, image, mirrored)

    def dilated(self, image: Array, mirrored: bool = False) -> Array:
        return self._filtered(morphology.dilate, image, not mirrored)

    def opened(self) -> Array:
        return self.dilated(self.eroded(self.image), mirrored=True)

    def closed(self) -> Array:
        return self.eroded(self.dilated(self.image), mirrored=True)

    def result(self, values: Array) -> Array:
        values = self._in_own_type(values)
        if self.out is None:
            return np.ascontiguousarray(values)
        self.out[...] = values
        return self.out

    def difference(self, high: Array, low: Array) -> Array:
        dtype = self.dtype if self.out is None else self.out.dtype
        high, low = (self._in_own_type(values).astype(dtype, copy=False) for values in (high, low))
        if dtype.kind == "u":
            high = np.maximum(high, low)
        subtract = np.logical_xor if dtype.kind == "b" else np.subtract
        return np.asarray(subtract(high, low, out=self.out))

    def _filtered(self, operation: Any, image: Array, mirrored: bool) -> Array:
        for members in self.footprints:
            footprint = members[::-1, ::-1] if mirrored else members
            if self.mode == "ignore":
                image = operation(image, footprint, threads=self.threads)
                continue
            y, x = members.shape[0] // 2, members.shape[1] // 2
            padding = _PADDING[self.mode]
            filling = (
                {"constant_values": image.dtype.type(self.outside)} if padding == "constant" else {}
            )
            padded = np.pad(image, ((y, y), (x, x)), padding, **filling)
            whole = operation(padded, footprint, threads=self.threads)
            image = whole[y : y + image.shape[0], x : x + image.shape[1]]
        return image

    def _in_own_type(self, values: Array) -> Array:
        if values.dtype == self.dtype:
            return values
        # float64 cannot hold the largest 64-bit integers, which only a border can have brought in.
        topmost = values >= self.highest
        own: Array = np.where(topmost, 0, np.maximum(values, self.lowest)).astype(self.dtype)
        own[topmost] = self.highest
        return own


def _limits(dtype: np.dtype[Any]) -> tuple[float, float]:
    if dtype.kind in "ui":
        return np.iinfo(dtype).min, np.iinfo(dtype).max
    return (0, 1) if dtype.kind == "b" else (-np.inf, np.inf)


def _workable(image: Array) -> Array:
    if image.dtype in DTYPES:
        return image
    if image.dtype.kind == "f":
        raise TypeError(f"image must not be {image.dtype}: convert it to float32 or float64")
    if max(-int(image.min()), int(image.max())) > 2**53:
        raise ValueError("image must not hold integers beyond ±2**53")
    return image.astype(np.int16 if image.dtype.itemsize == 1 else np.float64)


def _odd_footprints(footprint: Any) -> list[Array]:
    """Each in the order of use. scikit-image pads an even side at its start."""
    if footprint is None:
        return [morphology.diamond(1)]
    is_sequence = isinstance(footprint, (list, tuple)) and all(
        isinstance(item, (list, tuple)) and len(item) == 2 and np.ndim(item[0]) == 2
        for item in footprint
    )
    footprints = []
    for given, repeats in footprint if is_sequence and footprint else [(footprint, 1)]:
        if np.ndim(given) != 2:
            raise ValueError(f"footprint must have two axes, not shape {np.shape(given)}")
        require_within_limits(np.shape(given))
        members = np.asarray(given) != 0
        odd = np.zeros([side | 1 for side in members.shape], bool)
        odd[1 - members.shape[0] % 2 :, 1 - members.shape[1] % 2 :] = members
        footprints += [odd] * whole_number("a footprint's repeats", repeats, 1, 1 << 16)
    return footprints

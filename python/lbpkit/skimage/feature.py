"""The drop-in for `skimage.feature.local_binary_pattern`."""

from functools import lru_cache
from typing import Any

import numpy as np

from .. import _core
from .._arrays import as_array
from .._checks import one_of, whole_number
from .._circles import MAPPINGS, checked_radius, sampling
from .._runtime import kernel_threads
from .._types import Array

_METHODS = {
    "default": MAPPINGS["raw"],
    "ror": MAPPINGS["ri"],
    "uniform": MAPPINGS["riu2"],
    "nri_uniform": MAPPINGS["u2"],
    "var": None,
}
_FLOAT64 = np.dtype(np.float64)
_NO_LEVELS = _core.Levels(1, False, 0, 0, 0, 0)  # the operator reads the values themselves


def local_binary_pattern(
    image: Any, P: int, R: float, method: str = "default", *, threads: int | None = None
) -> Array:
    """scikit-image's function of this name, bit for bit: a float64 map, with zeros outside.

    At ``P=32``, where scikit-image's "default" and "ror" overflow, this gives the true code. For
    new work prefer `lbpkit.lbp_histogram` or `lbpkit.lbp_codes`: they are faster, and their codes
    do not depend on where in the image a pattern stands.

    Parameters
    ----------
    image : (H, W) array of any real type
    P : int, 1 to 32
        The number of points.
    R : number, above 0 and up to 256
        The radius.
    method : "default", "ror", "uniform", "nri_uniform" or "var"
    threads : int, optional
        The most threads to use. The default is the CPUs that this process may use.
    """
    array = plane_of(image)
    if array.dtype.itemsize > 8:
        array = array.astype(np.float64)
    name = one_of("method", method.lower() if isinstance(method, str) else method, _METHODS)
    whole = isinstance(P, (float, np.floating)) and float(P).is_integer()  # as in P = 8 * R
    points = whole_number("P", int(P) if whole else P, 1, _core.MAX_POINTS)
    operator = _operator(points, checked_radius(R, "R"), name)
    codes: Array = _core.maps(
        operator, array, False, _NO_LEVELS, _FLOAT64, kernel_threads(threads)
    )[0]
    return codes


def plane_of(image: Any) -> Array:
    array = as_array(image)
    if array.ndim != 2 or array.size == 0:
        raise ValueError(f"image must be a 2-D array with pixels in it, not of shape {array.shape}")
    if array.dtype.kind not in "buif":
        raise TypeError(f"image must hold real numbers, not {array.dtype}")
    return array


@lru_cache(maxsize=128)
def _operator(points: int, radius: float, method: str) -> _core.Operator:
    return _core.skimage_lbp(sampling(points, radius), _METHODS[method])

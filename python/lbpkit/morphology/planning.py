"""Checks a footprint and its heights, and remembers the plans made for them."""

from functools import lru_cache
from typing import Any

import numpy as np

from .. import _core
from .._arrays import as_array
from .._types import Array
from .footprints import require_within_limits

MAX_HEIGHTS = 1 << 20
MAX_LOADS = 1 << 21  # for each vector of pixels; only a huge, scattered footprint needs so many
_MAX_INTEGER_HEIGHT = 2**32
_MAX_REMEMBERED_BYTES = 1 << 20


def plan_for(
    footprint: Any, heights: Any, dtype: np.dtype[Any], turned: bool, channels: int
) -> _core.FootprintPlan:
    """For pixels of `dtype` and `channels`. `turned` plans for the transposed image."""
    members = as_array(footprint, "footprint")
    if members.ndim != 2 or members.dtype.kind not in "buif":
        raise ValueError(
            "the footprint must be a bool array of two axes, such as disk(5) or rectangle(3, 3), "
            f"not {members.dtype} of shape {members.shape}"
        )
    remembered = members.nbytes <= _MAX_REMEMBERED_BYTES
    if not remembered:
        require_within_limits(members.shape)
    packed = None if heights is None else _checked_heights(heights, members, dtype)
    make = _plan if remembered else _plan.__wrapped__
    return make(
        members.tobytes(), members.dtype, members.shape, packed, turned, channels, dtype.itemsize
    )


@lru_cache(maxsize=32)
def _plan(
    values: bytes,
    dtype: np.dtype[Any],
    shape: tuple[int, int],
    heights: bytes | None,
    turned: bool,
    channels: int,
    item_bytes: int,
) -> _core.FootprintPlan:
    require_within_limits(shape)
    given = np.frombuffer(values, dtype).reshape(shape)
    members = given != 0
    if not members.any():
        raise ValueError("the footprint is empty: at least one of its values must be true")
    if given[members].min() != given[members].max():  # also true with a NaN
        raise ValueError(
            "the footprint has several non-zero values: pass footprint != 0 for a flat one, and "
            "the values as heights= for one that is not"
        )
    raised = None if heights is None else np.frombuffer(heights).reshape(shape)
    if turned:
        members, raised = members.T, None if raised is None else raised.T
    plan = _core.FootprintPlan(members, raised, channels, item_bytes)
    if plan.loads > MAX_LOADS:
        raise ValueError(
            f"the footprint is too large and scattered: it needs {plan.loads:,} loads a "
            f"pixel, and the limit is {MAX_LOADS:,}"
        )
    return plan


def _checked_heights(heights: Any, members: Array, dtype: np.dtype[Any]) -> bytes | None:
    given = as_array(heights, "heights")
    if given.shape != members.shape or given.dtype.kind not in "uif":
        raise ValueError(
            f"heights must be numbers in the footprint's shape, {members.shape}, not "
            f"{given.dtype} of shape {given.shape}"
        )
    if given.size > MAX_HEIGHTS:
        raise ValueError(f"heights has {given.size:,} values, past the limit of {MAX_HEIGHTS:,}")
    if dtype.kind == "b":
        raise TypeError("heights need an image of numbers, not bool: use astype(np.uint8)")
    raised = np.where(members != 0, given, 0).astype(np.float64)
    tallest = float(np.finfo(dtype).max) if dtype.kind == "f" else _MAX_INTEGER_HEIGHT
    if not (abs(raised) <= tallest).all():
        raise ValueError(f"heights must not be NaN or beyond ±{tallest:g} within the footprint")
    if dtype.kind != "f":
        raised = np.rint(raised)
    return raised.tobytes() if raised.any() else None

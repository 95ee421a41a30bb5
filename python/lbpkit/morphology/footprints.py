"""The usual footprints, and the limits of any footprint."""

import numpy as np

from .. import _core
from .._checks import real_number, whole_number
from .._types import Array


def rectangle(rows: int, columns: int) -> Array:
    """A full bool footprint of this size. Its origin is at ``(rows // 2, columns // 2)``."""
    shape = whole_number("rows", rows, 1), whole_number("columns", columns, 1)
    require_within_limits(shape)
    return np.ones(shape, bool)


def disk(radius: int) -> Array:
    """The bool footprint of the offsets with ``y**2 + x**2 <= radius**2``, as in scikit-image."""
    y, x = _offsets(radius)
    return np.asarray(y * y + x * x <= int(radius) ** 2)


def diamond(radius: int) -> Array:
    """The bool footprint of the offsets with ``abs(y) + abs(x) <= radius``."""
    y, x = _offsets(radius)
    return abs(y) + abs(x) <= radius


def ball(radius: int, *, height: float) -> tuple[Array, Array]:
    """``(footprint, heights)`` of the top half of a ball, for a rolling-ball background.

    It is `radius` pixels wide and `height` high, in the image's own units: the heights run from 0
    at the rim to `height` at the centre.

    >>> footprint, heights = ball(25, height=40)
    >>> float(heights.max())
    40.0
    """
    if real_number("height", height) < 0:
        raise ValueError(f"height must not be negative, not {height}")
    y, x = _offsets(radius)
    inside = 1 - (y * y + x * x) / max(int(radius), 1) ** 2
    return disk(radius), height * np.sqrt(np.maximum(inside, 0))


def require_within_limits(shape: tuple[int, ...]) -> None:
    rows, columns = shape
    if max(shape) > _core.MAX_FOOTPRINT_SIDE or rows * columns > _core.MAX_FOOTPRINT_AREA:
        raise ValueError(
            f"a footprint of {rows}×{columns} is past the limit of {_core.MAX_FOOTPRINT_SIDE:,} a "
            f"side and {_core.MAX_FOOTPRINT_AREA:,} in area: shrink the image and the footprint"
        )


def _offsets(radius: int) -> tuple[Array, Array]:
    radius = whole_number("radius", radius, 0)
    require_within_limits((2 * radius + 1,) * 2)
    offsets = np.arange(-radius, radius + 1, dtype=np.int32)
    return offsets[:, None], offsets

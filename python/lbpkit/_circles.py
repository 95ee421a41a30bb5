"""Checks the options of the circle: its points, its mapping and the variance bins."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._checks import one_of, real_number, whole_number
from ._levels import Levels

# The kernels know riu2 as riut with two changes.
MAPPINGS = {"raw": 0, "ri": 1, "u2": 2, "riu2": 3, "riut": 3}
DEFAULT_BINS = 16


class Pattern(NamedTuple):
    points: int
    radius: float
    mapping: str
    changes: int  # the most that a uniform pattern has

    def for_kernels(self) -> tuple[_core.Sampling, int, int]:
        return sampling(self.points, self.radius), MAPPINGS[self.mapping], self.changes


def checked_points(points: object) -> int:
    return whole_number("points", points, 2, _core.MAX_POINTS)


def checked_radius(radius: object, name: str = "radius") -> float:
    value = real_number(name, radius)
    if not 0 < value <= _core.MAX_RADIUS:
        raise ValueError(f"{name} must be above 0 and at most {_core.MAX_RADIUS}, not {radius}")
    return value


def checked_bins(bins: object) -> int:
    return whole_number("bins", bins, 2, _core.MAX_VARIANCE_BINS)


def checked_circle(points: object, radius: object) -> _core.Sampling:
    return sampling(checked_points(points), checked_radius(radius))


def checked_pattern(points: object, radius: object, mapping: object, uniformity: object) -> Pattern:
    count, name = checked_points(points), one_of("mapping", mapping, MAPPINGS)
    changes = count / 4 if name == "riut" else 2
    if uniformity is not None:
        changes = real_number("uniformity", uniformity)
        if name != "riut":
            raise ValueError(f"uniformity applies only to mapping='riut', not to {name!r}")
        if not 0 <= changes <= count:
            raise ValueError(f"uniformity must be from 0 to {count}, not {uniformity}")
    return Pattern(count, checked_radius(radius), name, int(changes))


@lru_cache(maxsize=128)
def sampling(points: int, radius: float) -> _core.Sampling:
    angles = 2 * np.pi * np.arange(points, dtype=np.float64) / points
    offsets = np.round([-radius * np.sin(angles), radius * np.cos(angles)], 5)
    return _core.Sampling(offsets.T.tolist(), math.ceil(radius))


def edges_in_levels(levels: Levels, bins: int | None, edges: Any) -> tuple[float, ...]:
    """The edges between the variance bins, in levels squared."""
    if edges is None:
        count = DEFAULT_BINS if bins is None else checked_bins(bins)
        return _default_edges(count, levels.span("the variance histogram"))
    given = np.asarray(edges)
    if (
        given.ndim != 1
        or given.dtype.kind not in "uif"
        or not 0 < given.size < _core.MAX_VARIANCE_BINS
        or not np.isfinite(given).all()
        or not (given[1:] > given[:-1]).all()
    ):
        raise ValueError(
            f"edges must be 1 to {_core.MAX_VARIANCE_BINS - 1} finite numbers in ascending order"
        )
    if bins is not None and bins != given.size + 1:
        raise ValueError(f"{given.size} edges make {given.size + 1} bins, not bins={bins}")
    # A value on an edge goes up, even if the change of units has rounded the edge.
    slack = 1 if levels.unit == 1 else 1 - 1e-14
    return tuple((given.astype(np.float64) / levels.unit**2 * slack).tolist())


@lru_cache(maxsize=128)
def _default_edges(bins: int, span: float) -> tuple[float, ...]:
    powers = (-2 + 14 * step / max(bins - 2, 1) for step in range(bins - 1))
    return tuple(2.0**power * (span / 255) ** 2 for power in powers)

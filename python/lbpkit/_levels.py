"""How an array's values become the 8-bit or 16-bit levels that kernels see."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from . import _core
from ._checks import items, real_number
from ._types import Array, DataRange

TOP_LEVEL = 65535
DEFAULT_THRESHOLD = 5 / 255  # of the range
# A float32 threshold such as 5/255 lands just above the whole level that it means.
_ROUNDING_SLACK = 1 - 1e-6


class Levels:
    """A level stands for the value ``zero + level * unit``."""

    __slots__ = ("_default_threshold", "core", "data_range", "dtype", "top", "unit", "zero")

    def __init__(
        self, dtype: np.dtype[Any], bounds: DataRange, data_range: DataRange | None
    ) -> None:
        """Values must lie within `bounds`. `data_range` is None where it is not known."""
        low, high = bounds
        self.dtype = dtype
        self.data_range = data_range
        if dtype.kind == "f" or (dtype.itemsize > 2 and high - low > TOP_LEVEL):
            self.zero, self.unit, self.top = low, (high - low) / TOP_LEVEL, TOP_LEVEL
            self.core = _core.Levels(2, True, low, high, 0, TOP_LEVEL)
        else:
            limits = np.iinfo(np.uint8 if dtype.kind == "b" else dtype)
            first, last = max(math.ceil(low), limits.min), min(math.floor(high), limits.max)
            if first > last or (dtype.kind == "b" and bounds != (0, 255)):
                raise ValueError(f"data_range={data_range} does not fit a {dtype} image")
            self.zero, self.unit, self.top = first, 1, min(math.ceil(high - low), TOP_LEVEL)
            self.core = _core.Levels(1 + (self.top > 255), False, 0, 0, first % 2**64, last - first)
        self._default_threshold = 0

    def span(self, needed_for: str) -> float:
        """White less black, in levels."""
        if self.data_range is None:
            raise ValueError(
                f"{needed_for} depends on which values of this {self.dtype} image are black and "
                "white: pass data_range=(low, high) to the function or the descriptor, such as "
                "(0, 4095) for 12-bit data or (0, 65535) for 16-bit"
            )
        return (self.data_range[1] - self.data_range[0]) / self.unit if self.unit == 1 else self.top

    def threshold(self, threshold: float | None) -> int:
        """A threshold in the image's own units, rounded up to a whole level."""
        if threshold is None:
            if not self._default_threshold:
                share = DEFAULT_THRESHOLD * self.span("the default threshold")
                self._default_threshold = min(math.ceil(share * _ROUNDING_SLACK), self.top)
            return self._default_threshold
        levels = real_number("threshold", threshold) / self.unit * _ROUNDING_SLACK
        if not 0 < levels <= self.top:
            raise ValueError(
                f"threshold must be above 0 and at most {self.top * self.unit:g}, the range of "
                f"this {self.dtype} image, not {threshold}; it is in the image's own units"
            )
        return math.ceil(levels)

    def run(self, array: Array, kernel: Callable[..., Array], *arguments: Any) -> Array:
        """Calls a kernel that reads `array` as these levels, and explains a refusal."""
        try:
            return kernel(*arguments)
        except _core.ValueOutOfRange:
            raise self._out_of_range(array) from None

    def _out_of_range(self, array: Array) -> ValueError:
        lowest, highest = array.min(), array.max()
        if not (np.isfinite(lowest) and np.isfinite(highest)):
            return ValueError(
                "the image holds NaN or infinity, which no data_range covers: replace them, "
                "with np.nan_to_num and np.clip"
            )
        return ValueError(
            f"the image's values run from {lowest} to {highest}, outside data_range="
            f"{self.data_range}: pass the data_range=(low, high) that is black and white in this "
            "image, or limit the values with np.clip"
        )


def checked_range(data_range: object) -> DataRange:
    pair = items("data_range", data_range, "(low, high)", 2)
    low, high = (real_number("data_range", value) for value in pair)
    if not (low < high and 1e-300 < float(high) - float(low) + (high - low) < math.inf):
        raise ValueError(f"data_range must be (low, high) with low below high, not {data_range}")
    return low, high


def levels_of(array: Array, data_range: DataRange | None) -> Levels:
    if data_range is not None:
        return _levels_in_range(array.dtype, checked_range(data_range))
    levels = _levels_of_type(array.dtype)
    if levels is not None:
        return levels
    # The values only place the levels. They never stand in for the range.
    lowest, highest = (int(array.min()), int(array.max())) if array.size else (0, 0)
    if highest - lowest > TOP_LEVEL:
        raise ValueError(
            f"this {array.dtype} image runs from {lowest} to {highest}, more than 65,536 levels: "
            "pass data_range=(low, high), the values that are black and white"
        )
    return Levels(array.dtype, (lowest, lowest + TOP_LEVEL), None)


@lru_cache(maxsize=256)
def _levels_in_range(dtype: np.dtype[Any], data_range: DataRange) -> Levels:
    if dtype.kind not in "buif" or dtype.itemsize > 8:
        raise TypeError(
            f"an image must hold bool, integers or floats of at most 64 bits, not {dtype}"
        )
    return Levels(dtype, data_range, data_range)


@lru_cache(maxsize=64)
def _levels_of_type(dtype: np.dtype[Any]) -> Levels | None:
    if dtype.kind == "b" or dtype == np.uint8:
        return _levels_in_range(dtype, (0, 255))
    if dtype.kind not in "ui":
        return _levels_in_range(dtype, (0, 1))
    if dtype.itemsize <= 2:
        return Levels(dtype, (np.iinfo(dtype).min, np.iinfo(dtype).max), None)
    return None

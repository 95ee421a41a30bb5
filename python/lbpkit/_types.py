"""Type names shared by the public functions."""

from __future__ import annotations

from typing import Any, Literal, TypeAlias

import numpy as np

Array: TypeAlias = "np.ndarray[Any, np.dtype[Any]]"
Channels: TypeAlias = Literal["rgb", "bgr", "none"]
DataRange: TypeAlias = tuple[float, float]
Cells: TypeAlias = tuple[int, int]

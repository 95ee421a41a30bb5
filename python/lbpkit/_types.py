"""Type names shared by the public functions."""

from typing import Any, Literal

import numpy as np

type Array = np.ndarray[Any, np.dtype[Any]]
type Channels = Literal["rgb", "bgr", "none"]
type DataRange = tuple[float, float]
type Cells = tuple[int, int]

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_THREADS: int
MAX_POINTS: int
MAX_RADIUS: int
MAX_VARIANCE_BINS: int
MAX_COUNTED_RAW_POINTS: int
MAX_FOOTPRINT_SIDE: int
MAX_FOOTPRINT_AREA: int
MAX_BINS_PER_IMAGE: int

def instruction_sets() -> list[str]: ...
def instruction_set() -> str: ...
def use_instruction_set(name: str, /) -> None: ...
def default_threads() -> int: ...
def has_openmp() -> bool: ...

class ValueOutOfRange(ValueError): ...

class Levels:
    def __init__(
        self, nbytes: int, scaled: bool, low: float, high: float, offset: int, top: int, /
    ) -> None: ...

class HistogramForm:
    def __init__(self, normalize: bool, weights: Sequence[float], /) -> None: ...

class Operator:
    @property
    def margin(self) -> int: ...
    @property
    def bins(self) -> int: ...

def maps(
    op: Operator,
    image: NDArray[Any],
    colour: bool,
    levels: Levels,
    code: np.dtype[Any],
    threads: int,
    /,
) -> NDArray[Any]: ...
def histograms(
    op: Operator,
    image: NDArray[Any],
    colour: bool,
    levels: Levels,
    form: HistogramForm,
    bin_shape: Sequence[int],
    mask: NDArray[np.bool_] | None,
    labels: NDArray[Any] | None,
    label_ids: NDArray[np.uint64] | None,
    cells: tuple[int, int] | None,
    threads: int,
    /,
) -> NDArray[Any]: ...
def level_map(level_bytes: int, /) -> Operator: ...
def level_bins(bins: int, /) -> Operator: ...

class Sampling:
    def __init__(self, offsets: Sequence[Sequence[float]], margin: int, /) -> None: ...

def lbp_codes(circle: Sampling, mapping: int, uniformity: int, code_bytes: int, /) -> Operator: ...
def lbp_bins(
    circle: Sampling, mapping: int, uniformity: int, by_channel: bool, edges: Sequence[float], /
) -> Operator: ...
def variance(circle: Sampling, unit: float, edges: Sequence[float], /) -> Operator: ...
def skimage_lbp(circle: Sampling, mapping: int | None, /) -> Operator: ...

class FootprintPlan:
    def __init__(
        self,
        footprint: NDArray[np.bool_],
        heights: NDArray[np.float64] | None,
        channels: int,
        item_bytes: int,
        /,
    ) -> None: ...
    @property
    def loads(self) -> int: ...

def morphology(
    plan: FootprintPlan,
    operation: int,
    image: NDArray[Any],
    has_channels: bool,
    out: NDArray[Any],
    threads: int,
    /,
) -> None: ...
def distances(
    term: int, queries: NDArray[Any], rows: NDArray[Any], parts: Sequence[int], threads: int, /
) -> NDArray[np.float32]: ...
def product_bounds(
    queries: NDArray[np.int16],
    terms: NDArray[np.float32],
    records: NDArray[np.uint8],
    threads: int,
    /,
) -> NDArray[np.float32]: ...
def keep_lowest(
    scores: NDArray[Any],
    offset: int,
    lowest: NDArray[np.float32],
    positions: NDArray[np.int64],
    threads: int,
    /,
) -> None: ...

class Digit:
    def __init__(
        self,
        channel: int,
        ring: int,
        field: int,
        kind: int,
        edges: Sequence[int],
        relative: bool,
        /,
    ) -> None: ...
    @property
    def radix(self) -> int: ...

class Joint:
    def __init__(
        self, octave: int, window: Sequence[int], digits: Sequence[Digit], targets: Sequence[int], /
    ) -> None: ...

class Recipe:
    def __init__(self, joints: Sequence[Joint], tolerance: int, /) -> None: ...

def pyramid_histograms(
    recipe: Recipe, image: NDArray[Any], colour: bool, levels: Levels, white: int, threads: int, /
) -> NDArray[np.float64]: ...
def otsu_threshold(counts: NDArray[np.int64], /) -> int: ...
def box_above(
    levels: NDArray[Any], threshold: int, trim: float, /
) -> tuple[tuple[int, int], tuple[int, int]]: ...
def find_labels(labels: NDArray[Any], most: int, /) -> NDArray[np.uint64]: ...
def view_quads(schema: object, values: object, /) -> NDArray[np.uint8]: ...
def shrink(
    image: NDArray[Any],
    colour: bool,
    levels: Levels,
    rows: int,
    columns: int,
    white: int,
    new_white: int,
    threads: int,
    /,
) -> NDArray[Any]: ...
def rlbp_codes(scale: int, threshold: int, /) -> Operator: ...
def cross_corner_codes(scale: int, threshold: int, /) -> Operator: ...
def rlbp_bins(scale: int, threshold: int, /) -> Operator: ...
def co_occurrence_bins(scales: Sequence[int], threshold: int, /) -> Operator: ...
def block_means(scale: int, zero: float, unit: float, /) -> Operator: ...

"""Runs a texture operator on an image: the steps that every map and histogram shares."""

import inspect
import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._arrays import as_image, resolve_channels
from ._checks import flag
from ._levels import Levels, levels_of
from ._regions import Regions, checked_regions
from ._runtime import kernel_threads
from ._types import Array, Channels, DataRange

_COUNTS = _core.HistogramForm(False, ())
_SHARES = _core.HistogramForm(True, ())
_WHOLE_IMAGE = tuple(Regions())


class Histogram(NamedTuple):
    """What to count, what the counts become, and the shape of one region's result."""

    operator: _core.Operator
    form: _core.HistogramForm
    shape: tuple[int, ...]


def histogram_form(normalize: bool) -> _core.HistogramForm:
    return _SHARES if flag("normalize", normalize) else _COUNTS


@cache
def level_counts(bins: int) -> Histogram:
    """Counts the grey levels themselves. The last bin takes every level from its own up."""
    return Histogram(_core.level_bins(bins), _COUNTS, (bins,))


class Pixels:
    """An image or a batch, checked and ready for the kernels."""

    __slots__ = ("array", "colour", "levels", "shape", "threads")
    levels: Levels

    def __init__(
        self,
        image: Any,
        data_range: DataRange | None,
        channels: Channels | None,
        threads: int | None,
    ) -> None:
        self.array, self.colour = resolve_channels(as_image(image), channels)
        self.shape: tuple[int, ...] = self.array.shape[:-1] if self.colour else self.array.shape
        self.levels = levels_of(self.array, data_range)
        self.threads = kernel_threads(threads)

    def require_side(self, side: int) -> None:
        rows, columns = self.shape[-2:]
        if rows < side or columns < side:
            raise ValueError(
                f"the image is too small: it is {rows}×{columns} pixels (height × width), and "
                f"this window needs at least {side}×{side}"
            )

    def maps(self, operator: _core.Operator, code: np.dtype[Any]) -> Array:
        """Shape (planes, ..., H, W)."""
        self.require_side(1)
        array, levels = self.array, self.levels
        return levels.run(
            array, _core.maps, operator, array, self.colour, levels.core, code, self.threads
        )

    def grey(self) -> Array:
        """The grey levels themselves, as uint8 or uint16. It may be the caller's own array."""
        code = np.min_scalar_type(self.levels.top)
        is_whole_range = self.levels.data_range == (0, 256**code.itemsize - 1)
        if self.array.dtype == code and is_whole_range and not self.colour and self.array.size:
            return self.array
        levels: Array = self.maps(_core.level_map(code.itemsize), code)[0]
        return levels

    def histograms(
        self, histogram: Histogram, mask: Any, labels: Any, label_ids: Any, cells: Any
    ) -> Array:
        operator, form, shape = histogram
        self.require_side(2 * operator.margin + 1)
        regions = _WHOLE_IMAGE
        if not (mask is None and labels is None and label_ids is None and cells is None):
            regions = checked_regions(self.shape, math.prod(shape), mask, labels, label_ids, cells)
        array, levels = self.array, self.levels
        return levels.run(
            array, _core.histograms, operator, array, self.colour, levels.core, form, shape,
            *regions, self.threads,
        )  # fmt: skip


_PARAMETERS = {
    "image": """array
    ``(H, W)``. Leading axes are a batch, and a last axis of length 3 is RGB.""",
    "threshold": """number, optional
    How far a neighbour must differ from the centre for a ternary digit of +1 or -1, in the
    image's own units. The default is 5/255 of the range.""",
    "scale": """3, 5 or 7
    The window's side. At 5 and 7, each neighbour is the exact mean of a block.""",
    "scales": """sequence of 3, 5 and 7
    Every scale counts the same pixels: those whose largest window is inside the image.""",
    "weights": """three numbers
    The shares of scales 3, 5 and 7. They are divided by their sum.""",
    "ternary": """bool
    If false, digits are binary (1 where the neighbour is at least the centre), and the
    threshold plays no part.""",
    "points": """int, 2 to 32
    How many samples lie on the circle. Bit 0 is east, and the rest follow anticlockwise.""",
    "radius": """number, above 0 and up to 256
    Of the circle, in pixels. Samples are bilinear, in exact fixed point.""",
    "mapping": """"raw", "ri", "u2", "riu2" or "riut"
    "raw" is the bits themselves (2**points bins), and "ri" their smallest rotation (one bin for
    each such code, ascending); neither can be counted above 16 points. "u2" numbers the patterns
    of at most two changes, as scikit-image's "nri_uniform" does (points * (points - 1) + 3 bins).
    "riu2" gives their count of ones, and points + 1 for the rest (points + 2 bins). "riut" is the
    same with up to `uniformity` changes.""",
    "uniformity": """number, optional
    For "riut" only. The default is points / 4.""",
    "bins": """int, 2 to 256
    Variance bins. Their edges run in geometric steps from 1/4 to 4096, in 8-bit levels squared.
    A value on an edge goes up. The default is 16.""",
    "edges": """ascending numbers, optional
    The edges between the variance bins, in the image's own units squared, in place of `bins`.""",
    "normalize": """bool
    If true, float32 that sums to 1, or NaN for a region with no counted pixel. If false, int64
    counts. Only pixels whose whole window is inside the image are counted.""",
    "mask": """bool array, optional
    Count only where it is true. ``(H, W)``, or one for each image of a batch.""",
    "labels": """integer array, optional
    Adds an axis, with one histogram for each label present, ascending. 0 is background.""",
    "label_ids": """sequence of int, optional
    The labels to report, in this order, whether they are present or not.""",
    "cells": """(rows, columns), optional
    Adds two axes, with one histogram for each cell of this grid. Not with `labels`.""",
    "data_range": """(low, high), optional
    The values that are black and white: 0..255 for uint8 and 0..1 for floats unless given.
    Other integers have no default. A pixel outside the range is an error.""",
    "channels": """"rgb", "bgr" or "none", optional
    The order of a last axis of length 3 or 4 (a fourth channel is ignored), or "none" if the
    last two axes are the image.""",
    "threads": """int, optional
    The most threads to use. The default is the CPUs that this process may use.""",
}


def documented[Function: Callable[..., Any]](function: Function) -> Function:
    """Ends the docstring with the parameters, which are described once for all functions."""
    code = function.__code__
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    parameters = "\n".join(f"{name} : {_PARAMETERS[name]}" for name in names)
    summary = inspect.cleandoc(function.__doc__ or "")
    function.__doc__ = f"{summary}\n\nParameters\n----------\n{parameters}\n"
    return function

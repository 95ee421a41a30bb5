"""Histograms: each chunk counts the regions that it holds, and the counts are added up."""

import math
from functools import partial
from typing import Any

import numpy as np
from dask.delayed import delayed

from .. import square
from .._regions import checked_regions
from .._types import Array, Cells
from .chunks import Chunked, chunked, da, with_halo, with_room
from .maps import Function, empty_batch, margin_of, pixels_of

Tally = tuple[Array, Array]  # the labels present, ascending, and their counts on the first axis

_COUNTED_BY: dict[Function, Function] = {
    square.co_rlbp: square.co_rlbp_scales,
    square.co_lbp: square.co_lbp_scales,
}
_TALLIES_AT_ONCE = 8


def histogram(
    function: Function,
    image: Any,
    *,
    mask: Any = None,
    labels: Any = None,
    label_ids: Any = None,
    cells: Cells | None = None,
    **options: Any,
) -> Chunked:
    pixels, row_axis, options = pixels_of(image, options)
    margin, shape = margin_of(function, options), pixels.shape[: row_axis + 2]
    sample = function(empty_batch(pixels, row_axis, 2 * margin + 1), **options)
    bins = sample.shape[row_axis + 1 :]
    mask, labels = (None if one is None else chunked(one, "region") for one in (mask, labels))
    if labels is not None and label_ids is None and labels.dtype.kind in "ui":
        label_ids = np.setdiff1d(da.unique(labels).compute(), np.zeros(1, labels.dtype))
    _, _, ids, cells = checked_regions(
        shape, math.prod(bins), _stand_in(mask), _stand_in(labels), label_ids, cells
    )

    weights = (
        square.checked_weights(options.pop("weights", square.WEIGHTS))
        if function in _COUNTED_BY
        else None
    )
    by_scale = function in _COUNTED_BY or function in _COUNTED_BY.values()
    summed_axes = (2 if by_scale else len(bins)) if sample.dtype.kind == "f" else 0
    count = partial(_COUNTED_BY.get(function, function), **options | {"normalize": False})

    pixels, depth = with_room(pixels, row_axis, (margin, margin))
    chunks = pixels.chunks[: row_axis + 2]
    regions = cells or (() if ids is None else (len(ids),))
    if cells:
        labels, ids = (
            _cell_labels(cells, shape, chunks),
            np.arange(math.prod(cells), dtype="u8") + 1,
        )
    parts = [with_halo(pixels, depth).to_delayed().reshape([len(sizes) for sizes in chunks])]
    for one in (mask, labels):
        if one is None:
            parts.append(np.full(parts[0].shape, None))
        else:
            spread = da.broadcast_to(one, shape).rechunk(chunks)
            parts.append(
                with_halo(spread, {axis: depth[axis] for axis in range(len(shape))}).to_delayed()
            )

    def assembled(place: tuple[int, ...]) -> Chunked:
        if len(place) < row_axis:
            pieces = [assembled((*place, i)) for i in range(len(chunks[len(place)]))]
            return da.concatenate(pieces, len(place))
        together = zip(*(part[place].flat for part in parts), strict=True)
        tallies = [delayed(_tally)(count, row_axis, *chunk) for chunk in together]
        while len(tallies) > 1:
            starts = range(0, len(tallies), _TALLIES_AT_ONCE)
            tallies = [delayed(_added)(tallies[i : i + _TALLIES_AT_ONCE]) for i in starts]
        form = (*(chunks[axis][i] for axis, i in enumerate(place)), *regions, *bins)
        result = delayed(_finished)(tallies[0], ids, row_axis, summed_axes, weights)
        return da.from_delayed(result.reshape(form), form, sample.dtype)

    return assembled(())


def _stand_in(array: Chunked | None) -> Array | None:
    """Zeros that take no memory, for checking the shape and dtype."""
    return None if array is None else np.broadcast_to(array.dtype.type(0), array.shape)


def _cell_labels(cells: Cells, shape: tuple[int, ...], chunks: tuple[Any, ...]) -> Chunked:
    rows, columns = (
        da.from_array(
            np.repeat(
                np.arange(count, dtype="i4"), np.diff(np.arange(count + 1) * length // count)
            ),
            (sizes,),
        )
        for count, length, sizes in zip(cells, shape[-2:], chunks[-2:], strict=True)
    )
    return rows[:, None] * cells[1] + 1 + columns


def _tally(count: Function, row_axis: int, chunk: Array, mask: Any, labels: Any) -> Tally:
    """The halo is just the margin that a histogram leaves out, so each pixel counts once."""
    if labels is None:
        return np.zeros(1, np.uint64), count(chunk, mask=mask)[None]
    present = checked_regions(labels.shape, 1, None, labels, None, None).label_ids
    ids = np.append(np.uint64(0), np.asarray(present))  # label_ids may ask for the background
    return ids, np.moveaxis(count(chunk, mask=mask, labels=labels, label_ids=ids), row_axis, 0)


def _added(tallies: list[Tally]) -> Tally:
    ids = np.unique(np.concatenate([some for some, _ in tallies]))
    totals = np.zeros((len(ids), *tallies[0][1].shape[1:]), np.int64)
    for some, counts in tallies:
        totals[ids.searchsorted(some)] += counts
    return ids, totals


def _finished(
    tally: Tally, ids: Array | None, row_axis: int, summed_axes: int, weights: Any
) -> Array:
    present, counts = tally
    if ids is not None:
        rows = np.minimum(present.searchsorted(ids), len(present) - 1)
        counts = counts[rows]
        counts[present[rows] != ids] = 0
    counts = np.moveaxis(counts, 0, row_axis)
    if not summed_axes:
        return counts
    pixels = counts.sum(axis=tuple(range(-summed_axes, 0)), keepdims=True)
    shares = 1 if weights is None else np.reshape(weights, (3, 1, 1)) / sum(weights)
    with np.errstate(
        divide="ignore", invalid="ignore"
    ):  # in the kernel's order, to round as it does
        values = counts * (shares / pixels)
    return np.asarray(values if weights is None else values.sum(axis=-3), np.float32)

"""Checks `mask=`, `labels=`, `label_ids=` and `cells=`, for every histogram."""

from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._arrays import as_array
from ._checks import items, whole_number
from ._types import Array, Cells


class Regions(NamedTuple):
    mask: Array | None = None
    labels: Array | None = None
    label_ids: Array | None = None
    cells: Cells | None = None


def checked_cells(cells: object) -> Cells:
    down, across = items("cells", cells, "(rows, columns)", 2)
    return whole_number("cells", down, 1), whole_number("cells", across, 1)


def checked_regions(
    shape: tuple[int, ...], bins: int, mask: Any, labels: Any, label_ids: Any, cells: Any
) -> Regions:
    """`shape` is (..., H, W), and each region has `bins` counts."""
    most = _core.MAX_BINS_PER_IMAGE // bins - 1
    if labels is not None and cells is not None:
        raise ValueError("pass labels= or cells=, not both")
    if labels is None and label_ids is not None:
        raise ValueError("label_ids= needs labels=, the image that holds them")
    if mask is not None:
        mask = as_array(mask, "mask")
        if mask.dtype != np.bool_:
            raise TypeError(f"mask must be bool, not {mask.dtype}: pass mask != 0, or use labels=")
        mask = _spread("mask", mask, shape)
    if cells is not None:
        cells = checked_cells(cells)
        if cells[0] > shape[-2] or cells[1] > shape[-1] or cells[0] * cells[1] > most:
            raise ValueError(
                f"cells={cells} is too many: this image takes at most {shape[-2]} rows and "
                f"{shape[-1]} columns of them, and {most} in all"
            )
    if labels is not None:
        given = as_array(labels, "labels")
        if given.dtype.kind not in "ui":
            raise TypeError(f"labels must be integers, not {given.dtype}: use astype(int)")
        given = given.astype(given.dtype.newbyteorder("="), copy=False)
        labels = _spread("labels", given, shape)
        label_ids = _core.find_labels(given, most) if label_ids is None else _checked_ids(label_ids)
    return Regions(mask, labels, label_ids, cells)


def _spread(name: str, array: Array, shape: tuple[int, ...]) -> Array:
    if array.shape == shape:
        return array
    batches_fit = array.ndim <= len(shape) and all(
        given in (1, wanted) for given, wanted in zip(array.shape[::-1], shape[::-1], strict=False)
    )
    if array.shape[-2:] != shape[-2:] or not batches_fit:
        wanted = f"{shape[-2:]} or {shape}" if len(shape) > 2 else f"{shape}"
        raise ValueError(f"{name} must have the image's shape, {wanted}, not {array.shape}")
    return np.broadcast_to(array, shape)


def _checked_ids(label_ids: Any) -> Array:
    ids = np.asarray(label_ids)
    if ids.ndim != 1 or (ids.size and ids.dtype.kind not in "ui"):
        raise TypeError("label_ids must be a flat list or array of whole numbers")
    if (ids < 0).any() or np.unique(ids).size != ids.size:
        raise ValueError("label_ids must not be negative, and each may appear only once")
    return ids.astype(np.uint64)

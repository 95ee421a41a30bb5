"""Describes each labelled object of an image."""

from typing import Any

import numpy as np

from . import descriptors
from ._describing import Describer
from ._picture import Picture
from ._regions import checked_regions
from ._texture import Pixels, level_counts
from ._types import Array, Channels, DataRange
from .descriptors.base import BuiltIn, WholeImage


def region_table(
    image: Any,
    labels: Any,
    descriptor: str | descriptors.Descriptor = "co-rlbp",
    *,
    data_range: DataRange | None = None,
    channels: Channels | None = None,
    threads: int | None = None,
) -> dict[str, Array]:
    """Columns "label", "pixel_count" and the descriptor's features, with a row for each object.

    Rows ascend by label, as in scikit-image's `regionprops_table`, and `pandas.DataFrame` takes the
    result. An object that lies wholly in the image's uncounted margin has NaN features.

    Parameters
    ----------
    image : path, PIL image or array
    labels : integer array
        Of the image's height and width, with 0 for the background.
    descriptor : str or descriptor
        "co-rlbp", "co-lbp", "rlbp", "lbp" and "color-lbp-var" count each object's own pixels,
        without a crop. Any other describes the object's bounding box, background included.
    data_range, channels, threads
        As for `lbpkit.extract`.
    """
    chosen = descriptors.get(descriptor)
    describer = Describer(chosen, data_range, channels, threads=threads)
    picture = describer.load(image)
    if len(picture.shape) != 2:
        raise ValueError(f"region_table takes one image, not a batch of shape {picture.shape}")
    if labels is None:
        raise TypeError("labels must be an integer array, with 0 for the background")
    regions = checked_regions(picture.shape, sum(chosen.parts), None, labels, None, None)
    labels, ids = np.asarray(regions.labels), np.asarray(regions.label_ids)

    if isinstance(chosen, BuiltIn) and not isinstance(chosen, WholeImage):
        if chosen.cells or chosen.resize:
            raise ValueError("each object is described as it is: leave out cells and resize")
        features = chosen._describe(picture, {"labels": labels, "label_ids": ids}, threads)
    else:
        features = np.empty((len(ids), sum(chosen.parts)), np.float32)
        for row, box in zip(features, _boxes(picture, labels, ids), strict=True):
            row[:] = describer.vector(box)
    blank = Pixels(np.broadcast_to(np.uint8(0), labels.shape), None, "none", threads)
    counts = blank.histograms(level_counts(1), None, labels, ids, None)[:, 0]
    columns = dict(zip(chosen.feature_names, features.T, strict=True))
    return {
        "label": ids.astype(labels.dtype if labels.itemsize == 8 else np.int64),
        "pixel_count": counts,
        **columns,
    }


def _boxes(picture: Picture, labels: Array, ids: Array) -> list[Picture]:
    places = np.nonzero(labels)
    rows = ids.searchsorted(labels[places].astype(np.uint64))
    first, last = np.full((2, len(ids)), max(labels.shape)), np.zeros((2, len(ids)), int)
    for axis, place in enumerate(places):
        np.minimum.at(first[axis], rows, place)
        np.maximum.at(last[axis], rows, place)
    return [
        picture._replace(pixels=picture.pixels[top : bottom + 1, left : right + 1])
        for top, left, bottom, right in zip(*first, *last, strict=True)
    ]

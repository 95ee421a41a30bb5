"""Tells whether a query is a vector or an image."""

from typing import Any

import numpy as np

from .._arrays import as_array
from .._types import Array
from .distances import Space


def as_vector(query: Any, space: Space, takes_images: bool) -> Array | None:
    """The values, in whatever shape `extract` or a histogram gave them, or None for an image."""
    if not isinstance(query, (list, np.ndarray)):
        return None
    values = as_array(query, "query")
    if values.ndim == 1 or values.shape == (1, space.width):
        return values
    if values.dtype.kind != "f" and takes_images:
        return None
    if values.size == space.width and (not takes_images or _are_normalised(values, space)):
        return values.ravel()
    is_table = values.ndim == 2 and values.shape[1] == space.width
    if is_table and (not takes_images or _are_normalised(values, space)):
        raise ValueError(f"the query is {len(values):,} vectors: use search_vectors for several")
    return None


def _are_normalised(values: Array, space: Space) -> bool:
    """As descriptors' vectors are, and the rows of a picture are not."""
    rows = values.reshape(-1, space.width)
    return np.allclose(rows.sum(axis=1), len(space.parts), 1e-3) or np.allclose(
        np.linalg.norm(rows, axis=1), 1, 1e-3
    )

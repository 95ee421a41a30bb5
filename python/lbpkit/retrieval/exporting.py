"""Vectors in a form that faiss or a vector database ranks as the index does."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._types import Array
from .distances import Space, Term


def exported(space: Space, embedded: Array) -> tuple[Array, str, Callable[[Any], Array]]:
    """(vectors, the other engine's metric, the transform for queries)."""

    def embed(queries: Any) -> Array:
        return space.embed(space.checked(queries, "queries"))

    if space.metric == "kl":
        return embedded, "ip", lambda queries: np.exp(embed(queries))
    if space.metric == "cosine":
        return embedded, "ip", embed
    if space.metric == "intersection":  # L1, with a column that makes up for unequal sums
        sums = embedded.sum(axis=1, keepdims=True)
        padded = np.hstack([embedded, sums.max(initial=0) - sums])
        return padded, "l1", lambda queries: np.pad(embed(queries), ((0, 0), (0, 1)))
    if space.term is Term.ABSOLUTE_DIFFERENCE:
        return embedded, "l1", embed
    if space.metric == "hellinger" or (space.metric == "l2" and len(space.parts) == 1):
        return embedded, "l2", embed
    raise ValueError(
        f"no L1, L2 or inner product ranks as this index's {space.metric} does; hellinger is the "
        "closest that can be exported, and index.vectors() gives the plain vectors"
    )

"""The measures of retrieval: ARR, ANMRR, precision, recall and mean average precision."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._types import Array

RECALL_LEVELS = np.arange(1, 21) / 20


@dataclass(frozen=True)
class Scores:
    """Means over some queries, as fractions. Higher is better, except for `anmrr`.

    `arr` is the recall at the size of the query's class, `anmrr` is MPEG-7's rank measure, and
    `map` the mean average precision. `precision` and `recall` are keyed by N. `searched` is the
    share of the collection that pruning left.
    """

    queries: int
    arr: float
    anmrr: float
    map: float
    precision: dict[int, float]
    recall: dict[int, float]
    searched: float

    def as_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Scores.__dataclass_fields__}


def measures(ranks: Array, largest_class: int, cutoffs: Sequence[int]) -> list[float]:
    """[RR, NMRR, AP, precisions, recalls, curve] from the `relevant_ranks`."""
    size = len(ranks)
    window = min(4 * size, 2 * largest_class)
    ideal = (1 + size) / 2
    nmrr = (np.where(ranks > window, 1.25 * window, ranks).mean() - ideal) / (1.25 * window - ideal)
    precisions = np.arange(1, size + 1) / ranks
    found = ranks.searchsorted(cutoffs, "right")
    curve = precisions[np.ceil(RECALL_LEVELS * size - 1e-9).astype(int) - 1]
    return [
        ranks.searchsorted(size, "right") / size,
        nmrr,
        precisions.mean(),
        *(found / cutoffs),
        *(found / size),
        *curve,
    ]


def relevant_ranks(distances: Array, tie_order: Array, relevant: Array) -> Array:
    """Ascending from 1, and infinity for an image that was not searched."""
    bits = (distances + np.float32(0)).view(np.int32).astype(np.int64)
    keys = np.where(bits < 0, -(bits & 0x7FFFFFFF), bits) << 32 | tie_order  # (distance, name)
    wanted = np.sort(keys[relevant])
    ranks: Array = np.sort(keys[keys <= wanted[-1]]).searchsorted(wanted) + 1.0
    ranks[len(ranks) - np.count_nonzero(np.isinf(distances[relevant])) :] = np.inf
    return ranks


def mean_scores(table: Array, cutoffs: Sequence[int]) -> Scores:
    searched, arr, anmrr, average, *rest = table.mean(axis=0).tolist()
    precision, recall = (
        dict(zip(cutoffs, rest[start:], strict=False)) for start in (0, len(cutoffs))
    )
    return Scores(len(table), arr, anmrr, average, precision, recall, searched)

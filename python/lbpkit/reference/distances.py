"""Distances between vectors."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from .._types import Array


def _smoothed(values: list[float]) -> list[float]:
    total = sum(value + 1e-6 for value in values)
    return [(value + 1e-6) / total for value in values]


def _kl(first: list[float], second: list[float]) -> float:
    return sum(a * math.log(a / b) for a, b in zip(first, second, strict=True) if a > 0)


def _distance(metric: str, query: list[float], vector: list[float]) -> float:
    pairs = list(zip(query, vector, strict=True))
    if metric == "hellinger":
        return sum((math.sqrt(q) - math.sqrt(x)) ** 2 for q, x in pairs) / 2
    if metric == "kl":
        return _kl(_smoothed(query), _smoothed(vector))
    if metric == "chi2":
        return sum((q - x) ** 2 / (q + x) for q, x in pairs if q + x > 0) / 2
    if metric == "js":
        mean = [(q + x) / 2 for q, x in pairs]
        return (_kl(query, mean) + _kl(vector, mean)) / 2
    if metric == "intersection":
        return 1 - sum(min(q, x) for q, x in pairs)
    if metric == "l2":
        return math.dist(query, vector)
    if metric == "cosine":
        lengths = math.hypot(*query) * math.hypot(*vector)
        return 1 - sum(q * x for q, x in pairs) / lengths if lengths else 1
    return sum(abs(q - x) for q, x in pairs)


def pairwise_distances(
    queries: Any,
    vectors: Any,
    *,
    metric: str = "hellinger",
    parts: Sequence[int] | None = None,
    threads: int | None = None,
) -> Array:
    """The twin of `lbpkit.pairwise_distances`."""
    queries, vectors = (np.atleast_2d(np.asarray(table, float)) for table in (queries, vectors))
    if metric == "scaled-l1":
        deviations = [column.std() or 1 for column in vectors.T]
        queries, vectors = queries / deviations, vectors / deviations
    spans = list(pairwise([0, *accumulate(parts or [vectors.shape[1]])]))
    distances = np.zeros((len(queries), len(vectors)), np.float32)
    for i, query in enumerate(queries.tolist()):
        for j, vector in enumerate(vectors.tolist()):
            distances[i, j] = sum(_distance(metric, query[a:b], vector[a:b]) for a, b in spans)
    return distances

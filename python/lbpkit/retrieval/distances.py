"""The distances between vectors."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import Any

import numpy as np

from .. import _core
from .._arrays import as_array
from .._checks import items, one_of, whole_number
from .._products import product, product_threads
from .._runtime import kernel_threads
from .._types import Array


class Term(IntEnum):
    """What the kernel sums; see DistanceTerm there."""

    SQUARED_DIFFERENCE = 0
    ROOT_OF_SQUARES = 1
    ABSOLUTE_DIFFERENCE = 2
    LEAST = 3
    CHI2 = 4
    JS = 5
    LOG_RATIO = 6


# Each distance is a factor times a sum over the embedded vectors.
_SUMS = {
    "hellinger": (Term.SQUARED_DIFFERENCE, 0.5),
    "kl": (Term.LOG_RATIO, 1),
    "chi2": (Term.CHI2, 0.5),
    "js": (Term.JS, 0.5),
    "intersection": (Term.LEAST, -1),
    "l1": (Term.ABSOLUTE_DIFFERENCE, 1),
    "l2": (Term.ROOT_OF_SQUARES, 1),
    "cosine": (Term.SQUARED_DIFFERENCE, 0.5),
    "scaled-l1": (Term.ABSOLUTE_DIFFERENCE, 1),
}
METRICS = tuple(_SUMS)
HISTOGRAM_METRICS = METRICS[:5]

_SMOOTHING = 1e-6
_LARGEST_VALUE = 1e15  # so that sums of squares stay within float32
_LARGEST_BITS = np.float32(_LARGEST_VALUE).view(np.uint32)
_BLOCK_VALUES = 1 << 21


def blocks(count: int, width: int, values: int = _BLOCK_VALUES) -> Iterator[slice]:
    """Cuts `count` rows of `width` values into blocks of a size that suits the cache."""
    rows = max(values // max(width, 1), 1)
    return (slice(start, min(start + rows, count)) for start in range(0, count, rows))


def as_table(vectors: Any, name: str) -> Array:
    table = as_array(vectors, name)
    if table.dtype.kind not in "buif":
        raise TypeError(f"{name} must hold numbers, not {table.dtype}")
    if table.ndim not in (1, 2) or table.shape[-1] == 0:
        raise ValueError(
            f"{name} must be one vector, or a table with one in each row, not of shape "
            f"{table.shape}; flatten matrices with reshape"
        )
    return np.atleast_2d(table)


class Space:
    """A distance on vectors of certain parts. It is computed on their *embedded* form."""

    def __init__(self, metric: str, parts: Sequence[int] | None, width: int) -> None:
        self.metric = one_of("metric", metric, METRICS)
        lengths = (width,) if parts is None else items("parts", parts, "a sequence of lengths")
        self.parts = tuple(whole_number("parts", part, 1) for part in lengths)
        if sum(self.parts) != width:
            raise ValueError(f"parts add up to {sum(self.parts)}, but a vector has {width} values")
        self.width = width
        self.term, self.factor = _SUMS[metric]
        self.deviations: Array | None = None
        self._starts = np.cumsum((0, *self.parts[:-1]))

    def fitted(self, collection: Iterable[Array]) -> Space:
        """With the collection's deviations, if the distance needs them. It comes in blocks."""
        if self.metric != "scaled-l1":
            return self
        count, sums, squares, origin = 0, np.zeros(self.width), np.zeros(self.width), None
        for block in collection:
            origin = block[0].astype(np.float64) if origin is None else origin
            count += len(block)
            sums += (block - origin).sum(axis=0)
            squares += ((block - origin) ** 2).sum(axis=0)
        variances = squares / max(count, 1) - (sums / max(count, 1)) ** 2
        space = Space(self.metric, self.parts, self.width)
        space.deviations = np.sqrt(np.where(variances > 0, variances, 1))
        return space

    def checked(self, vectors: Any, name: str) -> Array:
        """As a float32 table."""
        table = as_table(vectors, name)
        if table.shape[1] != self.width:
            raise ValueError(f"{name} must have {self.width} values each, not {table.shape[1]}")
        if (
            table.dtype == np.float32
            and table.flags.aligned
            and table.view(np.uint32).max(initial=0) <= _LARGEST_BITS
        ):
            return np.ascontiguousarray(table)  # one pass shows that none is negative, huge or NaN
        lowest, highest = (float(table.min()), float(table.max())) if table.size else (0, 0)
        if not -_LARGEST_VALUE <= lowest <= highest <= _LARGEST_VALUE:
            row = np.flatnonzero(~(abs(table.astype(float)) <= _LARGEST_VALUE).all(axis=1))[0]
            raise ValueError(
                f"row {row} of {name} holds NaN, infinity or a value beyond ±{_LARGEST_VALUE:g}; "
                "leave out the images that failed and the regions with no counted pixel"
            )
        if lowest < 0 and self.metric in HISTOGRAM_METRICS:
            raise ValueError(
                f"{name} has negative values, and {self.metric} compares histograms: "
                "use metric='l1', 'l2' or 'cosine'"
            )
        return np.require(table, np.float32, ("C", "A"))

    def embed(self, vectors: Array) -> Array:
        """Keeps the float type."""
        if self.metric == "hellinger":
            vectors = np.sqrt(vectors)
        elif self.metric == "kl":
            vectors = vectors + _SMOOTHING
            vectors /= self._spread(self._by_part(vectors))
            np.log(vectors, out=vectors)
        elif self.metric == "cosine":
            lengths = np.sqrt(self._by_part(np.square(vectors, dtype=np.float64)))
            vectors = vectors / self._spread(
                np.where(lengths > 0, lengths, 1).astype(vectors.dtype)
            )
        elif self.deviations is not None:
            vectors = (vectors / self.deviations).astype(vectors.dtype)
        return vectors

    def sums(self, term: Term, queries: Array, rows: Array, threads: int | None) -> Array:
        parts = self.parts if term is Term.ROOT_OF_SQUARES else (self.width,)
        return _core.distances(term, queries, rows, parts, kernel_threads(threads))

    def direct(self, queries: Array, vectors: Array, threads: int | None) -> Array:
        """Between embedded float32 vectors. A distance does not depend on where its pair stands."""
        distances = self.sums(self.term, queries, vectors, threads)
        distances *= self.factor
        if self.metric == "intersection":
            distances += len(self.parts)
            # Only rounding is put right. Vectors that sum to more than 1 do give negative values.
            distances[(distances < 0) & (distances > -1e-5 * len(self.parts))] = 0
            return distances
        if self.metric == "cosine":  # a part of zeros is at distance 1 from everything
            empty = [
                (~np.logical_or.reduceat(table != 0, self._starts, axis=1)).sum(axis=1)
                for table in (queries, vectors)
            ]
            distances += np.float32(0.5) * np.add.outer(*empty, dtype=np.float32)
        return np.maximum(distances, 0, out=distances)

    def by_products(self, queries: Array, vectors: Array) -> Array:
        """Between embedded float64 vectors, for hellinger, kl, l2 and cosine."""
        if self.metric == "kl":
            weights = np.exp(queries)
            distances = (weights * queries).sum(axis=1)[:, None] - product(weights, vectors.T)
        elif self.metric == "cosine":
            distances = len(self.parts) - product(queries, vectors.T)
        elif self.metric == "hellinger":
            distances = _squared_lengths(queries, vectors) / 2
        else:
            origin = vectors[:1]  # which keeps a large common offset from cancelling
            tables = (
                np.split(table - origin, self._starts[1:], axis=1) for table in (queries, vectors)
            )
            lengths = (np.sqrt(_squared_lengths(*pair)) for pair in zip(*tables, strict=True))
            distances = np.asarray(sum(lengths))
        return np.asarray(np.maximum(distances, 0))

    def _by_part(self, values: Array) -> Array:
        return np.add.reduceat(values, self._starts, axis=1)

    def _spread(self, by_part: Array) -> Array:
        return by_part if len(self.parts) == 1 else np.repeat(by_part, self.parts, axis=1)


def _squared_lengths(queries: Array, vectors: Array) -> Array:
    squares = product(-2 * queries, vectors.T)
    squares += np.einsum("ij,ij->i", queries, queries)[:, None]
    squares += np.einsum("ij,ij->i", vectors, vectors)
    return np.asarray(np.maximum(squares, 0, out=squares))


_QUERIES_FOR_A_PRODUCT = 512  # with fewer, the direct kernel is faster


def pairwise_distances(
    queries: Any,
    vectors: Any,
    *,
    metric: str = "hellinger",
    parts: Sequence[int] | None = None,
    threads: int | None = None,
) -> Array:
    """The distance from each query to each vector: float32 ``(len(queries), len(vectors))``.

    Parameters
    ----------
    queries, vectors : (n, d) or (d,) arrays
        They are taken as float32. NaN is an error.
    metric : str
        For histograms, which must not be negative: "hellinger" (``Σ(√q - √x)² / 2``), "kl"
        (``Σ q log(q/x)``, with 1e-6 added to every bin), "chi2", "js" (in nats) or "intersection"
        (``1 - Σ min``). For any vectors: "l1", "l2", "cosine" or "scaled-l1" (L1 with each value
        divided by its deviation in `vectors`).
    parts : sequence of int, optional
        The lengths of the histograms in a vector. The distance is summed over them.
    threads : int, optional
        The most threads to use. The default is the CPUs that this process may use.
    """
    space = Space(metric, parts, as_table(vectors, "vectors").shape[1])
    queries, vectors = space.checked(queries, "queries"), space.checked(vectors, "vectors")
    space = space.fitted(vectors[rows] for rows in blocks(*vectors.shape))
    by_products = (
        metric in ("hellinger", "kl", "l2", "cosine") and len(queries) >= _QUERIES_FOR_A_PRODUCT
    )
    dtype = np.float64 if by_products else np.float32
    embedded = space.embed(queries.astype(dtype, copy=False))
    distances = np.empty((len(queries), len(vectors)), np.float32)
    with product_threads(threads if by_products else None):
        for rows in blocks(len(vectors), max(space.width, len(queries))):
            block = space.embed(vectors[rows].astype(dtype, copy=False))
            distances[:, rows] = (
                space.by_products(embedded, block)
                if by_products
                else space.direct(embedded, block, threads)
            )
    return distances

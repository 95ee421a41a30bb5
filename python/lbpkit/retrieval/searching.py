"""Exact search in one state of an index: bounds from the compact copies, then full vectors."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial

import numpy as np

from .. import _core
from .._products import product_threads
from .._runtime import kernel_threads
from .._types import Array
from . import compact
from .distances import blocks
from .pruning import Categories
from .reranking import Reranker
from .store import Store

_LEAST_ROWS_AT_ONCE = 2048
_SHORTLIST = 300
_FIRST_EXTRA = 4

type Found = tuple[Array, Array]  # positions, and their distances


class Snapshot:
    """What stays in memory between searches. Use it inside a transaction of its store."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.generation = store.state["generation"]
        self.records = store.records()
        self.ids = compact.headers(self.records)["id"].copy()
        self.space = store.space.fitted(block for _, block in store.vector_blocks(self.ids))
        if self.space is not store.space:  # the stored copies could not know the collection
            for rows, block in store.vector_blocks(self.ids):
                self.records[rows] = compact.encode(self.space, self.ids[rows], block)
        self._errors = compact.headers(self.records)["error"].copy()
        self._biases = compact.headers(self.records)["bias"].copy()

    @cached_property
    def categories(self) -> Categories:
        entries = self.store.entries()
        labels = [entries[number].label for number in self.ids.tolist()]
        return Categories(self.space, labels, self.store.vector_blocks(self.ids))

    @cached_property
    def _reranker(self) -> Reranker:
        return Reranker(self.space, self.records)

    def gathered(self, embedded: bool) -> Array:
        """Every full vector, by ascending id."""
        vectors = np.empty((len(self.ids), self.space.width), np.float32)
        for rows, block in self.store.vector_blocks(self.ids):
            vectors[rows] = self.space.embed(block) if embedded else block
        return vectors

    def nearest(
        self, vectors: Array, k: int, prune: bool, rerank: bool, threads: int | None
    ) -> tuple[Array, Array, Array]:
        """(distances, ids, shares searched). Rows are filled out with infinity and -1."""
        distances = np.full((len(vectors), k), np.inf, np.float32)
        ids, searched = np.full(distances.shape, -1), np.ones(len(vectors))
        if not len(self.ids):
            return distances, ids, searched
        queries = self.space.embed(vectors)
        if len(queries) > 1 and not (prune or rerank):
            results = self._together(queries, k, threads)
        else:
            results = self._one_by_one(queries, k, prune, rerank, threads)
        for row, (found, share) in enumerate(results):
            positions, values = self._first(*found, k)
            distances[row, : len(values)], ids[row, : len(values)] = values, self.ids[positions]
            searched[row] = share
        return distances, ids, searched

    def reranked(self, query: Array, allowed: Array | None, threads: int | None) -> Found:
        """For one embedded query. It reads nothing from the store."""
        positions = np.arange(len(self.ids)) if allowed is None else allowed
        plain = self._scan(compact.Bounds(self.space, query, threads), allowed)
        with product_threads(1):  # on a busy machine, threads make such small products crawl
            return positions, self._reranker.distances(query, positions, plain)

    def _one_by_one(
        self, queries: Array, k: int, prune: bool, rerank: bool, threads: int | None
    ) -> Iterator[tuple[Found, float]]:
        for query in queries[:, None]:
            allowed = np.flatnonzero(self.categories.searched(query, threads)[0]) if prune else None
            share = 1 if allowed is None else len(allowed) / len(self.ids)
            if rerank:
                positions, distances = self.reranked(query, allowed, threads)
                kept = distances <= np.partition(distances, min(k, len(distances)) - 1)[:k].max()
                yield (positions[kept], distances[kept]), share
            else:
                yield self._scanned(query, k, allowed, threads), share

    def _together(
        self, queries: Array, k: int, threads: int | None
    ) -> Iterator[tuple[Found, float]]:
        """One pass keeps each query's lowest bounds. A query that needs more is scanned again."""
        size = min(2 * k + _SHORTLIST, len(self.ids))
        for some in blocks(len(queries), max(size, _LEAST_ROWS_AT_ONCE)):
            bounds = compact.Bounds(self.space, queries[some], threads)
            lowest = np.full((some.stop - some.start, size), np.inf, np.float32)
            positions: Array = np.zeros(lowest.shape, np.int64)
            for rows in blocks(len(self.ids), len(lowest)):
                found = self._bounded(bounds, rows)
                _core.keep_lowest(found, rows.start, lowest, positions, kernel_threads(threads))
            for row, query in enumerate(queries[some, None]):
                reach = partial(bounds.reach, row)
                best, limit = self._refined(query, k, positions[row], lowest[row], reach, threads)
                is_complete = size == len(self.ids) or limit < lowest[row, 0]
                yield best if is_complete else self._scanned(query, k, None, threads), 1

    def _scanned(self, query: Array, k: int, allowed: Array | None, threads: int | None) -> Found:
        bounds = compact.Bounds(self.space, query, threads)
        lower = self._scan(bounds, allowed)
        return self._refined(query, k, allowed, lower, partial(bounds.reach, 0), threads)[0]

    def _scan(self, bounds: compact.Bounds, allowed: Array | None) -> Array:
        if allowed is None:
            return self._bounded(bounds, slice(None)).ravel()
        pieces = blocks(len(allowed), self.space.width, 1 << 19)
        return np.hstack([self._bounded(bounds, allowed[rows])[0] for rows in pieces])

    def _bounded(self, bounds: compact.Bounds, rows: slice | Array) -> Array:
        return bounds.to(self.records[rows], self._errors[rows], self._biases[rows])

    def _refined(
        self,
        query: Array,
        k: int,
        positions: Array | None,
        lower: Array,
        reach: Callable[[float], float],
        threads: int | None,
    ) -> tuple[Found, float]:
        """Reads full vectors, lowest bound first, until no bound is within reach of the k-th.

        `lower` has the bounds at `positions`, or else everywhere. Also returns that reach.
        """

        def exact(chosen: Array) -> Array:
            return self._exact(query, chosen if positions is None else positions[chosen], threads)

        first = np.zeros((1, min(k + _FIRST_EXTRA, len(lower))), np.int64)
        _core.keep_lowest(lower[None], 0, np.full(first.shape, np.inf, np.float32), first, 1)
        read, distances, waiting = first[0], exact(first[0]), None
        while True:
            limit = reach(float(np.sort(distances)[:k][-1]))
            if waiting is None:
                within = lower <= limit
                within[read] = False
                waiting = np.flatnonzero(within)
                waiting = waiting[lower[waiting].argsort()]
            waiting = waiting[lower[waiting] <= limit]
            if not len(waiting):
                return (read if positions is None else positions[read], distances), limit
            more, waiting = waiting[: 2 * len(read)], waiting[2 * len(read) :]
            read, distances = np.concatenate([read, more]), np.concatenate([distances, exact(more)])

    def _exact(self, query: Array, positions: Array, threads: int | None) -> Array:
        distances = np.empty(len(positions), np.float32)
        for rows, vectors in self.store.vector_blocks(self.ids[positions]):
            distances[rows] = self.space.direct(query, self.space.embed(vectors), threads)[0]
        return distances

    def _first(self, positions: Array, distances: Array, k: int) -> tuple[Array, Array]:
        """The k nearest in order. Equal distances rank by name, and then by id."""
        order = distances.argsort()
        ranked = distances[order]
        order = order[: ranked.searchsorted(ranked[:k][-1], "right")]
        if (ranked[1 : len(order)] == ranked[: len(order) - 1]).any():
            numbers = self.ids[positions[order]].tolist()
            names = self.store.names(numbers)
            keys = [
                (value, names[number] or "", number)
                for value, number in zip(ranked.tolist(), numbers, strict=False)
            ]
            order = order[sorted(range(len(keys)), key=keys.__getitem__)]
        return positions[order[:k]], distances[order[:k]]

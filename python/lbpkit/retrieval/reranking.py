"""Re-ranking by whitening, and by diffusion among the query's near neighbours.

The graph is made for each query from its own neighbourhood, so there is none to store or to keep
up to date, and a query need not be in the collection.
"""

from __future__ import annotations

import numpy as np

from .._types import Array
from . import compact
from .distances import Space, Term, blocks

COMPONENTS = 128
WHITENING = 0.25  # each component is divided by its eigenvalue to this power
NEIGHBOURHOOD = 256
LINKS = 10  # of each image, itself included
LINK_DECAY = 0.3
SPREAD = 0.95

_SAMPLE = 2048  # vectors that the whitening is fitted to
_SAME_IMAGE = 0.998  # a cosine above this differs from 1 only by the compact copy's rounding


class Reranker:
    def __init__(self, space: Space, records: Array) -> None:
        self._space = space
        sample = records[np.linspace(0, len(records) - 1, min(len(records), _SAMPLE)).astype(int)]
        features = self._features(compact.decode(space, sample))
        self._mean = features.mean(axis=0)
        self._axes = _whitening_axes(features - self._mean)
        self._points = np.empty((len(records), self._axes.shape[1]), np.float32)
        for rows in blocks(len(records), space.width):
            self._points[rows] = self._whitened(compact.decode(space, records[rows]))

    def distances(self, query: Array, allowed: Array | None) -> Array:
        """From one embedded query to every image, or infinity where not `allowed`.

        Distances are from 0 to 1 in the neighbourhood, and from 1 to 3 beyond it.
        """
        point = self._whitened(query)
        likeness = self._points @ point[0]
        if allowed is not None:
            likeness, every = np.full_like(likeness, -np.inf), likeness
            likeness[allowed] = every[allowed]
        size = min(NEIGHBOURHOOD, len(likeness if allowed is None else allowed))
        near = np.argpartition(likeness, -size)[-size:]
        near = near[np.lexsort((near, -likeness[near]))]
        # A query that is in the collection takes that image's place in the graph.
        is_member = likeness[near[0]] > _SAME_IMAGE
        nodes = self._points[near] if is_member else np.vstack([point, self._points[near]])
        distances: Array = np.subtract(2, likeness, out=likeness)
        distances[near] = np.clip(1 - _diffused(nodes)[-size:], 0, 1)
        if is_member:
            distances[near[(nodes == nodes[0]).all(axis=1)]] = 0
        return distances

    def nearest(self, query: Array, k: int, allowed: Array | None) -> tuple[Array, Array]:
        """(positions, distances) of at least the k nearest."""
        distances = self.distances(query, allowed)
        positions = np.flatnonzero(distances <= 1)
        if len(positions) < k:
            positions = np.flatnonzero(distances < np.inf)
        return positions, distances[positions]

    def _features(self, embedded: Array) -> Array:
        """Histograms are compared by their square roots, whatever the index's distance."""
        if self._space.term is Term.LOG_RATIO:
            return np.exp(embedded / 2)
        return (
            np.sqrt(embedded) if self._space.term in (Term.LEAST, Term.CHI2, Term.JS) else embedded
        )

    def _whitened(self, embedded: Array) -> Array:
        points = (self._features(embedded) - self._mean) @ self._axes
        return np.asarray(points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-30))


def _whitening_axes(centred: Array) -> Array:
    """The leading principal axes, scaled, by subspace iteration from a fixed start."""
    centred = centred / max(abs(centred).max(), 1e-30)
    size = min(COMPONENTS + 16, *centred.shape)
    basis = np.random.default_rng(0).standard_normal((len(centred), size), np.float32)
    for _ in range(3):
        basis = np.linalg.qr(centred @ (centred.T @ basis))[0]
    axes, singular, _ = np.linalg.svd(centred.T @ basis, full_matrices=False)
    kept = max(np.count_nonzero(singular[:COMPONENTS] > singular[0] * 1e-4), 1)
    return np.asarray(axes[:, :kept] / np.maximum(singular[:kept], 1e-30) ** (2 * WHITENING))


def _diffused(nodes: Array) -> Array:
    """The cosine between what spreads from node 0 and what spreads from each node."""
    count = len(nodes)
    unlikeness = -(nodes @ nodes.T)
    np.fill_diagonal(unlikeness, -np.inf)
    links = min(LINKS, count)
    nearest = np.argpartition(unlikeness, links - 1, axis=1)[:, :links]
    nearest = np.take_along_axis(
        nearest, np.take_along_axis(unlikeness, nearest, 1).argsort(axis=1), 1
    )
    ranks = np.zeros((count, count), np.float32)
    np.put_along_axis(ranks, nearest, np.exp(-LINK_DECAY * np.arange(links)), 1)
    weights = np.sqrt(ranks * ranks.T) + (ranks + ranks.T) / 2
    np.fill_diagonal(weights, 0)
    scales = np.sqrt(SPREAD / np.maximum(weights.sum(axis=1), 1e-30))
    spread = np.linalg.inv(np.eye(count, dtype=np.float32) - weights * scales * scales[:, None])
    lengths = np.linalg.norm(spread, axis=1)
    cosines = spread @ spread[0] / (lengths * lengths[0])
    # Images that the graph does not reach keep their whitened order.
    return np.asarray(0.999 * cosines + 0.0005 * (1 + nodes @ nodes[0]))

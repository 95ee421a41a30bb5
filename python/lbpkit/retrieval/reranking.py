"""Re-ranking by whitening, and by diffusion among the query's near neighbours.

The graph is made for each query from its own neighbourhood, so there is none to store or to keep
up to date, and a query need not be in the collection.
"""

import numpy as np

from .._products import product
from .._types import Array
from . import compact
from .distances import Space, Term

COMPONENTS = 112
WHITENING = 0.225  # each component is divided by its eigenvalue to this power
CANDIDATES = 768  # by the plain distance
NEIGHBOURHOOD = 384  # of those, after whitening
LINKS = 14  # of each image, itself included
LINK_DECAY = 0.25
ONE_WAY_SHARE = 0.05  # what a link is worth if it is not returned
SPREAD = 0.998

_SAMPLE = 2048  # vectors that the whitening is fitted to
_SAME_IMAGE = 0.998  # a cosine above this differs from 1 only by the compact copy's rounding


class Reranker:
    def __init__(self, space: Space, records: Array) -> None:
        self._space, self._records = space, records
        sample = records[np.linspace(0, len(records) - 1, min(len(records), _SAMPLE)).astype(int)]
        features = self._features(compact.decode(space, sample))
        self._mean = features.mean(axis=0)
        self._axes = _whitening_axes(features - self._mean)
        # Images are whitened when a query first comes near them.
        self._points = np.empty((len(records), self._axes.shape[1]), np.float32)
        self._is_whitened = np.zeros(len(records), bool)

    def distances(self, query: Array, positions: Array, plain: Array) -> Array:
        """From one embedded query to the images at `positions`, given their rough plain distances.

        They are from 0 to 1 in the neighbourhood, to 3 for other candidates, and higher beyond.
        """
        distances = np.add(plain, 3 - min(plain.min(), 0), dtype=np.float32)
        count = min(CANDIDATES, len(positions))
        candidates = np.sort(np.argpartition(plain, count - 1)[:count])
        point, points = self._whitened(query), self._points_at(positions[candidates])
        likeness = product(points, point[0])
        near = np.argsort(-likeness, kind="stable")[:NEIGHBOURHOOD]
        # A query that is in the collection takes that image's place in the graph.
        is_member = likeness[near[0]] > _SAME_IMAGE
        nodes = points[near] if is_member else np.vstack([point, points[near]])
        distances[candidates] = 2 - likeness
        distances[candidates[near]] = np.clip(1 - _diffused(nodes)[-len(near) :], 0, 1)
        if is_member:
            distances[candidates[near[abs(nodes - nodes[0]).max(axis=1) < 1e-5]]] = 0
        return distances

    def _points_at(self, positions: Array) -> Array:
        new = positions[~self._is_whitened[positions]]
        self._points[new] = self._whitened(compact.decode(self._space, self._records[new]))
        self._is_whitened[new] = True
        return np.asarray(self._points[positions])

    def _features(self, embedded: Array) -> Array:
        """Histograms are compared by their square roots, whatever the index's distance."""
        if self._space.term is Term.LOG_RATIO:
            return np.asarray(np.exp(embedded / 2))
        return (
            np.sqrt(embedded) if self._space.term in (Term.LEAST, Term.CHI2, Term.JS) else embedded
        )

    def _whitened(self, embedded: Array) -> Array:
        points = product(self._features(embedded) - self._mean, self._axes)
        return np.asarray(points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-30))


def _whitening_axes(centred: Array) -> Array:
    """The leading principal axes, scaled, by subspace iteration from a fixed start."""
    centred = centred / max(abs(centred).max(), 1e-30)
    size = min(COMPONENTS + 16, *centred.shape)
    basis = np.random.default_rng(0).standard_normal((len(centred), size), np.float32)
    for _ in range(3):
        basis = np.linalg.qr(product(centred, product(centred.T, basis)))[0]
    axes, singular, _ = np.linalg.svd(product(centred.T, basis), full_matrices=False)
    kept = max(np.count_nonzero(singular[:COMPONENTS] > singular[0] * 1e-4), 1)
    return np.asarray(axes[:, :kept] / np.maximum(singular[:kept], 1e-30) ** (2 * WHITENING))


def _diffused(nodes: Array) -> Array:
    """The cosine between what spreads from node 0 and what spreads from each node."""
    count, links = len(nodes), min(LINKS, len(nodes))
    # Without the copy NumPy calls syrk, which OpenBLAS 0.3.34 gets wrong on emulated Arm.
    likeness = product(nodes, nodes.T.copy())
    np.fill_diagonal(likeness, 2)
    # Positive floats sort as their bits do, and the low nine bits can carry the column.
    keys = (likeness + 2).view(np.int32) & ~511 | np.arange(count, dtype=np.int32)[::-1]
    keys.partition(count - links, axis=1)
    nearest = count - 1 - (np.sort(keys[:, -links:])[:, :0:-1] & 511)
    strengths = np.maximum(np.take_along_axis(likeness, nearest, 1), 0.01) ** 3
    directed = np.zeros((count, count), np.float32)
    np.put_along_axis(directed, nearest, strengths * np.exp(-LINK_DECAY * np.arange(1, links)), 1)
    returned = directed.T.copy()
    weights = np.sqrt(directed * returned) + ONE_WAY_SHARE * (directed + returned)
    scales = np.sqrt(SPREAD / np.maximum(weights.sum(axis=1), 1e-30))
    spread = _inverse(np.eye(count, dtype=np.float32) - weights * scales * scales[:, None])
    lengths = np.sqrt(np.einsum("ij,ij->i", spread, spread))
    cosines = product(spread, spread[0]) / (lengths * lengths[0])
    # Images that the graph does not reach keep their whitened order.
    return np.asarray(0.999 * cosines + 0.0005 * (1 + product(nodes, nodes[0])))


def _inverse(matrix: Array) -> Array:
    """Of a positive definite matrix, by halves, since float32 products are so fast."""
    half = len(matrix) // 2
    if half < 32:
        return np.linalg.inv(matrix)
    first = _inverse(matrix[:half, :half])
    across = product(first, matrix[:half, half:])
    second = _inverse(matrix[half:, half:] - product(matrix[half:, :half], across))
    corner = product(-across, second)
    return np.block([[first - product(corner, across.T), corner], [corner.T, second]])

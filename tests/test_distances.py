"""`pairwise_distances`, and exact search."""

import faiss
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import lbpkit
from helpers import SEEDS, WIDTHS, instruction_sets
from lbpkit import Index, reference
from lbpkit.retrieval import METRICS
from lbpkit.retrieval.distances import HISTOGRAM_METRICS

each_metric = pytest.mark.parametrize("metric", METRICS)


def random_vectors(rng, count, parts, metric):
    """Near a few centres, with empty bins and repeats, so that rankings are close."""
    centres = rng.random((3, sum(parts))) ** rng.choice([1, 8]) * (rng.random(sum(parts)) < 0.8)
    noise = rng.normal(0, rng.choice([1e-4, 0.02, 1]), (count, sum(parts)))
    vectors = centres[rng.integers(3, size=count)] * np.exp(noise)
    vectors[rng.random(count) < 0.1] = vectors[0]
    if metric not in HISTOGRAM_METRICS and rng.random() < 0.5:
        return np.float32((vectors - rng.choice([0.3, 50])) * rng.choice([1e-3, 1, 1e4]))
    pieces = np.split(vectors, np.cumsum(parts)[:-1], axis=1)
    return np.hstack(
        [piece / piece.sum(1, keepdims=True).clip(1e-30) for piece in pieces], dtype="f4"
    )


def random_parts(rng):
    return [int(part) for part in rng.choice(WIDTHS, rng.integers(1, 4))]


@each_metric
@given(SEEDS, st.sampled_from([1, 2, 3]))
def test_distances_equal_the_reference(metric, rng, queries):
    parts = random_parts(rng)
    table = random_vectors(rng, queries + 3, parts, metric)
    pair, options = (table[:queries], table[-4:]), {"metric": metric, "parts": parts}
    expected = reference.pairwise_distances(*pair, **options)
    sizes = (
        abs(table) / (pair[1].std(0, dtype=float) + (np.ptp(pair[1], 0) == 0))
        if metric == "scaled-l1"
        else abs(table)
    )
    rounding = 2e-6 * max(sizes.sum(axis=1).max(), 1)
    for name in instruction_sets():
        found = lbpkit.pairwise_distances(*pair, **options)
        assert found.dtype == np.float32
        assert found.min() >= 0 or metric == "intersection"
        np.testing.assert_allclose(found, expected, 2e-5, rounding, err_msg=name)


@pytest.mark.parametrize("metric", ["hellinger", "kl", "l2", "cosine"])
def test_many_queries_take_the_matrix_product(metric, rng):
    queries, vectors = np.split(random_vectors(rng, 605, [9, 3], metric), [600])
    pair, options = (queries, vectors), {"metric": metric, "parts": [9, 3]}
    expected = reference.pairwise_distances(*pair, **options)
    np.testing.assert_allclose(lbpkit.pairwise_distances(*pair, **options), expected, 1e-6, 1e-7)


def test_vectors_at_an_odd_address():
    vectors = np.frombuffer(b"\0" + np.float32([1, 2, 4, 6]).tobytes(), "f4", offset=1).reshape(
        2, 2
    )
    assert lbpkit.pairwise_distances(vectors, vectors, metric="l2").tolist() == [[0, 5], [5, 0]]


def test_distances_worked_by_hand():
    for metric, expected in {
        "hellinger": 1 - 0.5**0.5, "chi2": 1 / 3, "js": 0.75 * np.log(4 / 3), "intersection": 0.5,
        "l1": 1, "l2": 0.5**0.5, "cosine": 1 - 0.5**0.5, "kl": np.log(2),
    }.items():  # fmt: skip
        found = lbpkit.pairwise_distances([1, 0], [0.5, 0.5], metric=metric)
        assert found.item() == pytest.approx(expected, abs=2e-5), metric


@each_metric
@given(st.integers(0, 2**32), st.sampled_from([1, 20]))
@example(16533, 20)  # the kernel's rounding of a compact copy matters here
@example(17089, 1)
def test_a_search_equals_sorting_every_distance(metric, seed, count):
    rng = np.random.default_rng(seed)
    parts = random_parts(rng)
    table = random_vectors(rng, count + rng.choice([3, 400]), parts, metric)
    queries, vectors, k = table[:count], table[count // 2 :], int(rng.choice([1, 10, 60]))
    names = [f"{number:04}" for number in rng.permutation(len(vectors))]
    index = Index.from_vectors(vectors, names=names, metric=metric, parts=parts)
    for name in instruction_sets():
        distances, ids = index.search_vectors(queries, k=k)
        every = lbpkit.pairwise_distances(queries, vectors, metric=metric, parts=parts)
        order = np.array([np.lexsort((names, row))[:k] for row in every])
        np.testing.assert_array_equal(ids[:, : len(vectors)], order, name)
        np.testing.assert_array_equal(distances[:, : len(vectors)], np.sort(every)[:, :k], name)
        assert (ids[:, len(vectors) :] == -1).all()


@each_metric
def test_faiss_ranks_the_export_as_the_index_does(metric, rng):
    vectors, queries = np.split(rng.dirichlet(np.ones(40), 305).astype("f4"), [300])
    index = Index.from_vectors(vectors, metric=metric)
    index.remove(range(7))
    if metric in ("chi2", "js"):
        with pytest.raises(ValueError, match="hellinger"):
            index.export()
        return
    export = index.export()
    kinds = {"l2": faiss.METRIC_L2, "l1": faiss.METRIC_L1, "ip": faiss.METRIC_INNER_PRODUCT}
    peer = faiss.IndexFlat(export.vectors.shape[1], kinds[export.metric])
    peer.add(export.vectors)
    found = export.ids[peer.search(export.transform(queries), 10)[1]]
    np.testing.assert_array_equal(found, index.search_vectors(queries)[1])


@pytest.mark.parametrize(
    ("queries", "options", "cause"),
    [
        ([0.5, np.nan], {"metric": "l2"}, "NaN"),
        ([-0.5, 1.5], {}, "negative"),
        ([0.2, 0.3, 0.5], {}, "2 values"),
        (np.zeros((1, 1, 2)), {}, "reshape"),
        ([0.5, 0.5], {"parts": (1, 2)}, "parts"),
        ([0.5, 0.5], {"metric": "emd"}, "hellinger"),
    ],
)
def test_bad_vectors(queries, options, cause):
    with pytest.raises(ValueError, match=cause):
        lbpkit.pairwise_distances(queries, [[0.5, 0.5]], **options)

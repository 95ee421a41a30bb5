"""Search."""

import os
import time
from functools import cache
from itertools import cycle

import faiss
import numpy as np
import pytest
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_limits

import lbpkit
from inputs import command, data, extra_megabytes, tiles
from lbpkit import Index
from report import Rival, within

COUNT = 100_000
# The flat faiss index that stands beside each distance, and the goal against it.
PEERS = {
    "hellinger": ("L2", 2), "kl": ("L2", 2), "l1": ("L1", 2), "intersection": ("L1", 2),
    "chi2": ("L1", 1), "js": ("JensenShannon", 10), "l2": ("L2", 2), "cosine": ("INNER_PRODUCT", 2),
}  # fmt: skip


@cache
def vectors(descriptor="co-rlbp"):
    """(collection, queries), of different tiles."""
    return np.split(lbpkit.extract(tiles(COUNT + 1000, 64), descriptor), [COUNT])


def faiss_index(metric, table):
    index = faiss.IndexFlat(table.shape[1], getattr(faiss, f"METRIC_{PEERS[metric][0]}"))
    index.add(table)
    return index


def for_faiss(metric, table):
    if metric == "js":
        return table + np.float32(1e-12)  # an empty bin gives NaN there
    return np.sqrt(table) if metric in ("hellinger", "kl") else table


def check(index, metric, collection, queries):
    every = lbpkit.pairwise_distances(queries[:4], collection, metric=metric)
    np.testing.assert_array_equal(index.search_vectors(queries)[0][:4], np.sort(every)[:, :10])


@pytest.mark.parametrize("threads", [1, pytest.param(2, marks=pytest.mark.full)])
@pytest.mark.parametrize("metric", PEERS)
def test_one_query_a_call(race, metric, threads):
    collection, queries = vectors()
    queries = queries[: 4 if metric == "js" else 10]
    index = Index.from_vectors(collection, metric=metric)
    check(index, metric, collection, queries)
    peer, theirs = faiss_index(metric, for_faiss(metric, collection)), for_faiss(metric, queries)
    with threadpool_limits(threads):
        race(
            f"search, {metric}, {len(queries)} calls among 100,000" + ", 2 threads" * (threads > 1),
            lambda: [index.search_vectors(query) for query in queries],
            Rival(
                f"faiss {PEERS[metric][0]}",
                lambda: [peer.search(query[None], 10) for query in theirs],
                PEERS[metric][1],
            ),
        )


@pytest.mark.parametrize("threads", [1, pytest.param(2, marks=pytest.mark.full)])
@pytest.mark.parametrize("metric", ["hellinger", "kl"])
def test_many_queries_a_call(race, metric, threads):
    collection, queries = vectors()
    index, roots = Index.from_vectors(collection, metric=metric), np.sqrt(collection)
    check(index, metric, collection, queries)
    peer = faiss_index(metric, roots)
    with threadpool_limits(threads):
        race(
            f"search, {metric}, 1,000 at once among 100,000" + ", 2 threads" * (threads > 1),
            lambda: index.search_vectors(queries),
            Rival("NumPy product", lambda: (-np.sqrt(queries) @ roots.T).argpartition(10), 1),
            Rival("faiss L2", lambda: peer.search(np.sqrt(queries), 10), 1),
        )


@pytest.mark.parametrize("count", [10, 500])
@pytest.mark.parametrize(
    ("metric", "name"), [("l1", "cityblock"), ("l2", "euclidean"), ("js", "jensenshannon")]
)
def test_pairwise_distances(race, metric, name, count):
    collection, queries = vectors()[0][: 200 if metric == "js" else 2000], vectors()[1][:count]

    def ours():
        return lbpkit.pairwise_distances(queries, collection, metric=metric, threads=1)

    expected = cdist(queries[:3], collection, name) ** (2 if metric == "js" else 1)
    np.testing.assert_allclose(ours()[:3], expected, 1e-4, 1e-6)
    kind = getattr(faiss, f"METRIC_{PEERS[metric][0]}")
    theirs = for_faiss(metric, queries), for_faiss(metric, collection)
    with threadpool_limits(1):
        race(
            f"pairwise_distances, {metric}, {count} × {len(collection):,}",
            ours,
            Rival("faiss", lambda: faiss.pairwise_distances(*theirs, kind), 2),
            Rival("SciPy", lambda: cdist(queries, collection, name), 2),
        )


@pytest.mark.parametrize("descriptor", ["co-rlbp", pytest.param("texture", marks=pytest.mark.full)])
def test_reranking(race, descriptor):
    collection, queries = vectors(descriptor)
    index = Index.from_vectors(collection, metric=lbpkit.descriptors.get(descriptor).metric)
    assert index.search(collection[5], rerank=True)[0].distance == 0
    fresh = cycle(queries)  # a repeated query would find its neighbours whitened

    def ten(**options):
        return [index.search(next(fresh), threads=1, **options) for _ in range(10)]

    title = f"search, re-ranked, {descriptor}, 10 calls among 100,000"
    race(title, lambda: ten(rerank=True), within(3, "plain", ten))


def test_index_command(race, tmp_path):
    path = tmp_path / "wang.lbpk"
    update = command("index", data("wang"), "-o", path, "-d", "co-rlbp")
    extract = command("extract", data("wang"), "-o", tmp_path / "wang.npz")
    update(), extract()
    assert np.array_equal(Index.open(path).vectors(), np.load(tmp_path / "wang.npz")["features"])
    race(
        "lbpkit index, wang",
        lambda: (path.unlink(), update()),
        within(1.2, "lbpkit extract", extract),
    )
    race("lbpkit index, wang, unchanged", update, within(None, "lbpkit extract", extract))


def stored(path, count):
    """A file of so many vectors. Past 100,000 they are mixtures of two tiles."""
    collection = vectors()[0]
    Index.build(data("wang") / "buses", path, descriptor="co-rlbp").close()
    with Index.open(path) as index:
        for start in range(0, count, COUNT):
            mixed = (collection + np.roll(collection, start // COUNT, axis=0)) / 2
            index.add_vectors(mixed[: count - len(index)])
    return path


def test_search_command(race, record, tmp_path):
    query = lbpkit.find_images(data("wang") / "buses")[0]
    large, small = stored(tmp_path / "large", COUNT), stored(tmp_path / "small", 1000)
    assert os.path.basename(query) in command("search", large, query, "-k", 1)()
    race(
        "lbpkit search, a new process, 100,000 images",
        command("search", large, query),
        within(3, "1,000 images", command("search", small, query)),
    )


@pytest.mark.parametrize("count", [COUNT, pytest.param(2_000_000, marks=pytest.mark.full)])
def test_growth(record, tmp_path, count):
    path, queries = stored(tmp_path / "index", count), vectors()[1]
    call = f"lbpkit.Index.open({str(path)!r}).search(np.full(961, 1 / 961))"
    share = extra_megabytes("lbpkit.Index", call) / (count * 961 * 4e-6)
    record(f"memory of an open index of {count:,}, over its vectors' size", share, "×", at_most=0.5)
    with Index.open(path) as index:
        index.search(queries[0])
        started = time.perf_counter()
        for query in queries[:20]:
            index.search(query, threads=1)
        record(
            f"search among {count:,}, for each vector",
            (time.perf_counter() - started) / 20 / count * 1e9,
            "ns",
        )
    path.unlink()

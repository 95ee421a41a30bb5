"""Ranks an index for every query, and averages the measures."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .._checks import flag, items, whole_number
from .._types import Array
from .distances import blocks
from .index import Index
from .measures import RECALL_LEVELS, Scores, mean_scores, measures, relevant_ranks
from .pruning import numbered
from .results import Label
from .searching import Snapshot


@dataclass(frozen=True)
class Evaluation(Scores):
    """The `Scores` over all queries, and `by_class`.

    `curve` is the precision at recall 0.05, 0.1, ... 1. `by_query` is each query's average
    precision, by name. `skipped` counts the queries without a label or without anything to find.
    """

    include_query: bool
    prune: bool
    rerank: bool
    skipped: int
    by_class: dict[Label, Scores] = field(repr=False)
    curve: list[float] = field(repr=False)
    by_query: dict[str, float] = field(repr=False)


def evaluate(
    index: Index,
    *,
    queries: Index | Any = None,
    at: Sequence[int] = (1, 10, 20, 30, 40),
    include_query: bool = False,
    prune: bool = False,
    rerank: bool = False,
    threads: int | None = None,
) -> Evaluation:
    """How well the index finds the images that share each query's label.

    Parameters
    ----------
    queries : Index or folder, optional
        A separate set of labelled queries. By default, each image of the index is a query in turn.
    at : sequence of int
        The N for precision and recall.
    include_query : bool
        Count each image among its own results, as papers do. It flatters the figures.
    prune, rerank : bool
        As for `Index.search`. An image that pruning skips is never found.
    threads : int, optional
        The most threads to use. The default is the CPUs that this process may use.
    """
    if not isinstance(index, Index):
        raise TypeError("evaluate takes an Index: make one with Index.build or Index.from_vectors")
    cutoffs = [whole_number("at", n, 1) for n in items("at", at, "a sequence of whole numbers")]
    if queries is not None and not isinstance(queries, Index):
        queries = Index.build(queries, descriptor=index.descriptor, threads=threads)
    separate = queries is not None and queries is not index
    if flag("include_query", include_query) and separate:
        raise ValueError("include_query applies only where the index's own images are the queries")
    if queries is not None and separate:
        made_by = [source._store.state["descriptor"] for source in (index, queries)]
        if None not in made_by and made_by[0] != made_by[1]:
            raise ValueError(
                "the queries must be described by the index's descriptor, with the same options"
            )
        probes, probe_entries = queries.vectors(), [entry[1:] for entry in queries.entries()]

    numbers: dict[Label, int] = {}
    with index._current() as snapshot:  # everything is read here, so that writers need not wait
        entries = sorted(index._store.entries().items())
        gallery = snapshot.gathered(embedded=True)
        if prune:
            snapshot.categories  # noqa: B018
    classes = numbered((entry.label for _, entry in entries), numbers)
    if separate:
        probes = snapshot.space.embed(snapshot.space.checked(probes, "the queries"))
    else:
        probes = gallery
        probe_entries = [(entry.title(number), entry.label) for number, entry in entries]
    probe_classes = numbered((label for _, label in probe_entries), numbers)
    leave_out = not (separate or include_query)
    class_sizes = np.bincount(classes[classes >= 0], minlength=len(numbers) + 1)
    sizes = class_sizes[probe_classes] - leave_out
    usable = np.flatnonzero(sizes > 0)
    if not len(usable):
        raise ValueError(
            "no query has anything to find: each needs a label that another image of the index "
            "has. Label images and queries alike, by subfolders, a CSV of labels, or tiles"
        )

    tie_order = np.argsort(sorted(range(len(entries)), key=lambda i: entries[i][1].name or ""))
    rows, largest_class = [], int(sizes[usable].max())
    for query, distances, searched in _distances(
        snapshot, probes, usable, gallery, prune, rerank, threads
    ):
        relevant = classes == probe_classes[query]
        if leave_out:
            distances[query], relevant[query] = np.inf, False
        ranks = relevant_ranks(distances, tie_order, relevant)
        rows.append(np.array([searched, *measures(ranks, largest_class, cutoffs)]))
    table, labels = np.array(rows), list(numbers)
    by_class = {
        labels[number]: mean_scores(table[members], cutoffs)
        for number, members in _groups(probe_classes[usable])
    }
    return Evaluation(
        **mean_scores(table, cutoffs).as_dict(),
        include_query=bool(include_query),
        prune=bool(prune),
        rerank=bool(rerank),
        skipped=len(probes) - len(usable),
        by_class=by_class,
        curve=table[:, -len(RECALL_LEVELS) :].mean(axis=0).tolist(),
        by_query={
            probe_entries[query][0]: score
            for query, score in zip(usable.tolist(), table[:, 3].tolist(), strict=True)
        },
    )


def _distances(
    snapshot: Snapshot,
    probes: Array,
    usable: Array,
    gallery: Array,
    prune: bool,
    rerank: bool,
    threads: int | None,
) -> Iterator[tuple[int, Array, float]]:
    """(query, its distances, the share searched). Only a few rows are in memory at a time."""
    for rows in blocks(len(usable), len(gallery), 1 << 23):
        block = probes[usable[rows]]
        searched = snapshot.categories.searched(block, threads) if prune else None
        plain = None if rerank else snapshot.space.direct(block, gallery, threads)
        for offset, query in enumerate(usable[rows].tolist()):
            allowed = None if searched is None else searched[offset]
            if plain is None:
                among = None if allowed is None else np.flatnonzero(allowed)
                positions, found = snapshot.reranked(block[offset : offset + 1], among, threads)
                distances = np.full(len(gallery), np.inf, np.float32)
                distances[positions] = found
            else:
                distances = plain[offset]
                if allowed is not None:
                    distances[~allowed] = np.inf
            yield query, distances, 1.0 if allowed is None else float(allowed.mean())


def _groups(classes: Array) -> Iterable[tuple[int, Array]]:
    order = classes.argsort(kind="stable")
    numbers, starts = np.unique(classes[order], return_index=True)
    return zip(numbers.tolist(), np.split(order, starts[1:]), strict=True)

"""How well each descriptor retrieves. `python bench/quality.py` rewrites docs/descriptors.md."""

import timeit
from functools import partial

import numpy as np

from image_sets import hard_brodatz, indexed, photographs, tiled
from lbpkit import descriptors, evaluate
from pages import show

SETS = {
    "Brodatz": lambda: tiled("brodatz", 160),
    "rescaled": lambda: hard_brodatz(10),
    "rescaled and turned": lambda: hard_brodatz(180),
    "rotated": lambda: tiled("sipi_rotated", 128),
    "photographs": photographs,
}
OWN_SETS = [
    ("texture", "Brodatz"), ("texture", "rescaled"), ("texture-ri", "rotated"),
    ("texture-ri", "rescaled and turned"), ("photo", "photographs"), ("co-rlbp", "Brodatz"),
]  # fmt: skip


def score(result, name):
    return 100 * (result.precision[10] if name == "photographs" else result.arr)


def plain_and_reranked(index, name, **options):
    scores = (score(evaluate(index, rerank=flag, **options), name) for flag in (False, True))
    return " / ".join(f"{value:.1f}" for value in scores)


def quality():
    yield ["descriptor", "values", "photographs a second", *SETS]
    calls = [
        partial(kind(), photographs()[0][0], threads=1) for kind in descriptors.BY_NAME.values()
    ]
    rates = [1 / min(timeit.repeat(call, number=1, repeat=200)) for call in calls]
    for (name, kind), rate in zip(descriptors.BY_NAME.items(), rates, strict=True):
        scores = (
            plain_and_reranked(indexed(*images(), name), title, include_query=True)
            for title, images in SETS.items()
        )
        yield [f"`{name}`", f"{sum(kind().parts):,}", f"{round(rate, -1):,.0f}", *scores]


def held_out():
    yield ["descriptor", "set", "even classes", "odd classes", "queries outside the index"]
    for name, title in OWN_SETS:
        images, labels = SETS[title]()
        classes = evaluate(indexed(images, labels, name), include_query=True).by_class
        halves = (
            np.mean([score(classes[c], title) for c in classes if c % 2 == odd]) for odd in (0, 1)
        )
        is_query = np.arange(len(images)) % 5 == 0
        gallery, queries = (
            indexed([images[i] for i in np.flatnonzero(chosen)], labels[chosen], name)
            for chosen in (~is_query, is_query)
        )
        outside = plain_and_reranked(gallery, title, queries=queries)
        yield [f"`{name}`", title, *(f"{half:.1f}" for half in halves), outside]


if __name__ == "__main__":
    for table in (quality, held_out):
        show("descriptors.md", table.__name__.replace("_", " "), list(table()))

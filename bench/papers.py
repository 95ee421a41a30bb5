"""The two papers' experiments and claims. `python bench/papers.py` rewrites docs/results.md."""

import numpy as np
from PIL import Image

from image_sets import indexed, photographs, tiled
from inputs import data
from lbpkit import evaluate, find_images
from lbpkit.descriptors import ColorLBPVar
from lbpkit.retrieval import composite_images
from pages import show

# ARR and ANMRR on the first paper's own plain and composite images.
FIRST_PAPER = {
    "co-lbp": ("78.8 / 0.242", "97.7 / 0.030"),
    "htd": ("38.0 / 0.694", "66.7 / 0.484"),
    "co-rlbp": ("79.3 / 0.230", "99.1 / 0.015"),
}
SECOND_PAPER = ["81.3 / 8.1", "76.2 / 15.2", "74.9 / 22.5", "67.2 / 26.9"]
AT = (10, 20, 30, 40)


def first_paper():
    def figures(sets, name):
        results = [evaluate(indexed(*one, name), include_query=True) for one in sets]
        arr, anmrr = np.mean([(result.arr, result.anmrr) for result in results], axis=0)
        return f"{100 * arr:.1f} / {anmrr:.3f}"

    composites = [composite_images(find_images(data("brodatz")), seed=seed) for seed in range(5)]
    yield ["ARR / ANMRR", "Brodatz", "published, plain", "composites", "published, composites"]
    for name, (plain, composite) in FIRST_PAPER.items():
        yield [
            name,
            figures([tiled("brodatz", 160)], name),
            plain,
            figures(composites, name),
            composite,
        ]


def second_paper():
    yield ["precision / recall", *(f"at {n}" for n in AT), "searched"]
    yield ["published", *SECOND_PAPER, ""]
    for crop in (True, False):
        index = indexed(*photographs(), ColorLBPVar(crop=crop))
        for prune in (True, False):
            result = evaluate(index, at=AT, include_query=True, prune=prune)
            pairs = (f"{100 * result.precision[n]:.1f} / {100 * result.recall[n]:.1f}" for n in AT)
            title = f"{'crop' if crop else 'no crop'}, {'pruning' if prune else 'no pruning'}"
            yield [title, *pairs, f"{result.searched:.0%}"]


def turned(image, degrees):
    """The middle of the turned image, which has no empty corner."""
    side = int(min(image.shape[:2]) / 2**0.5)
    top, left = ((length - side) // 2 for length in image.shape[:2])
    pixels = np.asarray(Image.fromarray(image).rotate(degrees, Image.Resampling.BICUBIC))
    return pixels[top : top + side, left : left + side]


def claims():
    random = np.random.default_rng(0)

    def noisy(sigma):
        return lambda image: image + random.normal(0, sigma, image.shape)

    changes = {
        "none": lambda image: image,
        **{f"noise, deviation {sigma}": noisy(sigma) for sigma in (2, 5, 10, 20)},
        "quarter turn": np.rot90,
        "middle only": lambda image: turned(image, 0),
        "middle, turned 45°": lambda image: turned(image, 45),
        "shifted 16 pixels": lambda image: image[16:, 16:],
        "20 levels darker": lambda image: image - 20.0,
        "half the contrast": lambda image: image / 2 + 64,
        "gamma 1.5": lambda image: 255 * (image / 255) ** 1.5,
    }
    textures = {name: indexed(*tiled("brodatz", 160), name) for name in FIRST_PAPER}
    photos = indexed(*photographs(), "color-lbp-var")
    yield [
        "change to the query",
        *(f"{name}, ARR" for name in textures),
        "color-lbp-var, P@10",
        "with pruning",
    ]
    for title, change in changes.items():
        queries = [
            ([np.clip(change(image), 0, 255).round().astype("u1") for image in images], labels)
            for images, labels in (tiled("brodatz", 160), photographs())
        ]
        scores = [
            evaluate(one, queries=indexed(*queries[0], name)).arr for name, one in textures.items()
        ]
        probes = indexed(*queries[1], "color-lbp-var")
        scores += [evaluate(photos, queries=probes, prune=prune).precision[10] for prune in (0, 1)]
        yield [title, *(f"{100 * score:.1f}" for score in scores)]


if __name__ == "__main__":
    for table in (first_paper, second_paper, claims):
        show("results.md", table.__name__.replace("_", " "), list(table()))

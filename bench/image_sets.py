"""Labelled image sets, each as (images, labels), for measuring the quality of descriptors."""

from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

import lbpkit
from inputs import data, read


def _sources(name, mode):
    """A file's class is its subfolder or, in a flat folder, the file."""
    for path in lbpkit.find_images(data(name)):
        yield read(path, mode), Path(path).relative_to(data(name)).parts[0]


def _joined(pairs):
    images, labels = zip(*pairs, strict=True)
    return list(images), np.unique(labels, return_inverse=True)[1]


@cache
def tiled(name, side):
    return _joined(
        (image[y : y + side, x : x + side], label)
        for image, label in _sources(name, "L")
        for y in range(0, image.shape[0] - side + 1, side)
        for x in range(0, image.shape[1] - side + 1, side)
    )


@cache
def photographs():
    return _joined(_sources("wang", "RGB"))


def view(source, random, degrees, side=160):
    """A random piece: over 1.5 octaves of scale, turned, foreshortened, dimmed and noisy."""
    step, tilt = 2 ** random.uniform(-0.25, 1.25), random.uniform(1, 1.15)
    span = np.array([side * step * tilt, side * step / tilt])
    angle = random.uniform(-degrees, degrees)
    room = max(min(source.shape[:2]) / 2 - np.hypot(*span) / 2, 0)
    shift = random.uniform(-room, room, 2) / 2**0.5
    turned = Image.fromarray(source).rotate(angle, Image.Resampling.BICUBIC)
    middle = np.array(turned.size) / 2 + shift
    box = (*(middle - span / 2), *(middle + span / 2))
    pixels = np.asarray(turned.resize((side, side), Image.Resampling.LANCZOS, box))
    lit = 255 * random.uniform(0.55, 1) * (pixels / 255) ** random.uniform(0.8, 1.25)
    noise = random.normal(0, random.uniform(0, 4), pixels.shape)
    return np.clip(lit + noise, 0, 255).round().astype(np.uint8)


@cache
def hard_brodatz(degrees):
    """16 views of each texture, turned by up to `degrees` either way."""
    random = np.random.default_rng(degrees)
    return _joined(
        (view(image, random, degrees), label)
        for image, label in _sources("brodatz", "L")
        for _ in range(16)
    )


def indexed(images, labels, descriptor):
    chosen = lbpkit.descriptors.get(descriptor)
    vectors = lbpkit.extract(images, chosen)
    return lbpkit.Index.from_vectors(
        vectors, labels=labels, metric=chosen.metric, parts=chosen.parts
    )

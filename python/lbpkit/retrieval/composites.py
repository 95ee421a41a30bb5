"""The composite images of Kuo, Yang, Tseng and Chen: each is made of four textures."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._checks import whole_number
from .._picture import load_picture
from .._types import Array


def composite_images(
    textures: Sequence[Any],
    *,
    classes: int = 10,
    per_class: int = 10,
    side: int = 100,
    seed: int = 0,
) -> tuple[Array, Array]:
    """``(images, labels)``: grey uint8 ``(classes * per_class, side, side)``, and each one's class.

    Each class has four sources of its own, drawn from `textures` (paths, PIL images or arrays).
    Each image has a random piece of each source in its quarters, in a random order.
    """
    classes, per_class = (
        whole_number("classes", classes, 1),
        whole_number("per_class", per_class, 1),
    )
    half = whole_number("side", side, 2) // 2
    if side % 2 or len(textures) < 4 * classes:
        raise ValueError(f"side must be even, and {classes} classes need {4 * classes} textures")
    random = np.random.default_rng(seed)
    drawn = random.permutation(len(textures))[: 4 * classes].reshape(-1, 4)
    images = np.empty((classes, per_class, side, side), np.uint8)
    for members, chosen in zip(images, drawn.tolist(), strict=True):
        sources = [load_picture(textures[index]).grey_bytes() for index in chosen]
        if min(min(source.shape) for source in sources) < half:
            raise ValueError(f"each texture must be at least {half}×{half}")
        for image in members:
            for quarter, index in enumerate(random.permutation(4)):
                y, x = random.integers(np.array(sources[index].shape) - half + 1)
                top, left = quarter // 2 * half, quarter % 2 * half
                image[top : top + half, left : left + half] = sources[index][
                    y : y + half, x : x + half
                ]
    return images.reshape(-1, side, side), np.repeat(np.arange(classes), per_class)

"""Category pruning (Tajeripour, Saberi and Fekri-Ershad): skip the categories that are far away."""

from collections.abc import Iterable, Sequence

import numpy as np

from .._types import Array
from .distances import Space
from .results import Label


def numbered(labels: Iterable[Label], numbers: dict[Label, int]) -> Array:
    """Each label's number, or -1 for None. New labels are added to `numbers`."""
    return np.array(
        [-1 if label is None else numbers.setdefault(label, len(numbers)) for label in labels],
        np.int64,
    )


class Categories:
    def __init__(
        self, space: Space, labels: Sequence[Label], vectors: Iterable[tuple[slice, Array]]
    ) -> None:
        numbers: dict[Label, int] = {}
        self._space, self._of_image = space, numbered(labels, numbers)
        if not numbers:
            raise ValueError(
                "pruning needs categories: put the images in subfolders, or give labels"
            )
        sums = np.zeros((len(numbers) + 1, space.width))  # the last row takes those without a label
        for rows, block in vectors:
            for category, vector in zip(self._of_image[rows].tolist(), block, strict=True):
                sums[category] += vector
        sizes = np.bincount(self._of_image[self._of_image >= 0])
        self._means = space.embed((sums[:-1] / sizes[:, None]).astype(np.float32))

    def searched(self, queries: Array, threads: int | None) -> Array:
        """bool (queries, images), for embedded queries. Unlabelled images are always searched."""
        distances = self._space.direct(self._means, queries, threads).T.astype(np.float64)
        near = distances <= (distances.max(axis=1) + distances.min(axis=1))[:, None] / 2
        return np.pad(near, ((0, 0), (0, 1)), constant_values=True)[:, self._of_image]

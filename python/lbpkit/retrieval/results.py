"""What an index gives back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .._types import Array
from ..files import ImageError

type Label = str | int | float | None


class Hit(NamedTuple):
    """One result of a search. A vector that was given no name goes by its id."""

    id: int
    name: str
    label: Label
    distance: float


class Hits(list[Hit]):
    """The results, nearest first. `searched` is the share of the collection that was searched."""

    def __init__(self, hits: Iterable[Hit], searched: float) -> None:
        super().__init__(hits)
        self.searched = searched


@dataclass
class Changes:
    """What `Index.build` did: counts of images, and the errors of those that it could not use."""

    added: int = 0
    updated: int = 0
    removed: int = 0
    unchanged: int = 0
    failed: list[ImageError] = field(default_factory=list)


class Export(NamedTuple):
    """Vectors that another engine ranks as the index does, by `metric`: "l2", "l1" or "ip".

    Pass each query vector through `transform` first. "ip" is the inner product, highest first.
    """

    vectors: Array
    ids: Array
    names: list[str]
    metric: str
    transform: Callable[[Any], Array]

"""The descriptor protocol, and what the built-in descriptors share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, runtime_checkable

import numpy as np

from .._checks import whole_number
from .._levels import checked_range
from .._picture import Picture, load_picture
from .._regions import checked_cells
from .._types import Array, Cells, Channels, DataRange

MAX_FEATURES = 1 << 24


@runtime_checkable
class Descriptor(Protocol):
    """What `extract` needs from a descriptor of your own."""

    @property
    def name(self) -> str:
        """Stored with the vectors."""

    @property
    def version(self) -> int:
        """Raise it whenever the values change."""

    @property
    def parts(self) -> Sequence[int]:
        """The length of each histogram in the vector. Distances are summed over them."""

    @property
    def metric(self) -> str:
        """The name of the distance that suits the vectors."""

    @property
    def feature_names(self) -> Sequence[str]:
        """One name for each value."""

    def __call__(self, image: Any, /) -> Array:
        """The vector of an array, ``(H, W)`` or RGB ``(H, W, 3)``, at the image's own depth."""


@dataclass(frozen=True, kw_only=True)
class BuiltIn(ABC):
    """The options that every built-in descriptor takes.

    Parameters
    ----------
    cells : (rows, columns), optional
        Describe each cell of this grid, and join the results row by row.
    resize : int, optional
        First shrink the image, by area, until its longer side is at most this. Never enlarges.
    data_range : (low, high), optional
        Black and white in images of more than 8 bits.
    """

    name: ClassVar[str]
    version: ClassVar[int] = 1
    metric: ClassVar[str] = "hellinger"

    cells: Cells | None = None
    resize: int | None = None
    data_range: DataRange | None = None

    def __post_init__(self) -> None:
        self._check("cells", checked_cells, optional=True)
        self._check("resize", lambda side: whole_number("resize", side, 8), optional=True)
        self._check("data_range", checked_range, optional=True)
        self._check_options()
        if self._cell_count * sum(self._cell_parts()) > MAX_FEATURES:
            raise ValueError(
                f"a vector has at most {MAX_FEATURES:,} values: use fewer cells or bins"
            )

    @property
    def parts(self) -> tuple[int, ...]:
        """The length of each histogram in the vector."""
        return self._cell_parts() * self._cell_count

    @property
    def feature_names(self) -> tuple[str, ...]:
        """One name for each value."""
        names = self._cell_names()
        if self.cells is None:
            return tuple(names)
        return tuple(f"cell{y}_{x}_{name}" for y, x in np.ndindex(self.cells) for name in names)

    def __call__(
        self, image: Any, *, channels: Channels | None = None, threads: int | None = None
    ) -> Array:
        """The vector of a path, a PIL image or an array. A batch of arrays keeps its axes."""
        picture = load_picture(image, self.data_range, channels)
        batch = picture.shape[:-2]
        if batch and not self._takes_batches:
            vectors = np.empty((*batch, sum(self.parts)), np.float32)
            for index in np.ndindex(batch):
                vectors[index] = self(
                    picture._replace(pixels=picture.pixels[index]), threads=threads
                )
            return vectors
        picture = self._prepared(picture, threads)
        vectors = self._describe(picture, {"cells": self.cells}, threads)
        if self.cells is None:
            return vectors
        if np.isnan(vectors).any():
            rows, columns = picture.shape[-2:]
            raise ValueError(
                f"the image is too small for cells={self.cells}: at {rows}×{columns} pixels, some "
                "cells lie wholly in the margin that is not counted"
            )
        return vectors.reshape(*batch, sum(self.parts))

    @property
    def _cell_count(self) -> int:
        return self.cells[0] * self.cells[1] if self.cells else 1

    @property
    def _takes_batches(self) -> bool:
        return self.resize is None

    def _check(self, option: str, check: Callable[[Any], object], optional: bool = False) -> None:
        """Stores the checked value, so that equal options compare, hash and print alike."""
        value = getattr(self, option)
        if value is not None or not optional:
            object.__setattr__(self, option, check(value))

    def _prepared(self, picture: Picture, threads: int | None) -> Picture:
        if self.resize is None or max(picture.shape) <= self.resize:
            return picture
        return picture.shrunk(picture.fitted(self.resize), threads)

    @abstractmethod
    def _check_options(self) -> None: ...

    @abstractmethod
    def _cell_parts(self) -> tuple[int, ...]: ...

    @abstractmethod
    def _cell_names(self) -> list[str]: ...

    @abstractmethod
    def _describe(self, picture: Picture, regions: dict[str, Any], threads: int | None) -> Array:
        """Shape (batch axes, region axes, values)."""


@dataclass(frozen=True, kw_only=True)
class WholeImage(BuiltIn):
    """A descriptor that takes one image as a whole. Each cell is described as an image."""

    @property
    def _takes_batches(self) -> bool:
        return False

    def _check_options(self) -> None:
        pass

    def _describe(self, picture: Picture, regions: dict[str, Any], threads: int | None) -> Array:
        if self.cells is None:
            return self._describe_whole(picture, threads)
        rows, columns = (
            [slice(i * side // count, (i + 1) * side // count) for i in range(count)]
            for side, count in zip(picture.shape, self.cells, strict=True)
        )
        cells = (picture._replace(pixels=picture.pixels[y, x]) for y in rows for x in columns)
        return np.array([self._describe_whole(cell, threads) for cell in cells])

    @abstractmethod
    def _describe_whole(self, picture: Picture, threads: int | None) -> Array: ...


def keywords(picture: Picture, regions: dict[str, Any], threads: int | None) -> dict[str, Any]:
    """The arguments that every histogram function takes."""
    return dict(regions, data_range=picture.data_range, channels=picture.channels, threads=threads)


def flat_matrices(matrices: Array) -> Array:
    *leading, rows, columns = matrices.shape
    return matrices.reshape(*leading, rows * columns)

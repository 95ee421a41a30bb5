"""Cuts each image into square tiles, as texture benchmarks do."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .._describing import Describer, described
from .._picture import Picture
from .._types import Array
from ..files import ImageError
from .entries import given_entries, subfolder_of
from .results import Changes, Label
from .store import Store
from .syncing import folder_state


def tile_of(picture: Picture, side: int, row: int, column: int) -> Picture:
    rows, columns = (slice(index * side, (index + 1) * side) for index in (row, column))
    return picture._replace(pixels=picture.pixels[rows, columns])


def tile_name(name: str, row: int, column: int) -> str:
    return f"{name}#{row},{column}"


def parse_tile_name(tile: str) -> tuple[str, int, int]:
    name, _, place = tile.rpartition("#")
    row, column = place.split(",")
    return name, int(row), int(column)


@dataclass(frozen=True)
class TileDescriber(Describer):
    side: int = 0

    def vector(self, source: Any) -> Array:
        """Shape (rows, columns, values). What is left over at the bottom and right is dropped."""
        picture = self.load(source)
        rows, columns = (length // self.side for length in picture.shape)
        if not rows * columns:
            raise ValueError(f"it is smaller than one tile of {self.side}×{self.side}")
        tiles = (tile_of(picture, self.side, *place) for place in np.ndindex(rows, columns))
        return np.array([Describer.vector(self, tile) for tile in tiles]).reshape(rows, columns, -1)


def add_tiles(
    store: Store,
    folder: Path,
    paths: dict[str, str],
    describer: TileDescriber,
    labels: Mapping[str, Label],
    progress: bool,
    threads: int | None,
) -> Changes:
    changes = Changes()
    with (
        described(list(paths.values()), describer, threads, progress=progress) as outcomes,
        store.transaction(write=True),
    ):
        store.state.update(folder=folder_state(folder, None), tiles=describer.side)
        for name, outcome in zip(paths, outcomes, strict=True):
            if isinstance(outcome, ImageError):
                changes.failed.append(outcome)
                continue
            label = labels.get(name, subfolder_of(name) or name)
            names = [tile_name(name, *place) for place in np.ndindex(outcome.shape[:2])]
            vectors = store.space.checked(outcome.reshape(len(names), -1), "vectors")
            store.add(vectors, given_entries(len(names), names, [label] * len(names)))
            changes.added += len(names)
    return changes

"""The index: a collection's vectors, with the descriptor that made them."""

import json
import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Literal

import numpy as np

from .. import descriptors
from .._checks import flag, one_of, whole_number
from .._describing import Describer
from .._picture import MAX_PIXELS, Picture
from .._types import Array, Channels, DataRange
from ..descriptors import Descriptor
from ..extraction import extract, image_sources
from ..files.folders import require_images
from ..files.writing import holds_data
from . import syncing, tiles
from .database import FORMAT_VERSION
from .distances import Space, as_table
from .entries import (
    Entry,
    Labels,
    entry_of_source,
    given_entries,
    given_labels,
    named_images,
)
from .exporting import exported
from .queries import as_vector
from .results import Changes, Export, Hit, Hits, Label
from .searching import Snapshot
from .store import Store

DEFAULT_DESCRIPTOR = "texture"
MAX_RESULTS = 1 << 28  # queries times k


class Index:
    """Finds the images nearest to a query, exactly. It lives in memory, or in one SQLite file.

    Make one with `build`, `open`, `from_tiles` or `from_vectors`. It may be used from many threads,
    and sees what other processes commit to its file. `changes` tells what `build` did.
    """

    def __init__(self, store: Store, descriptor: Descriptor | None = None) -> None:
        if not isinstance(store, Store):
            raise TypeError("use Index.open(path) for an index file, or Index.build(folder)")
        self.changes = Changes()
        self._store, self._descriptor = store, descriptor
        self._snapshot: Snapshot | None = None

    @classmethod
    def build(
        cls,
        folder: str | os.PathLike[str],
        path: str | os.PathLike[str] | None = None,
        *,
        descriptor: str | Descriptor | None = None,
        labels: Labels = None,
        allow_delete: bool = False,
        errors: Literal["raise", "skip"] = "raise",
        progress: bool = False,
        executor: Executor | None = None,
        max_pixels: int = MAX_PIXELS,
        threads: int | None = None,
    ) -> Index:
        """Indexes the images in `folder`, into the file `path` or else in memory.

        If the file exists, only new and changed images are read, and deleted ones are dropped. Work
        is committed every second, so an interrupted build goes on where it stopped.

        Parameters
        ----------
        descriptor : str or descriptor, optional
            The default is the existing index's, or else "texture". Options go in the descriptor:
            ``lbpkit.descriptors.get("texture", data_range=(0, 4095))`` reads 12-bit files.
        labels : mapping from name to label, or the path of a CSV file, optional
            An image's name is its path within `folder`. Its label is otherwise its top subfolder.
        allow_delete : bool
            Without it, a run that would drop more than a tenth of the index changes nothing.
        errors : "raise" or "skip"
            Every other image is indexed either way. Then the first `ImageError` is raised, or the
            errors are left in ``index.changes.failed`` with a warning.
        progress, executor, max_pixels, threads
            As for `lbpkit.extract`.
        """
        one_of("errors", errors, ("raise", "skip"))
        paths = named_images(folder)
        given = given_labels(labels, list(paths))
        if path is not None and _can_go_on(Path(path), descriptor):
            index = cls.open(path, descriptor=descriptor)
        else:
            require_images(paths, folder)
            index = cls._empty(path, descriptor)
        index.changes = syncing.sync(
            index._store, Path(folder), paths, Describer(index.descriptor, max_pixels=max_pixels),
            labels=given, allow_delete=allow_delete, progress=progress, executor=executor,
            threads=threads,
        )  # fmt: skip
        return index._reported(errors)

    @classmethod
    def open(
        cls, path: str | os.PathLike[str], *, descriptor: str | Descriptor | None = None
    ) -> Index:
        """Opens an index file. Pass `descriptor` if it was built with one of your own."""
        store = Store.open(Path(path))
        if descriptor is None:
            return cls(store)
        wanted = descriptors.get(descriptor)
        if not _is_made_by(store, wanted):
            store.close()
            raise ValueError(
                f"{path} holds {descriptors.title(store.state['descriptor'])}, not "
                f"{descriptors.title(descriptors.to_json(wanted))}. To change the descriptor or "
                "its options, rebuild the index under a new file name"
            )
        return cls(store, wanted)

    @classmethod
    def from_tiles(
        cls,
        folder: str | os.PathLike[str],
        side: int,
        *,
        descriptor: str | Descriptor | None = None,
        labels: Labels = None,
        errors: Literal["raise", "skip"] = "raise",
        progress: bool = False,
        max_pixels: int = MAX_PIXELS,
        threads: int | None = None,
    ) -> Index:
        """An index in memory of each image's square tiles, named "file#row,column".

        A tile's label is its file's, or else the file's name. The options are those of `build`.
        """
        one_of("errors", errors, ("raise", "skip"))
        paths = named_images(folder)
        require_images(paths, folder)
        given, index = given_labels(labels, list(paths)), cls._empty(None, descriptor)
        describer = tiles.TileDescriber(
            index.descriptor, max_pixels=max_pixels, side=whole_number("the tiles' side", side, 1)
        )
        index.changes = tiles.add_tiles(
            index._store, Path(folder), paths, describer, given, progress, threads
        )
        return index._reported(errors)

    @classmethod
    def from_vectors(
        cls,
        vectors: Any,
        *,
        names: Iterable[str] | None = None,
        labels: Iterable[Label] | None = None,
        metric: str = "hellinger",
        parts: Sequence[int] | None = None,
    ) -> Index:
        """An index in memory of vectors of your own, with ids 0 to n - 1.

        `metric` and `parts` are as for `lbpkit.pairwise_distances`.
        """
        index = cls(
            Store.create(None, Space(metric, parts, as_table(vectors, "vectors").shape[1]), None)
        )
        index.add_vectors(vectors, names=names, labels=labels)
        return index

    @property
    def descriptor(self) -> Descriptor:
        """What describes the images and the queries."""
        if self._descriptor is None:
            if self._store.state["descriptor"] is None:
                raise ValueError(
                    "this index holds vectors and has no descriptor: pass vectors, not images"
                )
            self._descriptor = descriptors.from_json(self._store.state["descriptor"])
        return self._descriptor

    def __len__(self) -> int:
        with self._store.transaction():
            return int(self._store.state["count"])

    def search(
        self,
        query: Any,
        *,
        k: int = 10,
        prune: bool = False,
        rerank: bool = False,
        data_range: DataRange | None = None,
        channels: Channels | None = None,
        threads: int | None = None,
    ) -> Hits:
        """The `k` images nearest to a path, a PIL image, an array or a vector. Ties rank by name.

        Each hit has `id`, `name`, `label` and `distance`. `prune` skips the categories whose mean
        is far from the query; the result's `searched` is the share left. `rerank` orders the
        neighbours by whitening and diffusion, which finds more of a class. Its distances differ.
        """
        vector = as_vector(query, self._store.space, self._store.state["descriptor"] is not None)
        if vector is None:
            vector = Describer(self.descriptor, data_range, channels, threads=threads).vector(query)
        with self._current() as snapshot:
            most = min(whole_number("k", k, 1), max(len(snapshot.ids), 1))
            vector = snapshot.space.checked(vector, "the query")
            found = snapshot.nearest(
                vector, most, flag("prune", prune), flag("rerank", rerank), threads
            )
            distances, ids, searched = (values[0].tolist() for values in found)
            entries = self._store.entries([number for number in ids if number >= 0])
        pairs = zip(ids[: len(entries)], distances, strict=False)
        return Hits(
            (
                Hit(number, entries[number].title(number), entries[number].label, distance)
                for number, distance in pairs
            ),
            searched,
        )

    def search_vectors(
        self,
        queries: Any,
        *,
        k: int = 10,
        prune: bool = False,
        rerank: bool = False,
        threads: int | None = None,
    ) -> tuple[Array, Array]:
        """``(distances, ids)``, each ``(len(queries), k)``, filled out with infinity and -1."""
        with self._current() as snapshot:
            vectors = snapshot.space.checked(queries, "queries")
            whole_number("k", k, 1, MAX_RESULTS // max(len(vectors), 1))
            return snapshot.nearest(
                vectors, int(k), flag("prune", prune), flag("rerank", rerank), threads
            )[:2]

    def add(
        self,
        images: Any,
        *,
        names: Iterable[str] | None = None,
        labels: Iterable[Label] | None = None,
        **options: Any,
    ) -> Array:
        """Adds images, or vectors if the index has no descriptor, and returns their new ids.

        An image replaces any of the same name. A file is named by its path, within the index's
        folder if it is there, and then labelled as `build` would. `options` go to `lbpkit.extract`.
        """
        if self._store.state["descriptor"] is None:
            return self.add_vectors(images, names=names, labels=labels)
        sources = images if isinstance(images, np.ndarray) else list(image_sources(images))
        vectors = extract(sources, self.descriptor, **options)
        if names is None and isinstance(sources, list):
            folder = self.folder
            found = [entry_of_source(source, folder) for source in sources]
            labels = [entry.label for entry in found] if labels is None else labels
            return self._add(vectors, given_entries(len(found), [e.name for e in found], labels))
        return self.add_vectors(vectors, names=names, labels=labels)

    def add_vectors(
        self,
        vectors: Any,
        *,
        names: Iterable[str] | None = None,
        labels: Iterable[Label] | None = None,
    ) -> Array:
        """Like `add`, for vectors that are already computed."""
        return self._add(vectors, given_entries(len(as_table(vectors, "vectors")), names, labels))

    def remove(self, images: str | int | Iterable[str | int]) -> None:
        """Removes images by id, or by name as in `entries`. If one is missing, none is removed."""
        keys = [images] if isinstance(images, (str, int, np.integer)) else list(images)
        with self._store.transaction(write=True):
            ids: set[int] = set()
            for key in keys:
                found = (
                    self._store.ids_of([key])
                    if isinstance(key, str)
                    else self._store.present([whole_number("an id", key, -(2**63), 2**63 - 1)])
                )
                if not found:
                    raise KeyError(f"{key!r} is not in the index")
                ids.update(found)
            self._store.remove(sorted(ids))

    def entries(self) -> list[tuple[int, str, Label]]:
        """Each image's (id, name, label), by ascending id."""
        with self._store.transaction():
            return [
                (number, entry.title(number), entry.label)
                for number, entry in sorted(self._store.entries().items())
            ]

    def vectors(self) -> Array:
        """Every vector as the descriptor gave it, by ascending id."""
        with self._current() as snapshot:
            return snapshot.gathered(embedded=False)

    def export(self) -> Export:
        """The vectors in a form that faiss or a vector database ranks the same way."""
        with self._current() as snapshot:
            vectors, metric, transform = exported(snapshot.space, snapshot.gathered(embedded=True))
            names = [entry.title(number) for number, entry in sorted(self._store.entries().items())]
            return Export(vectors, snapshot.ids.copy(), names, metric, transform)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a copy to a file. Only an index is overwritten."""
        if holds_data(path):
            Store.open(Path(path)).close()
        if Path(path).resolve() != self._store.path:
            self._store.copy_to(
                Path(path), folder=self.folder and syncing.folder_state(self.folder, Path(path))
            )

    @property
    def folder(self) -> Path | None:
        """The folder that names are relative to, if there is one."""
        beside = self._store.path.parent if self._store.path else Path()
        places = [
            Path(os.path.normpath(beside / place)) for place in self._store.state["folder"] or ()
        ]
        return next((place for place in places if place.is_dir()), places[0] if places else None)

    def picture(self, name: str) -> Picture:
        """Reads the image or tile of that name again, to show it."""
        side = self._store.state["tiles"]
        file, row, column = tiles.parse_tile_name(name) if side else (name, 0, 0)
        picture = Describer(self.descriptor).load((self.folder or Path()) / file)
        return tiles.tile_of(picture, side, row, column) if side else picture

    def summary(self) -> dict[str, str]:
        """What `lbpkit info` shows."""
        return {
            "images": f"{len(self):,}",
            "descriptor": descriptors.title(self._store.state["descriptor"]),
            "values": f"{self._store.space.width:,}",
            "distance": self._store.space.metric,
            "folder": str(self.folder or "none"),
            "format": str(FORMAT_VERSION),
        }

    def close(self) -> None:
        """Frees the file and the memory. Every change is already saved."""
        self._snapshot = None
        self._store.close()

    def __enter__(self) -> Index:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @classmethod
    def _empty(
        cls, path: str | os.PathLike[str] | None, descriptor: str | Descriptor | None
    ) -> Index:
        chosen = descriptors.get(DEFAULT_DESCRIPTOR if descriptor is None else descriptor)
        space = Space(chosen.metric, chosen.parts, sum(chosen.parts))
        return cls(
            Store.create(None if path is None else Path(path), space, descriptors.to_json(chosen)),
            chosen,
        )

    @contextmanager
    def _current(self) -> Iterator[Snapshot]:
        with self._store.transaction():
            if (
                self._snapshot is None
                or self._snapshot.generation != self._store.state["generation"]
            ):
                self._snapshot = None  # frees the old one first
                self._snapshot = Snapshot(self._store)
            yield self._snapshot

    def _add(self, vectors: Any, entries: list[Entry]) -> Array:
        table = self._store.space.checked(vectors, "vectors")
        with self._store.transaction(write=True):
            return self._store.add(table, entries)

    def _reported(self, errors: str) -> Index:
        if self.changes.failed and errors == "raise":
            self.close()
            raise self.changes.failed[0]
        for failure in self.changes.failed:
            warnings.warn(f"skipped {failure}", stacklevel=3)
        return self


def _is_made_by(store: Store, descriptor: Descriptor) -> bool:
    stored = store.state["descriptor"]
    return stored is not None and json.loads(descriptors.to_json(descriptor)) == json.loads(stored)


def _can_go_on(path: Path, descriptor: str | Descriptor | None) -> bool:
    """An index that never held an image, perhaps for want of an option, gives way to another."""
    if not holds_data(path):
        return False
    with closing(Store.open(path)) as store:
        is_used = store.state["next_id"] > 0
        return is_used or descriptor is None or _is_made_by(store, descriptors.get(descriptor))

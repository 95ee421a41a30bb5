"""Brings an index into step with its folder."""

import os
import stat
import time
from collections.abc import Mapping
from concurrent.futures import Executor
from pathlib import Path

import numpy as np

from .._describing import Describer, described
from .._types import Array
from ..files import ImageError
from .entries import Entry, subfolder_of
from .results import Changes, Label
from .store import Store

_COMMIT_SECONDS = 1
_MAX_WAITING_VALUES = 1 << 19


def folder_state(folder: Path, index: Path | None) -> list[str]:
    """Where to look for the folder: first from the index, so that the two can move together."""
    places = [str(folder.resolve())]
    if index is not None and index.resolve().anchor == folder.resolve().anchor:
        places.insert(0, os.path.relpath(folder.resolve(), index.resolve().parent))
    return places


def sync(
    store: Store,
    folder: Path,
    paths: dict[str, str],
    describer: Describer,
    *,
    labels: Mapping[str, Label],
    allow_delete: bool,
    progress: bool,
    executor: Executor | None,
    threads: int | None,
) -> Changes:
    with store.transaction():
        known = {
            entry.name: (number, entry)
            for number, entry in store.entries().items()
            if entry.name is not None
        }
        count = store.state["count"]
        folder_moved = store.state["folder"] != folder_state(folder, store.path)
    stamps = {name: _stamp(path) for name, path in paths.items()}
    unlisted = tuple(
        f"{name}/" for name, path in paths.items() if stamps[name] is None and os.path.isdir(path)
    )
    gone = [
        name
        for name, (_, entry) in known.items()
        if entry.stamp and name not in paths and not name.startswith(unlisted)
    ]
    if 10 * len(gone) > count and not allow_delete:
        raise ValueError(
            f"{len(gone):,} of the index's {count:,} images are not in {folder}, so nothing was "
            "changed. If they are really gone, pass --allow-delete (allow_delete=True)"
        )

    def entry_for(name: str) -> Entry:
        label = known[name][1].label if name in known else subfolder_of(name)
        return Entry(name, labels.get(name, label), stamps[name])

    waiting = [
        name
        for name in paths
        if name not in known or not stamps[name] or known[name][1].stamp != stamps[name]
    ]
    same = paths.keys() - set(waiting)
    relabelled = [name for name in same if entry_for(name) != known[name][1]]
    changes = Changes(removed=len(gone), unchanged=len(same))
    if gone or relabelled or folder_moved:
        with store.transaction(write=True):
            store.remove(store.ids_of(gone))
            entries = store.entries(store.ids_of(relabelled))
            store.put_entries(
                (number, entry_for(str(entry.name))) for number, entry in entries.items()
            )
            store.state["folder"] = folder_state(folder, store.path)

    done: dict[str, Array] = {}

    def commit() -> None:
        names, vectors = list(done), np.array(list(done.values()))
        done.clear()
        if names:
            with store.transaction(write=True):
                store.add(
                    store.space.checked(vectors, "the descriptor's vectors"),
                    [entry_for(name) for name in names],
                )
        updated = sum(name in known for name in names)
        changes.updated += updated
        changes.added += len(names) - updated

    committed = time.monotonic()
    sources = [paths[name] for name in waiting]
    shown = progress and bool(waiting)
    with described(
        sources, describer, threads, executor, progress=shown, title="Indexing"
    ) as outcomes:
        try:
            for name, outcome in zip(waiting, outcomes, strict=True):
                if isinstance(outcome, ImageError):
                    changes.failed.append(outcome)
                else:
                    done[name] = outcome
                if (
                    time.monotonic() - committed > _COMMIT_SECONDS
                    or len(done) * store.space.width > _MAX_WAITING_VALUES
                ):
                    commit()
                    committed = time.monotonic()
        finally:
            commit()  # also on Ctrl-C
    return changes


def _stamp(path: str) -> list[int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return None if stat.S_ISDIR(status.st_mode) else [status.st_size, status.st_mtime_ns]

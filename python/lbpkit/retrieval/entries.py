"""What an index knows of an image besides its vector: its name and its label."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..files import find_images
from ..files.labels import read_labels
from .results import Label

type Labels = Mapping[str, Label] | str | os.PathLike[str] | None


class Entry(NamedTuple):
    name: str | None
    label: Label = None
    stamp: list[int] | None = None  # the size and time of the file, if it came from the folder

    def title(self, number: int) -> str:
        """A vector that has no name goes by its id."""
        return str(number) if self.name is None else self.name


def given_entries(
    count: int, names: Iterable[Any] | None, labels: Iterable[Label] | None
) -> list[Entry]:
    entries = [
        Entry(name if name is None else str(name), plain_label(label))
        for name, label in zip(
            _column("names", names, count), _column("labels", labels, count), strict=True
        )
    ]
    named = [entry.name for entry in entries if entry.name is not None]
    if len(set(named)) < len(named):
        raise ValueError("names must differ from one another")
    return entries


def entry_of_source(source: Any, folder: Path | None) -> Entry:
    """A file is named by its path, within the index's folder if it is there."""
    if not isinstance(source, (str, os.PathLike)):
        return Entry(None)
    path = Path(source).parent.resolve() / Path(source).name
    if folder is None or not path.is_relative_to(folder):
        return Entry(str(path))
    name = path.relative_to(folder).as_posix()
    return Entry(name, subfolder_of(name))


def named_images(folder: str | os.PathLike[str]) -> dict[str, str]:
    """Each image's path, by its name: the path within the folder, with forward slashes."""
    if not isinstance(folder, (str, os.PathLike)):
        raise TypeError("an index is built from the path of one folder; Index.add takes lists")
    skipped = len(os.path.join(folder, ""))
    return {path[skipped:].replace(os.sep, "/"): path for path in find_images(folder)}


def subfolder_of(name: str) -> str | None:
    return name.partition("/")[0] if "/" in name else None


def given_labels(labels: Labels, names: list[str]) -> Mapping[str, Label]:
    if labels is None or isinstance(labels, Mapping):
        return {name: plain_label(label) for name, label in (labels or {}).items()}
    if not isinstance(labels, (str, os.PathLike)):
        raise TypeError("labels must be a mapping from name to label, or the path of a CSV file")
    return read_labels(labels, names)


def plain_label(label: object) -> Label:
    value = label.item() if isinstance(label, np.generic) else label
    if value is not None and not isinstance(value, (str, int, float)):
        raise TypeError(f"a label must be text, a number or None, not {label!r}")
    return None if value != value else value


def _column(title: str, given: Iterable[Any] | None, count: int) -> list[Any]:
    if given is None:
        return [None] * count
    values = [given] if isinstance(given, (str, int)) else list(given)
    if len(values) != count:
        raise ValueError(f"there are {count} vectors, but {len(values)} {title}")
    return values

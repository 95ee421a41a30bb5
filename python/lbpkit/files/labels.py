"""Reads a CSV of names and labels, as spreadsheets save it."""

import csv
import io
import json
import os
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

_LABEL_HEADINGS = ("label", "labels", "class", "category")

Row = tuple[int, list[str]]  # with its line number


def read_labels(path: str | os.PathLike[str], names: Sequence[str]) -> dict[str, str | None]:
    """The label of each of `names`, which must all be in the file. An empty label is None.

    The separator and the column of names are those that name the most images. Other rows, such as
    a title, a header or images that are elsewhere, are passed over.
    """
    try:
        data = Path(path).read_bytes()
        text = data.decode(json.detect_encoding(data))  # UTF-8 or UTF-16, with or without a mark
    except UnicodeDecodeError:
        raise ValueError(f'{path} is not UTF-8 text: save it as "CSV UTF-8"') from None
    finder = _NameFinder(names)
    try:
        tables = [_rows(text, separator) for separator in ",;\t|"]
    except csv.Error as error:
        raise ValueError(f"{path} is not a table of names and labels: {error}") from None
    counts = Counter(
        (which, column) for which, rows in enumerate(tables) for _, cells in rows if len(cells) > 1
        for column, cell in enumerate(cells) if finder.find(cell)
    )  # fmt: skip
    if not counts:
        example = f"{names[0] if names else 'a.png'},oak"
        raise ValueError(f"{path} has no row with an image's name and a label, such as: {example}")
    which, name_column = counts.most_common(1)[0][0]
    rows = [(line, cells, finder.find(_cell(cells, name_column))) for line, cells in tables[which]]
    first = next(position for position, row in enumerate(rows) if row[2])
    column = _label_column(
        path,
        rows[first - 1][1] if first else [],
        [cells for _, cells, name in rows if name],
        name_column,
    )

    labels: dict[str, str | None] = {}
    for line, cells, name in rows:
        label = " ".join(unicodedata.normalize("NFC", _cell(cells, column)).split()) or None
        if name and labels.setdefault(name, label) != label:
            raise ValueError(
                f"{path}, line {line}: {name} is labelled both {labels[name]!r} and {label!r}"
            )
    missing = [name for name in names if name not in labels]
    if missing:
        raise ValueError(
            f"{path} has no row for {missing[0]} ({len(missing)} in all); give each image's path "
            "within the folder, with an empty label if it has none"
        )
    return labels


def _rows(text: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    rows = ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)
    return [row for row in rows if any(row[1])]


def _cell(cells: list[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def _label_column(path: object, header: list[str], rows: list[list[str]], name_column: int) -> int:
    filled = {column for cells in rows for column, cell in enumerate(cells) if cell} - {name_column}
    headed = {column for column in filled if _cell(header, column).lower() in _LABEL_HEADINGS}
    if len(headed or filled) != 1:
        raise ValueError(f'{path}: it is not clear which column holds the labels; head one "label"')
    return (headed or filled).pop()


class _NameFinder:
    """Knows an image by its path, a longer path that ends in it, or a file name of its own."""

    def __init__(self, names: Sequence[str]) -> None:
        self._by_path = {_normal(name): name for name in names}
        counts = Counter(path.rpartition("/")[2] for path in self._by_path)
        self._by_file = {
            file: name
            for path, name in self._by_path.items()
            if counts[file := path.rpartition("/")[2]] == 1
        }

    def find(self, cell: str) -> str | None:
        path = _normal(cell)
        pieces = path.split("/")
        endings = ("/".join(pieces[start:]) for start in range(len(pieces)))
        found = next((self._by_path[ending] for ending in endings if ending in self._by_path), None)
        return (
            found
            or self._by_file.get(path)
            or (self.find(cell[1:]) if cell[:1] == "'" != cell[1:2] else None)
        )


def _normal(name: str) -> str:
    return unicodedata.normalize("NFC", name.replace("\\", "/"))

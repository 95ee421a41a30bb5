"""Writes named vectors to .npz or .csv as they come, so that none has to stay in memory."""

import csv
import io
import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np

from .._types import Array
from .writing import replacing, spreadsheet_text

Rows = Iterable[tuple[str, Array]]


def write_features(path: Path, rows: Rows, columns: Sequence[str], descriptor_json: str) -> None:
    suffix = path.suffix.lower()
    if suffix not in (".npz", ".csv"):
        raise ValueError(f"the output must end in .npz or .csv, not be {path}")
    with replacing(path) as file:
        if suffix == ".csv":
            _write_csv(file, rows, columns)
        else:
            _write_npz(file, rows, columns, descriptor_json, path.resolve().parent)


def _write_csv(file: BinaryIO, rows: Rows, columns: Sequence[str]) -> None:
    text = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="", write_through=True)
    csv.writer(text).writerow(["name", *map(spreadsheet_text, columns)])
    names = csv.writer(text, lineterminator="", quoting=csv.QUOTE_ALL)
    numbers = ",%.9g" * len(columns) + "\r\n"  # nine digits give back the same float32
    for name, vector in rows:
        names.writerow([spreadsheet_text(name)])
        text.write(numbers % tuple(vector.tolist()))
    text.detach()


def _write_npz(
    file: BinaryIO, rows: Rows, columns: Sequence[str], descriptor_json: str, folder: Path
) -> None:
    names = []
    # An array's header gives its length, which is known only once every image has been tried.
    with tempfile.TemporaryFile(dir=folder) as values, zipfile.ZipFile(file, "w") as archive:
        for name, vector in rows:
            names.append(name)
            values.write(vector.astype("<f4", copy=False).tobytes())
        values.seek(0)
        with archive.open("features.npy", "w", force_zip64=True) as member:
            header = {"descr": "<f4", "fortran_order": False, "shape": (len(names), len(columns))}
            np.lib.format.write_array_header_1_0(member, header)
            shutil.copyfileobj(values, member, 1 << 20)
        texts = {"names": names, "feature_names": columns, "descriptor": descriptor_json}
        for key, text in texts.items():
            with archive.open(f"{key}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, np.array(text, dtype=str))

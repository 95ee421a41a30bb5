"""Opens an SQLite file safely, and says in plain words what is wrong with one."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"LBPK", "big")

_LOCK_WAIT_SECONDS = 60


class IndexFileError(ValueError):
    """The file is not an index, is damaged, or is of a newer format. It has not been changed."""


def connect(target: str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        target,
        _LOCK_WAIT_SECONDS,
        isolation_level=None,
        check_same_thread=False,
        uri=target.startswith("file:"),
    )
    connection.execute("PRAGMA trusted_schema = OFF")
    return connection


def require_index(path: Path) -> None:
    """Reads the header itself, so that SQLite never touches another program's file."""
    if path.exists() and not path.is_file():
        raise IndexFileError(f"{path} is not an index file; make one with `lbpkit index`")
    with path.open("rb") as file:
        header = file.read(72)
    if (
        not header.startswith(b"SQLite format 3\0")
        or int.from_bytes(header[68:], "big") != APPLICATION_ID
    ):
        raise IndexFileError(
            f"{path} is not an lbpkit index; make one with `lbpkit index`, under another name"
        )
    version = int.from_bytes(header[60:64], "big")
    if version != FORMAT_VERSION:
        raise IndexFileError(
            f"{path} has index format {version}, and this lbpkit reads format {FORMAT_VERSION}: "
            "use a newer lbpkit"
        )


@contextmanager
def translated(path: Path | None) -> Iterator[None]:
    name = os.fspath(path or "the index")
    try:
        yield
    except sqlite3.ProgrammingError as error:
        raise ValueError(f"{name} is closed") from error
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if any(
            word in str(error) for word in ("locked", "full", "I/O", "readonly", "unable to open")
        ):
            raise OSError(f"{name}: {error}; what was committed before is kept") from None
        raise IndexFileError(
            f"{name} is damaged ({error}): restore it, or build a new index"
        ) from None


def verify(intact: Any) -> None:
    if not intact:
        raise sqlite3.DatabaseError("its contents fail their check")

"""Opens an SQLite file safely, and says in plain words what is wrong with one."""

import os
import sqlite3
import stat
from collections.abc import Iterator
from contextlib import closing, contextmanager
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
        timeout=_LOCK_WAIT_SECONDS,
        isolation_level=None,
        check_same_thread=False,
        uri=target.startswith("file:"),
    )
    connection.execute("PRAGMA trusted_schema = OFF")
    return connection


def connect_to_index(path: Path) -> sqlite3.Connection:
    """Looks at the header first, so that another program's file is never locked or changed."""
    if not stat.S_ISREG(path.stat().st_mode):
        raise IndexFileError(f"{path} is not an index file; make one with `lbpkit index`")
    uri = path.resolve().as_uri()
    with translated(path):
        application, version = _header(uri)
        if application != APPLICATION_ID:
            raise IndexFileError(
                f"{path} is not an lbpkit index; make one with `lbpkit index`, under another name"
            )
        if version != FORMAT_VERSION:
            raise IndexFileError(
                f"{path} has index format {version}, and this lbpkit reads format "
                f"{FORMAT_VERSION}: use a newer lbpkit"
            )
        return connect(f"{uri}?mode=rw")


def _header(uri: str) -> tuple[int, int]:
    """Only SQLite may open the file: closing any other handle drops this process's locks on it."""
    with closing(connect(f"{uri}?mode=ro&immutable=1")) as database:
        database.execute("PRAGMA writable_schema = ON")  # or half a commit would pass for damage
        try:
            (application,) = database.execute("PRAGMA application_id").fetchone()
        except sqlite3.DatabaseError as error:
            if "not a database" not in str(error):
                raise
            return 0, 0
        return application, database.execute("PRAGMA user_version").fetchone()[0]


def discard_journal(path: Path) -> None:
    """For a file that is being replaced: SQLite would roll an old journal back into the new one."""
    Path(f"{path.resolve()}-journal").unlink(missing_ok=True)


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

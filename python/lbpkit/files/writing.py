"""Writes output so that nothing is lost, and so that users' text stays text."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` only once the block has ended without error."""
    target = Path(path).resolve()
    if target.is_dir():
        raise ValueError(f"cannot write {path}: it is a folder")
    draft = target.with_name(f".lbpkit-{secrets.token_hex(6)}.part")
    try:
        file = draft.open("xb")
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(target.parent)) from None
    try:
        with file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def printable(text: str) -> str:
    """With control characters, and bytes that are not UTF-8, spelled out as escapes."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def spreadsheet_text(text: str) -> str:
    """With an apostrophe in front if a spreadsheet would otherwise run it as a formula."""
    return (
        f"'{text}"
        if text.startswith(("\t", "\r")) or text.lstrip().startswith(tuple("=+-@"))
        else text
    )


def holds_data(path: str | os.PathLike[str]) -> bool:
    """An empty file, such as a new temporary one, counts as none."""
    return os.path.exists(path) and os.path.getsize(path) > 0

"""What the commands that read many files share."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import typer

from .._extras import needs_extra
from .terminal import complain, counted

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from ..retrieval import Index

SOME_FAILED = 1


def shows_progress(quiet: bool) -> bool:
    return not quiet and sys.stderr.isatty()


def exit_if_any_failed(failures: int) -> None:
    if failures:
        complain(f"{counted(failures, 'file')} could not be used.")
        raise typer.Exit(SOME_FAILED)


def built(make: Callable[..., Index], *arguments: Any, **options: Any) -> Index:
    """An index without the images that could not be used, which are named."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "skipped ")
        index = make(*arguments, errors="skip", **options)
    for failure in index.changes.failed:
        complain(f"skipped {failure}")
    return index


@contextmanager
def cluster(address: str | None) -> Iterator[Executor | None]:
    if address is None:
        yield None
        return
    with needs_extra("dask"):
        from distributed import Client
    connect: Any = Client
    with connect(address, timeout=10) as client:
        yield client.get_executor(pure=False)

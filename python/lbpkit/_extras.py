"""Optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turns a failed import into an error that says what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ImportError(
            f'this needs {error.name}: in a clone of lbpkit, run pip install ".[{extra}]"'
        ) from None

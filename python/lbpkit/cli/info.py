"""`lbpkit info`."""

from pathlib import Path
from typing import Annotated

import typer

from .._runtime import show_config
from .terminal import say, say_table


def info(
    index: Annotated[Path | None, typer.Argument(metavar="[INDEX]", help="An index file.")] = None,
) -> None:
    """Describe an index, or else the version, instruction sets, threads and descriptors."""
    if index is None:
        return _describe_installation()
    from ..retrieval import Index

    with Index.open(index) as opened:
        say_table(list(opened.summary().items()), text_columns=(0, 1))
    return None


def _describe_installation() -> None:
    from ..descriptors import BY_NAME
    from ..descriptors.registry import options_of

    show_config()
    say()
    rows = [("descriptor", "values", "distance", "options")]
    for name, kind in BY_NAME.items():
        options = " ".join(
            f"{option}={str(value).replace(' ', '')}"
            for option, value in options_of(kind()).items()
        )
        rows.append((name, str(sum(kind().parts)), kind.metric, options))
    say_table(rows, text_columns=(0, 2, 3))

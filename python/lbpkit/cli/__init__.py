"""The `lbpkit` command."""

import os
import signal
import sys
from typing import Annotated

import typer

from .._runtime import __version__
from .demo import demo
from .evaluate import evaluate
from .extract import extract
from .index import index
from .info import info
from .search import search
from .show import show
from .terminal import complain, say

USAGE_ERROR = 2

app = typer.Typer(
    help="Fast, exact texture features for images, and search by them.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (demo, extract, index, search, evaluate, show, info):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        say(f"lbpkit {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # cleans up drafts
    try:
        app(prog_name="lbpkit")
    except OSError as error:
        place = (
            f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, (str, bytes)) else ""
        )
        complain(f"error: {place}{error.strerror or error}")
    except MemoryError:
        complain("error: out of memory; try fewer --threads, or --resize")
    except (ValueError, TypeError, ImportError) as error:
        complain(f"error: {error}")
    sys.exit(USAGE_ERROR)

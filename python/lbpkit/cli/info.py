"""`lbpkit info`."""

from __future__ import annotations

from .._runtime import show_config
from .terminal import say, say_table


def info() -> None:
    """Show the version, instruction sets, threads, and the descriptors with their options."""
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

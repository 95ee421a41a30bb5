"""Output in which users' text cannot control the terminal."""

import re
import sys
from collections.abc import Sequence
from typing import TextIO

from ..files.writing import printable

_RANGE_ADVICE = re.compile(r"data_range=\(low, high\)( to the function or the descriptor)?")


def say(line: str = "") -> None:
    _write(line, sys.stdout)


def complain(line: str) -> None:
    _write(_RANGE_ADVICE.sub("--data-range LOW HIGH", line), sys.stderr)


def say_table(rows: Sequence[Sequence[str]], text_columns: Sequence[int] = (0,)) -> None:
    """Columns of text are aligned left, and the others right."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (
            cell.ljust(width) if index in text_columns else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        say("  ".join(padded).rstrip())


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _write(line: str, stream: TextIO) -> None:
    encoding = stream.encoding or "utf-8"
    print(printable(line).encode(encoding, "backslashreplace").decode(encoding), file=stream)

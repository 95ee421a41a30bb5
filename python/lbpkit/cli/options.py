"""The options that several commands share."""

from __future__ import annotations

import ast
import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

if TYPE_CHECKING:
    from ..descriptors import Descriptor

NAMES = "co-rlbp, co-lbp, rlbp, lbp, color-lbp-var, htd, texture, texture-ri or photo"

Threads = Annotated[
    int | None, Option(min=1, metavar="N", help="The most threads to use. [default: all CPUs]")
]
MaxPixels = Annotated[int, Option(min=1, metavar="N", help="Refuse files with more pixels.")]
Prune = Annotated[bool, Option("--prune", help="Skip the categories that are far from the query.")]
Rerank = Annotated[bool, Option("--rerank", help="Re-rank by whitening and diffusion.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
LabelFile = Annotated[
    Path | None, Option(metavar="CSV", help="Names and labels, in place of subfolders.")
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Do the work on this Dask cluster.")
]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Show no progress bar.")]


def _text(metavar: str, help_text: str) -> Any:
    return Annotated[str | None, Option(metavar=metavar, help=help_text)]


# The options that most descriptors have. `--set` reaches the rest.
_COMMON = {
    "threshold": _text("T", "The ternary threshold, in the images' units. [default: 5 in 255]"),
    "cells": _text("ROWSxCOLUMNS", "Describe each cell of a grid, such as 4x4."),
    "resize": _text("PIXELS", "First shrink images until their longer side is at most this."),
    "data_range": Annotated[
        tuple[float, float] | None,
        Option(metavar="LOW HIGH", help="Black and white in files of more than 8 bits."),
    ],
    "settings": Annotated[
        list[str] | None,
        Option(
            "--set", metavar="NAME=VALUE", help="Any option of the descriptor. May be repeated."
        ),
    ],
}


@dataclass(frozen=True)
class DescriptorOptions:
    values: dict[str, Any]

    def applied_to(self, descriptor: str | Descriptor) -> Descriptor:
        """A name may carry options of its own, as in "rlbp:scale=5:ternary=false"."""
        from ..descriptors import get

        own: list[str] = []
        if isinstance(descriptor, str):
            descriptor, *own = descriptor.split(":")
        return get(descriptor, **{**self.values, **dict(map(_setting, own))})


def with_descriptor_options(command: Callable[..., None]) -> Callable[..., None]:
    """Replaces a command's parameter `options` by the command-line options that it gathers."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in _COMMON}
        values = dict(map(_setting, given.pop("settings") or ()))
        if data_range := given.pop("data_range"):
            values["data_range"] = tuple(int(end) if end % 1 == 0 else end for end in data_range)
        values.update(
            _setting(f"{name}={text}") for name, text in given.items() if text is not None
        )
        command(**arguments, options=DescriptorOptions(values))

    kept = inspect.signature(command, eval_str=True).parameters
    parameters = [parameter for name, parameter in kept.items() if name != "options"] + [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in _COMMON.items()
    ]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ValueError(f"a descriptor's option is given as NAME=VALUE, not as {text!r}")
    name = name.strip().replace("-", "_")
    value = value.lower().replace("x", ",") if name == "cells" else value
    if "=" in value:
        raise ValueError(f"in {text!r}, part the options with colons, as in lbp:points=16:radius=2")
    try:
        return name, ast.literal_eval(value.strip().capitalize())  # so "true" and "none" work
    except ValueError, SyntaxError:
        return name, value

"""`lbpkit extract`."""

import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from .._picture import MAX_PIXELS
from .._types import Array
from ..files import ImageError
from .options import (
    NAMES,
    DescriptorOptions,
    MaxPixels,
    Quiet,
    Scheduler,
    Threads,
    with_descriptor_options,
)
from .running import cluster, exit_if_any_failed, shows_progress
from .terminal import complain, counted, say


@with_descriptor_options
def extract(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Images and folders.")],
    *,
    output: Annotated[Path, typer.Option("--output", "-o", help="A .npz or .csv file.")],
    descriptor: Annotated[
        str, typer.Option("--descriptor", "-d", metavar="NAME", help=NAMES)
    ] = "co-rlbp",
    options: DescriptorOptions,
    scheduler: Scheduler = None,
    threads: Threads = None,
    max_pixels: MaxPixels = MAX_PIXELS,
    quiet: Quiet = False,
) -> None:
    """Write one feature vector for each image.

    An image that cannot be used is named and left out, and the exit status is then 1.
    """
    from .._describing import Describer, described
    from ..descriptors import to_json
    from ..extraction import image_sources
    from ..files.features import write_features

    started = time.perf_counter()
    chosen = options.applied_to(descriptor)
    names = list(image_sources([str(path) for path in paths]))
    failures: list[ImageError] = []
    describer, progress = Describer(chosen, max_pixels=max_pixels), shows_progress(quiet)
    with (
        cluster(scheduler) as executor,
        described(names, describer, threads, executor, progress=progress) as outcomes,
    ):
        rows = _usable(names, outcomes, failures)
        write_features(output, rows, chosen.feature_names, to_json(chosen))
    say(
        f"Wrote {counted(len(names) - len(failures), f'{chosen.name} vector')} of "
        f"{sum(chosen.parts):,} values to {output} in {time.perf_counter() - started:.1f} s."
    )
    exit_if_any_failed(len(failures))


def _usable(
    names: list[str], outcomes: Iterable[Array | ImageError], failures: list[ImageError]
) -> Iterator[tuple[str, Array]]:
    for name, outcome in zip(names, outcomes, strict=True):
        if isinstance(outcome, ImageError):
            complain(f"skipped {outcome}")
            failures.append(outcome)
        else:
            yield name, outcome
    if len(failures) == len(names):
        raise ValueError("no image could be used, so nothing was written")

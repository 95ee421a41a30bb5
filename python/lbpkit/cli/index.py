"""`lbpkit index`."""

import time
from pathlib import Path
from typing import Annotated

import typer

from .._picture import MAX_PIXELS
from .options import (
    NAMES,
    DescriptorOptions,
    LabelFile,
    MaxPixels,
    Quiet,
    Scheduler,
    Threads,
    with_descriptor_options,
)
from .running import built, cluster, exit_if_any_failed, shows_progress
from .terminal import counted, say


@with_descriptor_options
def index(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="Its subfolders are the labels.")
    ],
    *,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The index file, such as photos.lbpk.")
    ],
    descriptor: Annotated[
        str | None,
        typer.Option("--descriptor", "-d", metavar="NAME", help=f"{NAMES}. [default: texture]"),
    ] = None,
    options: DescriptorOptions,
    labels: LabelFile = None,
    allow_delete: Annotated[
        bool, typer.Option("--allow-delete", help="Let more than a tenth of the index be dropped.")
    ] = False,
    scheduler: Scheduler = None,
    threads: Threads = None,
    max_pixels: MaxPixels = MAX_PIXELS,
    quiet: Quiet = False,
) -> None:
    """Make an index of a folder, or bring one up to date.

    Only new and changed files are read, so an interrupted run goes on where it stopped.
    """
    from ..files.writing import holds_data
    from ..retrieval.index import DEFAULT_DESCRIPTOR, Index

    started = time.perf_counter()
    if descriptor is None and holds_data(output):
        with Index.open(output) as existing:
            chosen = options.applied_to(existing.descriptor)
    else:
        chosen = options.applied_to(descriptor or DEFAULT_DESCRIPTOR)
    with cluster(scheduler) as executor:
        made = built(
            Index.build, folder, output, descriptor=chosen, labels=labels,
            allow_delete=allow_delete, progress=shows_progress(quiet), executor=executor,
            max_pixels=max_pixels, threads=threads,
        )  # fmt: skip
    changes, seconds = made.changes, time.perf_counter() - started
    say(
        f"{output} holds {counted(len(made), 'image')} as {chosen.name}: {changes.added:,} added, "
        f"{changes.updated:,} updated and {changes.removed:,} removed in {seconds:.1f} s."
    )
    exit_if_any_failed(len(changes.failed))

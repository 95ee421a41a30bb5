"""`lbpkit evaluate`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .._picture import MAX_PIXELS
from .options import (
    NAMES,
    AsJson,
    DescriptorOptions,
    LabelFile,
    MaxPixels,
    Prune,
    Quiet,
    Rerank,
    Threads,
    with_descriptor_options,
)
from .running import built, exit_if_any_failed, shows_progress
from .terminal import counted, say, say_table

if TYPE_CHECKING:
    from ..retrieval import Evaluation, Index, Scores


@with_descriptor_options
def evaluate(
    source: Annotated[
        Path, typer.Argument(metavar="FOLDER|INDEX", help="Subfolders are the classes.")
    ],
    *,
    descriptors: Annotated[
        list[str] | None,
        typer.Option(
            "--descriptor",
            "-d",
            metavar="NAME",
            help=f"{NAMES}. Repeat it to compare. [default: texture]",
        ),
    ] = None,
    options: DescriptorOptions,
    tiles: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="SIDE",
            help="Cut images into tiles. In a flat folder, each file is a class.",
        ),
    ] = None,
    labels: LabelFile = None,
    queries: Annotated[
        Path | None, typer.Option(metavar="FOLDER|INDEX", help="A separate set of queries.")
    ] = None,
    at: Annotated[
        list[int] | None,
        typer.Option(min=1, metavar="N", help="For precision and recall. May be repeated."),
    ] = None,
    include_query: Annotated[
        bool,
        typer.Option(
            "--include-query", help="Count each query among its own results, as papers do."
        ),
    ] = False,
    prune: Prune = False,
    rerank: Rerank = False,
    by_class: Annotated[
        bool, typer.Option("--by-class", help="Also print each class's figures.")
    ] = False,
    as_json: AsJson = False,
    report: Annotated[
        Path | None, typer.Option(metavar="HTML", help="Write a page with tables and pictures.")
    ] = None,
    threads: Threads = None,
    max_pixels: MaxPixels = MAX_PIXELS,
    quiet: Quiet = False,
) -> None:
    """Measure how well descriptors find the images of each query's class."""
    from .. import retrieval
    from ..retrieval.index import DEFAULT_DESCRIPTOR

    if report is not None:
        from ..plot import write_report  # a missing extra shows before the work is done

        if report.suffix.lower() not in (".html", ".htm") or not report.parent.is_dir():
            raise ValueError(
                f"--report must be an .html file in a folder that exists, not {report}"
            )

    def load(place: Path, descriptor: Any) -> Index:
        if not place.is_dir():
            if tiles or labels or options.values:
                raise ValueError(
                    f"{place} is an index: tiles, labels and descriptor options need its folder"
                )
            return retrieval.Index.open(place, descriptor=descriptor)
        make, arguments = (
            (retrieval.Index.from_tiles, (place, tiles))
            if tiles
            else (retrieval.Index.build, (place,))
        )
        return built(
            make, *arguments, descriptor=descriptor or options.applied_to(DEFAULT_DESCRIPTOR),
            labels=labels, progress=shows_progress(quiet), max_pixels=max_pixels, threads=threads,
        )  # fmt: skip

    runs, probes = [], []
    for descriptor in [options.applied_to(name) for name in descriptors] if descriptors else [None]:
        index = load(source, descriptor)
        probes += [load(queries, index.descriptor if queries.is_dir() else None)] if queries else []
        result = retrieval.evaluate(
            index, queries=probes[-1] if probes else None, at=at or (1, 10, 20, 30, 40),
            include_query=include_query, prune=prune, rerank=rerank, threads=threads,
        )  # fmt: skip
        runs.append((index, result))

    named = [(index.summary()["descriptor"], result) for index, result in runs]
    if as_json:
        objects = [_as_json(*pair) for pair in named]
        say(json.dumps(objects if len(objects) > 1 else objects[0]))
    else:
        _print_tables(named, by_class, queries is not None)
    if report is not None:
        write_report(report, runs, queries=probes, title=f"Retrieval on {source.resolve().name}")
    indexes = [index for index, _ in runs] + probes
    exit_if_any_failed(
        len({failure.source for index in indexes for failure in index.changes.failed})
    )


def _as_json(name: str, result: Evaluation) -> dict[str, Any]:
    settings = {
        key: getattr(result, key) for key in ("include_query", "prune", "rerank", "skipped")
    }
    classes = {str(label): scores.as_dict() for label, scores in result.by_class.items()}
    return {"descriptor": name, **result.as_dict(), **settings, "by_class": classes}


def _print_tables(named: list[tuple[str, Evaluation]], by_class: bool, separate: bool) -> None:
    first = named[0][1]

    def row(name: str, scores: Scores) -> list[str]:
        shares = [scores.map, *scores.precision.values(), *scores.recall.values()]
        shares += [scores.searched] * first.prune
        percents = (f"{100 * share:.1f}" for share in shares)
        return [name, f"{100 * scores.arr:.1f}", f"{scores.anmrr:.3f}", *percents]

    columns = ["ARR", "ANMRR", "mAP", *(f"{kind}@{n}" for kind in "PR" for n in first.precision)]
    columns += ["searched"] * first.prune
    say_table([["descriptor", *columns], *(row(*pair) for pair in named)])
    for name, result in named if by_class else ():
        say()
        rows = (row(str(label), scores) for label, scores in result.by_class.items())
        say_table([[f"class, by {name}", *columns], *rows])
    own = "counted among" if first.include_query else "left out of"
    kind = "a separate set" if separate else f"each {own} its own results"
    say()
    say(f"Queries: {first.queries:,}, {kind}. Figures but ANMRR are in percent.")
    if first.skipped:
        say(f"{counted(first.skipped, 'image')} had no label or no other of its class to find.")

"""`lbpkit search`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from .options import AsJson, Prune, Rerank, Threads
from .terminal import complain, say, say_table


def search(
    index: Annotated[Path, typer.Argument(metavar="INDEX", help="From `lbpkit index`.")],
    query: Annotated[Path, typer.Argument(metavar="QUERY", help="An image file.")],
    k: Annotated[int, typer.Option("-k", min=1, metavar="N", help="How many to find.")] = 10,
    prune: Prune = False,
    rerank: Rerank = False,
    as_json: AsJson = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="PICTURE", help="Draw the query beside its hits.")
    ] = None,
    data_range: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="LOW HIGH", help="Black and white in a query of more than 8 bits."),
    ] = None,
    threads: Threads = None,
) -> None:
    """List the images that look most like a query, nearest first."""
    from ..retrieval import Index

    if plot is not None and plot.exists() and plot.resolve() in (query.resolve(), index.resolve()):
        raise ValueError(f"--plot would overwrite {plot}: give it another name")
    with Index.open(index) as opened:
        hits = opened.search(
            query, k=k, prune=prune, rerank=rerank, data_range=data_range, threads=threads
        )
        if as_json:
            say(json.dumps([hit._asdict() for hit in hits]))
        else:
            rows = [
                (
                    str(rank),
                    f"{hit.distance:.5f}",
                    "" if hit.label is None else str(hit.label),
                    hit.name,
                )
                for rank, hit in enumerate(hits, 1)
            ]
            say_table([("rank", "distance", "label", "name"), *rows], text_columns=(2, 3))
        if prune:
            (complain if as_json else say)(f"Searched {hits.searched:.0%} of the collection.")
        if plot is not None:
            from .. import plot as pictures

            pictures.save(pictures.hits(opened, query, hits), plot)

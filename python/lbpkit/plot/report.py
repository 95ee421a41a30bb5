"""One self-contained HTML page about an evaluation."""

from __future__ import annotations

import base64
import io
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2
from matplotlib.figure import Figure
from PIL import Image

from ..files.writing import printable, replacing
from ..retrieval.measures import RECALL_LEVELS
from .figures import thumbnail

if TYPE_CHECKING:
    from ..retrieval import Evaluation, Index

COLOURS = ("#1c6fb8", "#e8590c", "#2b8a3e", "#9c36b5", "#c92a2a", "#0b7285", "#846358", "#495057")

_EXAMPLES, _HITS, _MAX_CLASSES = 3, 8, 500


def write_report(
    path: str | os.PathLike[str],
    runs: Sequence[tuple[Index, Evaluation]],
    *,
    queries: Sequence[Index] | None = None,
    title: str = "Retrieval results",
) -> None:
    """Writes the tables, precision-recall curves, by-class bars, and the best and worst queries.

    Each run is an index with its evaluation. Pass `queries` if they were separate: one for each.
    """
    probes = queries or [index for index, _ in runs]
    shown: list[dict[str, Any]] = [
        {
            "name": index.summary()["descriptor"],
            "colour": COLOURS[number % len(COLOURS)],
            "result": result,
            "examples": _examples(index, probe, result),
        }
        for number, ((index, result), probe) in enumerate(zip(runs, probes, strict=True))
    ]
    first = runs[0][1]
    classes = sorted(first.by_class, key=lambda label: first.by_class[label].arr)
    environment = jinja2.Environment(
        autoescape=True,
        finalize=lambda value: value if hasattr(value, "__html__") else printable(str(value)),
        trim_blocks=True,
    )
    template = environment.from_string(Path(__file__).with_name("report.html").read_text("utf-8"))
    page = template.render(
        title=title, runs=shown, first=first, images=len(runs[0][0]), separate=bool(queries),
        classes=classes[:_MAX_CLASSES], curves=_curves(shown),
    )  # fmt: skip
    with replacing(path) as file:
        file.write(page.encode())


def _curves(runs: list[dict[str, Any]]) -> str:
    figure = Figure(figsize=(6.5, 3.8), layout="constrained")
    axes = figure.subplots()
    for run in runs:
        axes.plot(RECALL_LEVELS, run["result"].curve, color=run["colour"], linewidth=2)
    axes.set(xlabel="recall", ylabel="precision", xlim=(0, 1), ylim=(0, 1.02))
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=160)
    return _data_url("png", buffer)


def _examples(index: Index, probes: Index, result: Evaluation) -> dict[str, list[dict[str, Any]]]:
    entries = {
        name: (position, number, label)
        for position, (number, name, label) in enumerate(probes.entries())
    }
    vectors = probes.vectors()

    def example(name: str) -> dict[str, Any]:
        position, number, label = entries[name]
        found = index.search(
            vectors[position], k=_HITS + 1, prune=result.prune, rerank=result.rerank
        )
        kept = [
            hit for hit in found if result.include_query or probes is not index or hit.id != number
        ]
        return {
            "name": name,
            "label": label,
            "score": result.by_query[name],
            "image": _image(probes, name),
            "hits": [(hit, _image(index, hit.name)) for hit in kept[:_HITS]],
        }

    def one_from_each_class(names: list[str]) -> list[dict[str, Any]]:
        firsts = {entries[name][2]: name for name in reversed(names)}
        chosen = set(firsts.values())
        return [example(name) for name in [name for name in names if name in chosen][:_EXAMPLES]]

    ranked = sorted(result.by_query, key=result.by_query.__getitem__)
    return {"Best": one_from_each_class(ranked[::-1]), "Worst": one_from_each_class(ranked)}


def _image(index: Index, name: str) -> str:
    try:
        pixels = thumbnail(index.picture(name), 160)
    except ValueError:  # the file is gone, or the index holds plain vectors
        return ""
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "JPEG", quality=85)
    return _data_url("jpeg", buffer)


def _data_url(kind: str, buffer: io.BytesIO) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(buffer.getvalue()).decode()}"

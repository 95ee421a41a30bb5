"""Figures of one image, and of a search."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from .. import circle, square
from .._describing import Describer
from .._picture import Picture, load_picture
from .._texture import Pixels
from .._types import Array, Channels, DataRange
from ..descriptors.base import keywords
from ..files import ImageError
from ..files.writing import printable, replacing
from ..morphology.crop import object_box, object_detail, otsu_threshold

if TYPE_CHECKING:
    from ..retrieval import Hit, Index

_MAX_SHOWN_SIDE = 1200
_MAX_HITS = 100

Row = Callable[[Any, Picture], None]


def code_maps(
    image: Any, *, data_range: DataRange | None = None, channels: Channels | None = None
) -> Figure:
    """The image (a path, PIL image or array) beside its RLBP, riu2 LBP and variance maps."""
    return _figure([_code_row], load_picture(image, data_range, channels))


def matrices(
    image: Any, *, data_range: DataRange | None = None, channels: Channels | None = None
) -> Figure:
    """The image's 31×31 Co-RLBP matrices at scales 3, 5 and 7, and fused."""
    return _figure([_matrix_row], load_picture(image, data_range, channels))


def tophat_crop(
    image: Any, *, data_range: DataRange | None = None, channels: Channels | None = None
) -> Figure:
    """The image's black top-hat, its edge pixels, and the crop box that they give."""
    return _figure([_crop_row], load_picture(image, data_range, channels))


def overview(
    image: Any, *, data_range: DataRange | None = None, channels: Channels | None = None
) -> Figure:
    """`code_maps`, `matrices` and `tophat_crop` in one figure."""
    return _figure([_code_row, _matrix_row, _crop_row], load_picture(image, data_range, channels))


def hits(index: Index, query: Any, found: Sequence[Hit]) -> Figure:
    """The query beside the first 100 of the hits that `index.search` gave for it."""
    found = found[:_MAX_HITS]
    columns = min(len(found), 5) or 1
    rows = max(-(-len(found) // columns), 1)
    figure = Figure(figsize=(2.3 * (columns + 1), 2.5 * rows), layout="constrained")
    grid = figure.subplots(rows, columns + 1, squeeze=False)
    for axes in grid.flat:
        axes.set_axis_off()
    _draw(
        grid[0, 0],
        thumbnail(Describer(index.descriptor).load(query), 400),
        "query",
    )
    for rank, (hit, axes) in enumerate(zip(found, grid[:, 1:].flat, strict=False), 1):
        title = f"{rank}. distance {hit.distance:.3g}\n{_shortened(hit.name)}"
        try:
            _draw(axes, thumbnail(index.picture(hit.name), 400), title)
        except ImageError:
            _draw(axes, np.full((2, 3), 230, np.uint8), f"{title}\n(cannot be read)")
    return figure


def save(figure: Figure, path: str | os.PathLike[str]) -> None:
    """Writes PNG, PDF, SVG or JPEG, by the extension. An older file goes only once that is done."""
    with replacing(path) as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a name in a script that the font lacks
        figure.savefig(file, format=Path(path).suffix[1:].lower() or "png", dpi=100)


def thumbnail(picture: Picture, side: int) -> Array:
    """uint8, grey or RGB. An image of unknown range is shown from its darkest to its brightest."""
    if (
        picture.data_range is None
        and picture.pixels.dtype.kind in "ui"
        and picture.pixels.dtype != np.uint8
    ):
        low = int(picture.pixels.min())
        picture = picture.with_range((low, max(int(picture.pixels.max()), low + 1)))
    return picture.shrunk(picture.fitted(side), None, to_bytes=True).pixels


def _figure(rows: Sequence[Row], picture: Picture) -> Figure:
    if len(picture.shape) != 2:
        raise ValueError(f"a figure shows one image, not a batch of shape {picture.shape}")
    figure = Figure(figsize=(15, 3.5 * len(rows)), layout="constrained")
    for row, axes in zip(rows, figure.subplots(len(rows), 4, squeeze=False), strict=True):
        row(axes, picture)
    return figure


def _draw(axes: Any, values: Array, title: str, **style: Any) -> Any:
    step = -(-max(values.shape[:2]) // _MAX_SHOWN_SIDE)
    style = {"cmap": "gray", "vmin": 0, "vmax": 255} | style if "norm" not in style else style
    style.setdefault("extent", (0, values.shape[1], values.shape[0], 0))
    axes.set_title(title, fontsize=10, parse_math=False)
    axes.set_axis_off()
    return axes.imshow(values[::step, ::step], **style)


def _with_scale(axes: Any, values: Array, title: str, **style: Any) -> None:
    axes.figure.colorbar(_draw(axes, values, title, interpolation="nearest", **style), shrink=0.75)


def _code_row(axes: Any, picture: Picture) -> None:
    options = keywords(picture, {}, None)
    _draw(
        axes[0],
        thumbnail(picture, _MAX_SHOWN_SIDE),
        f"image, {picture.shape[1]}×{picture.shape[0]}",
    )
    _with_scale(
        axes[1], square.rlbp_codes(picture.pixels, **options), "RLBP code", cmap="RdBu_r", vmin=-255
    )
    _with_scale(
        axes[2],
        circle.lbp_codes(picture.pixels, **options),
        "LBP (8, 1), riu2",
        cmap="viridis",
        vmax=9,
    )
    variance = circle.local_variance(picture.pixels, **options)
    top = float(variance.max()) or 1
    _with_scale(
        axes[3],
        np.maximum(variance, top / 1e4),
        "local variance (8, 1)",
        cmap="magma",
        norm=LogNorm(top / 1e4, top),
    )


def _matrix_row(axes: Any, picture: Picture) -> None:
    options = keywords(picture, {}, None)
    shares = [
        *square.co_rlbp_scales(picture.pixels, **options),
        square.co_rlbp(picture.pixels, **options),
    ]
    for one, matrix, title in zip(
        axes, shares, ("scale 3", "scale 5", "scale 7", "fused"), strict=True
    ):
        _with_scale(
            one, np.maximum(matrix, 1e-5), f"Co-RLBP, {title}",
            cmap="magma", norm=LogNorm(1e-5, 1), extent=(-15.5, 15.5, 15.5, -15.5),
        )  # fmt: skip
        one.set_axis_on()
        one.set(xlabel="corner code", ylabel="cross code")


def _crop_row(axes: Any, picture: Picture) -> None:
    detail = object_detail(
        Pixels(picture.pixels, picture.data_range, picture.channels, None), None, "black", None
    )
    rows, columns = object_box(picture.pixels, **keywords(picture, {}, None))
    _draw(axes[0], detail, "black top-hat, 15×15", vmax=max(int(detail.max()), 1))
    _draw(
        axes[1],
        detail > otsu_threshold(detail, None),
        "edge pixels, above Otsu's threshold",
        vmax=1,
    )
    _draw(
        axes[2],
        thumbnail(picture, _MAX_SHOWN_SIDE),
        "crop box",
        extent=(0, detail.shape[1], detail.shape[0], 0),
    )
    size = columns.stop - columns.start, rows.stop - rows.start
    for one in axes[:3]:
        one.add_patch(
            Rectangle((columns.start, rows.start), *size, fill=False, color="#e8590c", linewidth=2)
        )
    cropped = picture._replace(pixels=picture.pixels[rows, columns])
    _draw(axes[3], thumbnail(cropped, _MAX_SHOWN_SIDE), f"cropped, {size[0]}×{size[1]}")


def _shortened(name: str) -> str:
    text = printable(name)
    return text if len(text) <= 28 else f"…{text[-27:]}"

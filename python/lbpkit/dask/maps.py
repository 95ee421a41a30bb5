"""Code maps and morphology, chunk by chunk."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .._arrays import resolve_channels
from .._circles import checked_radius
from .._types import Array
from ..square import SCALES, checked_scale
from .chunks import Chunked, chunked, filtered

type Function = Callable[..., Any]


def margin_of(function: Function, options: dict[str, Any]) -> int:
    given = (function.__kwdefaults__ or {}) | options
    if "radius" in given:
        return math.ceil(checked_radius(given["radius"]))
    return (
        max(
            map(
                checked_scale, [given["scale"]] if "scale" in given else given.get("scales", SCALES)
            )
        )
        // 2
    )


def pixels_of(image: Any, options: dict[str, Any]) -> tuple[Chunked, int, dict[str, Any]]:
    """The image, its row axis, and options that say what a chunk's last axis is."""
    pixels, colour = resolve_channels(chunked(image), options.get("channels"))
    for_chunks = {"threads": 1, **options, "channels": "rgb" if colour else "none"}
    return pixels, pixels.ndim - 2 - colour, for_chunks


def empty_batch(image: Chunked, row_axis: int, side: int) -> Array:
    """Calling a function on it checks the options at once, and shows the result's form."""
    shape = (0, *[1] * row_axis, *(min(length, side) for length in image.shape[row_axis:][:2]))
    return np.empty((*shape, *image.shape[row_axis + 2 :]), image.dtype)


def code_map(function: Function, image: Any, **options: Any) -> Any:
    pixels, row_axis, options = pixels_of(image, options)
    sample, margin = (
        function(empty_batch(pixels, row_axis, 1), **options),
        margin_of(function, options),
    )
    is_pair = isinstance(sample, tuple)
    call = partial(_stacked, function, **options) if is_pair else partial(function, **options)
    sample = np.stack(sample, axis=-1) if is_pair else sample
    result = filtered(
        call, pixels, row_axis, (margin, margin), np.empty(sample.shape[1:], sample.dtype)
    )
    return (result[..., 0], result[..., 1]) if is_pair else result


def morphology(
    function: Function, image: Any, footprint: Any, *, heights: Any = None, threads: int | None = 1
) -> Chunked:
    pixels = chunked(image)
    has_channels = pixels.ndim > 2 and pixels.shape[-1] <= 4
    call = partial(function, footprint=footprint, heights=heights, threads=threads)
    call(np.zeros((1,) * pixels.ndim, pixels.dtype))
    pixels = pixels if has_channels else pixels[..., None]
    stages = 1 if function.__name__ in ("erode", "dilate") else 2
    down, across = (stages * (length // 2) for length in np.shape(footprint))
    like = np.empty((1,) * (pixels.ndim - 1) + pixels.shape[-1:], pixels.dtype)
    result = filtered(call, pixels, pixels.ndim - 3, (down, across), like)
    return result if has_channels else result[..., 0]


def _stacked(function: Function, chunk: Array, **options: Any) -> Array:
    return np.stack(function(chunk, **options), axis=-1)

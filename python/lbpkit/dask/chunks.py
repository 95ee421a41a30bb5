"""Chunked arrays, and chunks with a halo of their neighbours' pixels."""

import mmap
from collections.abc import Callable
from typing import Any

import dask.array
import numpy as np

from .._arrays import as_array

da: Any = dask.array  # it has no type annotations
Chunked = Any

_CHUNK_BYTES = "16MiB"


class _Source:
    """Dask would copy an array whole. A mapped file travels to workers as its name."""

    def __init__(self, array: Any) -> None:
        self.array = array
        self.shape, self.dtype, self.ndim = array.shape, array.dtype, array.ndim

    def __getitem__(self, key: Any) -> Any:
        return np.asarray(self.array[key])

    def __reduce__(self) -> tuple[Callable[..., _Source], tuple[Any, ...]]:
        array = self.array
        if (
            isinstance(array.base, mmap.mmap)
            and getattr(array, "filename", None)
            and array.mode != "c"
        ):
            order = "C" if array.flags.c_contiguous else "F"
            return _mapped, (array.filename, array.dtype, "r", array.offset, array.shape, order)
        return _Source, (np.asarray(array),)


def _mapped(*arguments: Any) -> _Source:
    return _Source(np.memmap(*arguments))


def chunked(array: Any, name: str = "image") -> Chunked:
    if isinstance(array, da.Array):
        if np.isnan(array.shape).any():
            raise ValueError(f"the {name}'s shape is not known: call compute_chunk_sizes() on it")
        if isinstance(array._meta, np.ma.MaskedArray):
            return array.map_blocks(as_array, meta=np.empty(0, array.dtype))
        return array
    if not hasattr(array, "chunks"):
        plain = as_array(array, name)
        array = _Source(array if isinstance(array, np.memmap) else plain)
    chunks = da.core.normalize_chunks(
        "auto", array.shape, _CHUNK_BYTES, array.dtype, getattr(array, "chunks", None)
    )
    return da.from_array(array, chunks, name=False, asarray=True, fancy=False)


def with_room(
    image: Chunked, row_axis: int, reach: tuple[int, int]
) -> tuple[Chunked, dict[int, int]]:
    """With whole pixels in each chunk, and no chunk too thin. Also the depth of the halo."""
    chunks = dict.fromkeys(range(row_axis + 2, image.ndim), -1)
    depth = dict.fromkeys(range(image.ndim), 0)
    for axis, needed in enumerate(reach, row_axis):
        if image.shape[axis] > needed:
            chunks[axis] = da.overlap.ensure_minimum_chunksize(needed + 1, image.chunks[axis])
            depth[axis] = needed
        else:
            chunks[axis] = -1
    return image.rechunk(chunks), depth


def with_halo(image: Chunked, depth: dict[int, int]) -> Chunked:
    """There is no halo beyond the image, so that each function treats its border as usual."""
    return da.overlap.overlap(image, depth, "none", allow_rechunk=False)


def filtered(
    function: Callable[[Any], Any], image: Chunked, row_axis: int, reach: tuple[int, int], like: Any
) -> Chunked:
    """`like` has the result's dtype, and its axes after the rows and columns."""
    image, depth = with_room(image, row_axis, reach)
    padded, kept = with_halo(image, depth), row_axis + 2
    trailing = like.shape[kept:]
    result = da.map_blocks(
        function, padded, chunks=(*padded.chunks[:kept], *((length,) for length in trailing)),
        drop_axis=range(kept, image.ndim), new_axis=range(kept, like.ndim), meta=like[..., :0],
    )  # fmt: skip
    return da.overlap.trim_internal(result, {axis: depth[axis] for axis in range(kept)}, "none")

"""From a collection of images to a table of vectors."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import Any, Literal

import numpy as np

from . import descriptors
from ._arrays import is_pil_image
from ._checks import one_of, whole_number
from ._describing import Describer, described
from ._levels import checked_range
from ._picture import MAX_PIXELS, Picture
from ._types import Array, Channels, DataRange
from .files import ImageError, find_images
from .files.folders import require_images


def extract(
    images: Any,
    descriptor: str | descriptors.Descriptor = "co-rlbp",
    *,
    progress: bool = False,
    executor: Executor | None = None,
    errors: Literal["raise", "skip"] = "raise",
    data_range: DataRange | None = None,
    channels: Channels | None = None,
    max_pixels: int = MAX_PIXELS,
    threads: int | None = None,
) -> Array:
    """One vector for each image: float32 ``(n, d)``, in the order given.

    Images are decoded and described in parallel, and only a few are in memory at a time.

    Parameters
    ----------
    images : path, array, PIL image, or any iterable of them
        Sizes may differ. A folder stands for the images in it, in the order of `find_images`. An
        array with leading axes is a stack of images.
    descriptor : str or descriptor
        A name in `lbpkit.descriptors.BY_NAME`, or an object with its options.
    progress : bool
        Show a progress bar on standard error.
    executor : concurrent.futures.Executor, optional
        Do the work there, and not on this process's threads. Its workers open the paths.
    errors : "raise" or "skip"
        An image that cannot be used raises `ImageError`, which names it. With "skip" it gives a
        warning and a row of NaN, so that the rows stay in step with the images.
    data_range : (low, high), optional
        Black and white in images of more than 8 bits, such as (0, 4095).
    channels : "rgb", "bgr" or "none", optional
        How to read the last axis of arrays.
    max_pixels : int
        A file with more pixels is refused from its header.
    threads : int, optional
        The most threads to use. The default is the CPUs that this process may use.
    """
    one_of("errors", errors, ("raise", "skip"))
    describer = Describer(
        descriptors.get(descriptor),
        None if data_range is None else checked_range(data_range),
        channels,
        whole_number("max_pixels", max_pixels, 1),
    )
    width = sum(describer.descriptor.parts)
    if _is_array(images):
        stack = describer.load(images)
        plain = errors == "raise" and executor is None and not progress
        built_in = describer.descriptor
        if plain and isinstance(built_in, descriptors.BuiltIn) and built_in._takes_batches:
            return built_in(stack, threads=threads).reshape(-1, width)
        sources: Iterable[Any] = _unstacked(stack)
    else:
        sources = image_sources(images)

    count = len(sources) if isinstance(sources, Sequence) else -1
    with described(sources, describer, threads, executor, progress=progress) as outcomes:
        rows = (_row(outcome, errors, width) for outcome in outcomes)
        return np.fromiter(rows, np.dtype((np.float32, (width,))), count)


def image_sources(images: Any) -> Iterable[Any]:
    """With each folder replaced by its images. A list, unless `images` has no length."""
    if isinstance(images, (str, os.PathLike)) or is_pil_image(images):
        images = [images]
    if isinstance(images, (bytes, set, frozenset, Mapping)) or not isinstance(images, Iterable):
        raise TypeError(
            "images must be a path, an array, a PIL image, or a list or iterator of them, "
            f"not {type(images).__name__}"
        )
    sources = (source for item in images for source in _expanded(item))
    return list(sources) if hasattr(images, "__len__") and _is_held(images) else sources


def _is_held(images: Any) -> bool:
    """Other collections, such as a data set that loads on demand, must not be listed at once."""
    return isinstance(images, (list, tuple)) or hasattr(images, "dtype")


def _expanded(item: Any) -> list[Any]:
    if not (isinstance(item, (str, os.PathLike)) and Path(item).is_dir()):
        return [item]
    found = find_images(item)
    require_images(found, item)
    return found


def _is_array(images: Any) -> bool:
    """True for pixels, but not for an array or a column of paths or of separate images."""
    if is_pil_image(images) or isinstance(images, (str, bytes, list, tuple)):
        return False
    if hasattr(images, "__array__") or hasattr(images, "__array_interface__"):
        return getattr(getattr(images, "dtype", None), "kind", "u") not in "OUST"
    try:
        return memoryview(images).ndim > 1
    except TypeError:
        return False


def _unstacked(stack: Picture) -> list[Picture]:
    return [stack._replace(pixels=stack.pixels[index]) for index in np.ndindex(stack.shape[:-2])]


def _row(outcome: Array | ImageError, errors: str, width: int) -> Array:
    if not isinstance(outcome, ImageError):
        return outcome
    if errors == "raise":
        raise outcome
    warnings.warn(f"skipped {outcome}", stacklevel=4)
    return np.full(width, np.nan, np.float32)

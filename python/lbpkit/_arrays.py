"""From what a caller passes to a plain array, with its axes understood."""

import os
from typing import Any

import numpy as np

from ._checks import one_of
from ._types import Array, Channels

_MASKED_IMAGE = (
    "the {name} is a masked array, and its mask would be lost: pass {name}.filled(value) instead; "
    "histograms also take mask=~np.ma.getmaskarray({name})"
)


def is_pil_image(value: object) -> bool:
    return hasattr(value, "getbands") and hasattr(value, "getpalette")


def as_array(value: Any, name: str = "image") -> Array:
    """The values of anything array-like, as they are stored."""
    if type(value) is np.ndarray:
        return value
    if isinstance(value, (str, os.PathLike)):
        raise TypeError(f"the {name} must be an array, not a path; lbpkit.extract reads files")
    try:
        array = np.asanyarray(value)
    except ValueError as error:
        raise ValueError(f"the {name} must be one array, with rows of equal length") from error
    if hasattr(array, "mask") and np.ma.is_masked(array):
        raise ValueError(_MASKED_IMAGE.format(name=name))
    return np.asarray(array)


def as_image(value: Any) -> Array:
    """Like as_array, but a PIL image gives the picture it shows, not its palette indices."""
    if type(value) is not np.ndarray and is_pil_image(value):
        from .files.decoding import from_pil

        return from_pil(value).pixels
    return as_array(value)


def resolve_channels(array: Array, channels: Channels | None) -> tuple[Array, bool]:
    """A view as (..., H, W) and False, or as (..., H, W, 3) in RGB order and True."""
    if channels is not None:
        one_of("channels", channels, ("rgb", "bgr", "none"))
    if array.ndim < 2:
        raise ValueError(f"an image needs at least two axes, (H, W), not shape {array.shape}")
    if array.ndim == 2 or channels == "none":
        return array, False
    last = array.shape[-1]
    if last == 1:
        return array[..., 0], False
    if channels is not None:
        if last not in (3, 4):
            raise ValueError(
                f"channels={channels!r} needs a last axis of length 3 or 4, not shape {array.shape}"
            )
        return array[..., :3] if channels == "rgb" else array[..., 2::-1], True
    if last in (2, 4):
        cure = "channels='rgb' or 'bgr'" if last == 4 else "image[..., 0]"
        raise ValueError(
            f"the last axis of shape {array.shape} could be alpha or data: pass {cure} to leave "
            "alpha out, or channels='none' if the last two axes are the image"
        )
    return array, last == 3

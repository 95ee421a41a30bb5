"""Reads files of more than 8 bits or of signed values, and decides whether their range is known."""

import sys
from typing import Any

import numpy as np
from PIL import Image

from .._picture import Picture
from .._types import Array, DataRange

FULL_RANGE = (0, 65535)

_BITS, _PHOTOMETRIC, _PLANAR, _SAMPLE_FORMAT = 258, 262, 284, 339
_WHITE_IS_ZERO, _UNSIGNED, _SIGNED, _INTERLEAVED = 0, 1, 2, 1
# Pillow keeps the high byte of 16-bit colour. Told the opposite byte order, it keeps the low one.
_OPPOSITE_ORDER = {"B": "L", "L": "B", "N": "B" if sys.byteorder == "little" else "L"}


def is_deep(image: Image.Image) -> bool:
    return _is_deep_grey(image) or _is_deep_colour(image)


def deep_picture(image: Image.Image, data_range: DataRange | None) -> Picture:
    values, alpha = _grey_samples(image) if _is_deep_grey(image) else _colour_samples(image)
    colour = values.ndim == 3
    if data_range is None and values.dtype.char == "H":
        data_range = FULL_RANGE if _fills_16_bits(values, alpha) else None
    if _tag(image, _PHOTOMETRIC) == _WHITE_IS_ZERO:
        low, high = data_range or ((0, 1) if image.mode == "F" else FULL_RANGE)
        values = (low + high - values.astype(np.float64)).astype(values.dtype)
    if alpha is not None and alpha.min() < 65535:
        opacity = (alpha[..., None] if colour else alpha) / np.float32(65535)
        white = min((data_range or FULL_RANGE)[1], 65535)
        values = np.rint(values * opacity + white * (1 - opacity)).astype(np.uint16)
    if colour and data_range == FULL_RANGE:  # the same picture as in 8-bit colour
        return Picture((values >> 8).astype(np.uint8), True, gain=1 / 257)
    if colour and not _has_low_bytes(image):
        raise ValueError(
            "its 16-bit colour is stored in a way that can be read only to 8 bits, too few unless "
            "data_range is (0, 65535); save it as PNG, or as interleaved RGB TIFF"
        )
    return Picture(values, colour, data_range)


def _fills_16_bits(values: Array, alpha: Array | None) -> bool:
    """Otherwise it may be 12-bit or 14-bit data, with perhaps a few hot pixels."""
    shown = values if alpha is None else values[alpha > 0]
    return bool(100 * np.count_nonzero(shown > 16383) >= shown.size)


def _grey_samples(image: Any) -> tuple[Array, Array | None]:
    values = np.asarray(image)
    if image.mode == "L":  # Pillow takes signed bytes for unsigned
        values = values.view(np.int8)
    elif image.mode == "I" and image.format in ("PPM", "PNG"):
        values = values.astype(np.uint16)
    elif (
        image.mode == "I" and image.format == "TIFF" and _tag(image, _SAMPLE_FORMAT, 1) == _UNSIGNED
    ):
        values = values.view(np.uint32)
    return values, _keyed_alpha(values, image)


def _colour_samples(image: Any) -> tuple[Array, Array | None]:
    # The caller's image stays unloaded, and so recognisably deep the next time.
    if _raw_mode(image) == "LA;16B":
        values = _decoded_as(image, "RGBA").view(">u2")
        return values[..., 0], values[..., 1]
    mode = _raw_mode(image)
    high = low = _decoded_as(image, None)
    if _has_low_bytes(image):
        low = _decoded_as(image, mode[:-1] + _OPPOSITE_ORDER[mode[-1]])
    values = high.astype(np.uint16) << 8 | low
    if values.shape[-1] == 4:
        return values[..., :3], values[..., 3]
    return values, _keyed_alpha(values, image)


def _keyed_alpha(values: Array, image: Image.Image) -> Array | None:
    if "transparency" not in image.info:
        return None
    shown = np.atleast_3d(values != image.info["transparency"]).any(axis=-1)
    return np.where(shown, np.uint16(65535), np.uint16(0))


def _decoded_as(image: Any, raw_mode: str | None) -> Array:
    again: Any = Image.open(image.fp)
    if raw_mode:
        again.tile = [
            tile._replace(
                args=raw_mode if isinstance(tile.args, str) else (raw_mode, *tile.args[1:])
            )
            for tile in again.tile
        ]
    return np.asarray(again if again.mode in ("RGB", "RGBA") else again.convert("RGB"))


def _is_deep_grey(image: Image.Image) -> bool:
    return image.mode[0] in "IF" or (image.mode == "L" and _tag(image, _SAMPLE_FORMAT) == _SIGNED)


def _is_deep_colour(image: Any) -> bool:
    if not getattr(image, "tile", None):
        return False
    if image.format == "PPM":
        return bool(image.tile[0].codec_name != "raw" and image.tile[0].args[-1] == 65535)
    return _tag(image, _BITS) == 16 or (image.format == "PNG" and ";16" in _raw_mode(image))


def _has_low_bytes(image: Image.Image) -> bool:
    straight_rgb = _raw_mode(image)[:-1] in ("RGB;16", "RGBA;16", "RGBX;16")
    return straight_rgb and _tag(image, _PLANAR, _INTERLEAVED) == _INTERLEAVED


def _raw_mode(image: Any) -> str:
    arguments = image.tile[0].args
    return str(arguments if isinstance(arguments, str) else arguments[0])


def _tag(image: Any, number: int, default: int | None = None) -> Any:
    value = image.tag_v2.get(number, default) if image.format == "TIFF" else default
    return value[0] if isinstance(value, tuple) else value

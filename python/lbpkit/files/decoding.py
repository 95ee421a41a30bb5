"""The one reader of image files. It gives the picture that a viewer would show."""

import io
import os
import re
import stat
import threading
from contextlib import suppress
from typing import Any, BinaryIO

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from .. import _core
from .._picture import Picture
from .._types import Array, DataRange
from .deep import deep_picture, is_deep
from .errors import ImageError
from .folders import CAMERA_RAW, suffix_of

_SMALL_FILE_BYTES = 1 << 20
_KEPT_BLOCKS = 2  # of at most 16 MB
_EXIF_KEYS = {"exif", "xmp"}
_WHITE = (255, 255, 255, 255)
_DESCRIPTION, _SUBFILE_TYPE, _IS_REDUCED_COPY = 270, 254, 1
_FORMATS_OF_ONE_PICTURE = ("MPO", "PSD")  # further frames are previews, depth maps or layers
_FORMATS_OF_DRAWINGS = ("EPS", "WMF")  # decoding these would run them

_pillow_limit = threading.Lock()
_image_locks = [threading.Lock() for _ in range(61)]


def from_file(
    path: str | os.PathLike[str], data_range: DataRange | None, max_pixels: int
) -> Picture:
    name = os.fspath(path)
    try:
        with _open_file(name) as file:
            try:
                return _decode(file, data_range, max_pixels)
            except Image.DecompressionBombError, Image.DecompressionBombWarning:
                return _decode_past_pillows_limit(file, data_range, max_pixels)
    except UnidentifiedImageError:
        reason = (
            "it is empty, damaged, or of a kind that Pillow cannot read; save it as PNG, or as "
            "TIFF of 8 or 16 bits or of grey float32"
        )
    except MemoryError:
        raise
    except OSError as error:
        reason = error.strerror or f"the file is damaged ({error})"
    except ValueError as error:
        reason = str(error)
    except Exception as error:  # decoders raise many kinds of error on damaged files
        reason = f"the file is damaged ({error})"
    raise ImageError(name, reason)


def from_pil(image: Image.Image, data_range: DataRange | None = None) -> Picture:
    with _image_locks[id(image) % len(_image_locks)]:  # one image may stand in a list twice
        return _picture_of(image, data_range)


def reuse_image_memory() -> None:
    """Dask's workers return freed memory to the system, so each image would fault in new pages."""
    pool = Image.core  # type: ignore[attr-defined]
    pool.set_blocks_max(max(pool.get_blocks_max(), _KEPT_BLOCKS))


def _picture_of(image: Image.Image, data_range: DataRange | None) -> Picture:
    _require_one_picture(image)
    if is_deep(image):
        picture = deep_picture(image, data_range)
    else:
        pixels = _pixels_of(_flattened(image))
        picture = Picture(pixels, pixels.ndim == 3)
    return picture._replace(pixels=_upright(picture.pixels, image))


def _open_file(name: str) -> BinaryIO:
    status = os.stat(name)
    mode = status.st_mode
    if stat.S_ISDIR(mode):
        os.scandir(name).close()  # says why the folder could not be listed, if that is the trouble
        raise ValueError("it is a folder, not an image")
    if not stat.S_ISREG(mode):
        raise ValueError("it is not a regular file")
    if suffix_of(name) in CAMERA_RAW:
        raise ValueError("camera raw files cannot be read; export it as TIFF, PNG or JPEG")
    if status.st_size > _SMALL_FILE_BYTES:
        return open(name, "rb")
    with open(name, "rb", buffering=0) as file:  # each system call hands the GIL around
        return io.BytesIO(file.read(status.st_size))


def _decode(file: BinaryIO, data_range: DataRange | None, max_pixels: int) -> Picture:
    image = Image.open(file)
    if image.format in _FORMATS_OF_DRAWINGS:
        raise UnidentifiedImageError
    if image.width * image.height > max_pixels:
        raise ValueError(
            f"it has {image.width}×{image.height} pixels, past the limit of {max_pixels:,}; "
            "raise that with max_pixels= or --max-pixels"
        )
    return _picture_of(image, data_range)


def _decode_past_pillows_limit(file: BinaryIO, data_range: DataRange | None, most: int) -> Picture:
    """Pillow's limit is below real scans, and belongs to the whole process, so it is put back."""
    with _pillow_limit:
        before, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
        try:
            return _decode(file, data_range, most)
        finally:
            Image.MAX_IMAGE_PIXELS = before


def _require_one_picture(image: Image.Image) -> None:
    if (frames := _frame_count(image)) > 1:
        raise ValueError(
            f"it has {frames} pages or frames; save each as a file, or in Python pass "
            "[frame.copy() for frame in PIL.ImageSequence.Iterator(image)]"
        )


def _frame_count(image: Any) -> int:
    if not getattr(image, "is_animated", False):
        # ImageJ lists only the first page of a large stack.
        description = str(image.tag_v2.get(_DESCRIPTION)) if image.format == "TIFF" else ""
        stack = description.startswith("ImageJ=") and re.search(r"\nimages=(\d+)", description)
        return int(stack[1]) if stack else 1
    frames = 1 if image.format in _FORMATS_OF_ONE_PICTURE else int(image.n_frames)
    if image.format != "TIFF" or image.tell():
        return frames
    try:
        return 1 if all(_is_reduced_copy(image, page) for page in range(1, frames)) else frames
    finally:
        image.seek(0)


def _is_reduced_copy(image: Image.Image, page: int) -> bool:
    image.seek(page)
    return bool(image.getexif().get(_SUBFILE_TYPE, 0) & _IS_REDUCED_COPY)


def _flattened(image: Image.Image) -> Image.Image:
    """As 8-bit grey or RGB, on a white background."""
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, _WHITE), image.convert("RGBA"))
    return image if image.mode == mode else image.convert(mode)


def _pixels_of(image: Image.Image) -> Array:
    if image.mode == "RGB" and image.width and image.height:
        with suppress(ValueError):  # a large image is in several blocks, which must be copied
            quads = _core.view_quads(*image.__arrow_c_array__())
            return quads.reshape(image.height, image.width, 4)[..., :3]
    return np.asarray(image)


def _upright(pixels: Array, image: Image.Image) -> Array:
    """Applies the EXIF orientation as a view. Pillow has already done so for a TIFF."""
    if image.format == "TIFF" or (image.format == "JPEG" and not image.info.keys() & _EXIF_KEYS):
        return pixels
    orientation = image.getexif().get(ExifTags.Base.Orientation)
    if orientation in (5, 6, 7, 8):
        pixels = pixels.swapaxes(0, 1)
    if orientation in (2, 3, 6, 7):
        pixels = pixels[:, ::-1]
    return pixels[::-1] if orientation in (3, 4, 7, 8) else pixels

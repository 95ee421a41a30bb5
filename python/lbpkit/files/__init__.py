"""Finding, reading and writing files."""

from .errors import ImageError
from .folders import find_images

__all__ = ["ImageError", "find_images"]

"""Descriptors: each turns an image into one float32 vector.

Wherever a descriptor is wanted, pass one of these classes with its options, its name, or any
object that follows the `Descriptor` protocol.
"""

from .base import BuiltIn, Descriptor
from .circle import LBP, ColorLBPVar
from .htd import HTD
from .pyramid import Photo, Texture, TextureRI
from .registry import BY_NAME, from_json, get, title, to_json
from .square import RLBP, CoLBP, CoRLBP

__all__ = [
    "BY_NAME",
    "HTD",
    "LBP",
    "RLBP",
    "BuiltIn",
    "CoLBP",
    "CoRLBP",
    "ColorLBPVar",
    "Descriptor",
    "Photo",
    "Texture",
    "TextureRI",
    "from_json",
    "get",
    "title",
    "to_json",
]

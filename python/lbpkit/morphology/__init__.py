"""Grey morphology and top-hats, for any footprint, flat or not."""

from .crop import crop_object, object_box
from .filters import black_tophat, closing, dilate, erode, opening, white_tophat
from .footprints import ball, diamond, disk, rectangle

__all__ = [
    "ball",
    "black_tophat",
    "closing",
    "crop_object",
    "diamond",
    "dilate",
    "disk",
    "erode",
    "object_box",
    "opening",
    "rectangle",
    "white_tophat",
]

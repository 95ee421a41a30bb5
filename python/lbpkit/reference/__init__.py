"""The array functions again, in plain Python loops that follow the definitions step by step.

They have the same names and options as the fast ones, and share no arithmetic with them. They are
for reading and for checking results on small images: they are very slow, and they assume that the
arguments are valid.
"""

from .circle import (
    color_lbp_histogram,
    lbp_codes,
    lbp_histogram,
    lbp_variance_histogram,
    local_variance,
    variance_histogram,
)
from .distances import pairwise_distances
from .morphology import (
    black_tophat,
    closing,
    crop_object,
    dilate,
    erode,
    object_box,
    opening,
    white_tophat,
)
from .square import (
    block_means,
    co_lbp,
    co_lbp_scales,
    co_rlbp,
    co_rlbp_scales,
    cross_corner_codes,
    rlbp_codes,
    rlbp_histogram,
)

__all__ = [
    "black_tophat",
    "block_means",
    "closing",
    "co_lbp",
    "co_lbp_scales",
    "co_rlbp",
    "co_rlbp_scales",
    "color_lbp_histogram",
    "crop_object",
    "cross_corner_codes",
    "dilate",
    "erode",
    "lbp_codes",
    "lbp_histogram",
    "lbp_variance_histogram",
    "local_variance",
    "object_box",
    "opening",
    "pairwise_distances",
    "rlbp_codes",
    "rlbp_histogram",
    "variance_histogram",
    "white_tophat",
]

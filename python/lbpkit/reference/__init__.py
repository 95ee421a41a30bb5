"""The array functions again, in plain Python loops that follow the definitions step by step.

They have the same names and options as the fast ones, and share no arithmetic with them. They are
for reading and for checking results on small images: they are very slow, and they assume that the
arguments are valid.
"""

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
    "block_means",
    "co_lbp",
    "co_lbp_scales",
    "co_rlbp",
    "co_rlbp_scales",
    "cross_corner_codes",
    "rlbp_codes",
    "rlbp_histogram",
]

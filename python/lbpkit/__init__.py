"""Fast, exact texture features for images, and search by them."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from ._runtime import __version__, show_config
from .circle import (
    color_lbp_histogram,
    lbp_codes,
    lbp_histogram,
    lbp_variance_histogram,
    local_variance,
    variance_histogram,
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

if TYPE_CHECKING:
    from . import dask as dask
    from . import descriptors, morphology, reference, retrieval
    from . import plot as plot
    from . import skimage as skimage
    from . import sklearn as sklearn
    from .extraction import extract
    from .files import ImageError, find_images
    from .objects import region_table
    from .retrieval import Index, evaluate, pairwise_distances

# These load on first use, so that `import lbpkit` costs little more than NumPy.
_LAZY_MODULES = (
    "dask",
    "descriptors",
    "morphology",
    "plot",
    "reference",
    "retrieval",
    "skimage",
    "sklearn",
)
_LAZY_NAMES = {
    "ImageError": "files",
    "Index": "retrieval",
    "evaluate": "retrieval",
    "extract": "extraction",
    "pairwise_distances": "retrieval",
    "find_images": "files",
    "region_table": "objects",
}

__all__ = [
    "ImageError",
    "Index",
    "__version__",
    "block_means",
    "co_lbp",
    "co_lbp_scales",
    "co_rlbp",
    "co_rlbp_scales",
    "color_lbp_histogram",
    "cross_corner_codes",
    "descriptors",
    "evaluate",
    "extract",
    "find_images",
    "lbp_codes",
    "lbp_histogram",
    "lbp_variance_histogram",
    "local_variance",
    "morphology",
    "pairwise_distances",
    "reference",
    "region_table",
    "retrieval",
    "rlbp_codes",
    "rlbp_histogram",
    "show_config",
    "variance_histogram",
]

if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        if name in _LAZY_MODULES:
            return _import_module(f".{name}", __name__)
        if name in _LAZY_NAMES:
            return getattr(_import_module(f".{_LAZY_NAMES[name]}", __name__), name)
        raise AttributeError(f"module 'lbpkit' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*__all__, "skimage"})  # help() would fail on a module whose extra is missing

"""Maps, histograms and morphology of arrays beyond memory. Needs the extra ``dask``.

Each function has the name and options of one in `lbpkit` or `lbpkit.morphology`. It takes a Dask or
Zarr array, a memory map or any other array, and returns a lazy Dask array that equals the result on
the whole. Each chunk uses one thread unless `threads` says otherwise.
"""

from collections.abc import Callable
from typing import Any

from .. import circle, square
from .._extras import needs_extra
from ..morphology import filters

with needs_extra("dask"):
    from .histograms import histogram as _histogram
    from .maps import code_map as _map
    from .maps import morphology as _morphology


def _by_chunks(driver: Callable[..., Any], function: Callable[..., Any]) -> Callable[..., Any]:
    def lazy(image: Any, *arguments: Any, **options: Any) -> Any:
        return driver(function, image, *arguments, **options)

    lazy.__name__ = lazy.__qualname__ = function.__name__
    lazy.__doc__ = f"Chunk by chunk, as a lazy Dask array; there is no `out`.\n\n{function.__doc__}"
    return lazy


rlbp_codes = _by_chunks(_map, square.rlbp_codes)
cross_corner_codes = _by_chunks(_map, square.cross_corner_codes)
block_means = _by_chunks(_map, square.block_means)
lbp_codes = _by_chunks(_map, circle.lbp_codes)
local_variance = _by_chunks(_map, circle.local_variance)
co_rlbp = _by_chunks(_histogram, square.co_rlbp)
co_rlbp_scales = _by_chunks(_histogram, square.co_rlbp_scales)
co_lbp = _by_chunks(_histogram, square.co_lbp)
co_lbp_scales = _by_chunks(_histogram, square.co_lbp_scales)
rlbp_histogram = _by_chunks(_histogram, square.rlbp_histogram)
lbp_histogram = _by_chunks(_histogram, circle.lbp_histogram)
color_lbp_histogram = _by_chunks(_histogram, circle.color_lbp_histogram)
variance_histogram = _by_chunks(_histogram, circle.variance_histogram)
lbp_variance_histogram = _by_chunks(_histogram, circle.lbp_variance_histogram)
erode = _by_chunks(_morphology, filters.erode)
dilate = _by_chunks(_morphology, filters.dilate)
opening = _by_chunks(_morphology, filters.opening)
closing = _by_chunks(_morphology, filters.closing)
white_tophat = _by_chunks(_morphology, filters.white_tophat)
black_tophat = _by_chunks(_morphology, filters.black_tophat)

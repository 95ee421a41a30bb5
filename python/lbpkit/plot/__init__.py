"""Pictures of codes, matrices, crops and search results. Needs the extra ``plot``.

Each function returns a Matplotlib ``Figure``, which `save` writes and a notebook shows.
"""

from .._extras import needs_extra

with needs_extra("plot"):
    from .figures import code_maps, hits, matrices, overview, save, tophat_crop
    from .report import write_report

__all__ = ["code_maps", "hits", "matrices", "overview", "save", "tophat_crop", "write_report"]

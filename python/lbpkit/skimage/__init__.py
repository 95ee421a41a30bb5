"""Drop-ins for scikit-image: the same signatures and the same values, for 2-D images.

Change ``from skimage.feature import local_binary_pattern`` to
``from lbpkit.skimage import local_binary_pattern``, and likewise for ``skimage.morphology``.
"""

from .feature import local_binary_pattern
from .morphology import black_tophat, closing, dilation, erosion, opening, white_tophat

__all__ = [
    "black_tophat",
    "closing",
    "dilation",
    "erosion",
    "local_binary_pattern",
    "opening",
    "white_tophat",
]

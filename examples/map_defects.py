"""Scores each cell of a surface by how far its texture is from the usual one.

python map_defects.py IMAGE MAP.png
"""

import sys

import numpy as np
from PIL import Image

import lbpkit

SIDE = 32

with Image.open(sys.argv[1]) as image:
    size, cells = image.size, (image.height // SIDE, image.width // SIDE)
    histograms = lbpkit.lbp_variance_histogram(image, cells=cells).reshape(np.prod(cells), -1)

usual = np.median(histograms, axis=0)
scores = lbpkit.pairwise_distances(usual / usual.sum(), histograms).reshape(cells)
shades = Image.fromarray(np.uint8(255 * scores / max(scores.max(), 1e-9)))
shades.resize(size, Image.Resampling.NEAREST).save(sys.argv[2])
row, column = np.unravel_index(scores.argmax(), cells)
print(f"the least usual cell is at row {row}, column {column}")

"""Segments the bright cells of a grey 12-bit image, and writes each one's size and texture.

python describe_cells.py IMAGE CELLS.csv
"""

import sys

import pandas as pd
from skimage import filters, io, measure

import lbpkit

image = io.imread(sys.argv[1])
labels = measure.label(image > filters.threshold_otsu(image))

shapes = measure.regionprops_table(labels, properties=("label", "centroid", "eccentricity"))
textures = lbpkit.region_table(image, labels, "color-lbp-var", data_range=(0, 4095))
table = pd.DataFrame(shapes).merge(pd.DataFrame(textures), on="label")
table.to_csv(sys.argv[2], index=False)
print(f"{len(table)} cells")

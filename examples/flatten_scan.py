"""Removes shadows and uneven paper from an 8-bit scan of dark print.

python flatten_scan.py SCAN FLAT.png
"""

import sys

from PIL import Image

from lbpkit.morphology import black_tophat, disk

with Image.open(sys.argv[1]) as scan:
    ink = black_tophat(scan, disk(20))  # the disk must be wider than any stroke
Image.fromarray(255 - ink).save(sys.argv[2])

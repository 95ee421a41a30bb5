"""Keeps an index of a folder up to date, and lists the images that look like a query.

python search_folder.py FOLDER INDEX.lbpk QUERY
"""

import sys

import lbpkit

folder, path, query = sys.argv[1:]
with lbpkit.Index.build(folder, path) as index:
    for hit in index.search(query, k=4):
        print(f"{hit.distance:.3f}  {hit.name!r}")

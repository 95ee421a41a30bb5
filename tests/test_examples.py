"""The scripts in examples/."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from lbpkit._synthetic import texture
from test_extract import read


def run(name, *arguments):
    script = Path(__file__).parents[1] / "examples" / f"{name}.py"
    return subprocess.check_output([sys.executable, script, *arguments], text=True)


def test_classify_textures(textures):
    assert "100%" in run("classify_textures", textures)


def test_describe_cells(tmp_path):
    image = np.full((100, 100), 200, np.uint16)
    image[10:40, 10:40] = 3000 + texture("sand", 30, 0).astype(np.uint16)
    image[60:80, 50:70] = 3000
    Image.fromarray(image).save(tmp_path / "cells.tif")
    run("describe_cells", tmp_path / "cells.tif", tmp_path / "cells.csv")
    table = pd.read_csv(tmp_path / "cells.csv")
    assert table["pixel_count"].tolist() == [900, 400]
    assert table["variance_0"][0] < 0.1 < 0.8 < table["variance_0"][1]


def test_map_defects(tmp_path):
    surface = texture("weave", 256, 0)
    surface[70:90, 165:190] = texture("sand", 32, 0)[:20, :25]
    Image.fromarray(surface).save(tmp_path / "surface.png")
    assert "row 2, column 5" in run("map_defects", tmp_path / "surface.png", tmp_path / "map.png")


def test_flatten_scan(tmp_path):
    ink = np.zeros((120, 200), np.uint8)
    ink[40:80, 50:150:10] = 90
    Image.fromarray(np.linspace(120, 250, 200).astype(np.uint8) - ink).save(tmp_path / "scan.png")
    run("flatten_scan", tmp_path / "scan.png", tmp_path / "flat.png")
    assert abs(read(tmp_path / "flat.png").astype(int) - (255 - ink))[:, 25:].max() <= 2


def test_search_folder(textures, tmp_path):
    shown = run("search_folder", textures, tmp_path / "i.lbpk", textures / "wood" / "0.png")
    assert shown.count("wood/") == 4

"""`lbpkit extract`, `info` and `demo`, as a user runs them."""

import contextlib
import csv
import os
import subprocess
import sys

import numpy as np
import pytest

import lbpkit
from helpers import assert_same, run_cli
from lbpkit import descriptors
from lbpkit.files.features import write_features


def test_extract_to_npz(textures, tmp_path):
    options = ["-d", "rlbp", "--threshold", "3", "--cells", "2x1", "--set", "scale=5"]
    assert run_cli("extract", textures, "-o", tmp_path / "f.npz", *options).returncode == 0
    chosen = descriptors.RLBP(threshold=3, cells=(2, 1), scale=5)
    with np.load(tmp_path / "f.npz") as stored:
        assert_same(stored["features"], lbpkit.extract(textures, chosen), rtol=0)
        assert stored["names"].tolist() == lbpkit.find_images(textures)
        assert tuple(stored["feature_names"]) == chosen.feature_names
        assert descriptors.from_json(stored["descriptor"]) == chosen


def test_extract_to_csv_keeps_values_and_disarms_formulas(textures):
    folder = textures / "wood"
    (folder / "0.png").rename(folder / "=1+1,é.png")
    names = ["=1+1,é.png", "1.png"]
    assert run_cli("extract", *names, "-o", "f.csv", cwd=folder).returncode == 0
    with (folder / "f.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["name", *descriptors.CoRLBP().feature_names]
    assert [row[0] for row in rows] == ["'=1+1,é.png", "1.png"]
    expected = lbpkit.extract([folder / name for name in names])
    assert_same(np.array([row[1:] for row in rows], np.float32), expected, rtol=0)


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's file names")
def test_a_bad_file_is_named_and_the_rest_are_kept(textures, tmp_path):
    (textures / "bad\x1b[2J[red].jpg").write_bytes(b"")
    (textures / "wood" / "0.png").rename(textures / os.fsdecode(b"caf\xe9.png"))
    result = run_cli("extract", textures, tmp_path / "gone.png", "-o", tmp_path / "f.npz")
    assert result.returncode == 1
    assert r"bad\x1b[2J[red].jpg" in result.stderr
    assert "gone.png: No such file" in result.stderr
    with np.load(tmp_path / "f.npz") as stored:
        assert len(stored["names"]) == 24
        assert_same(stored["features"], lbpkit.extract(stored["names"]))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["textures", "-o", "f.txt"], ".npz or .csv"),
        (["textures", "-o", "missing/f.npz"], "missing"),
        (["textures", "-o", "f.npz", "-d", "sift"], "co-rlbp"),
        (["textures", "-o", "f.npz", "--threshold", "-1"], "threshold"),
        (["textures", "-o", "f.npz", "--threshold", "999"], "threshold"),
        (["textures", "-o", "f.npz", "--cells", "many"], "cells"),
        (["textures", "-o", "f.npz", "--set", "colour=red"], "no option"),
        (["empty", "-o", "f.npz"], "no image files"),
        (["nowhere", "-o", "f.npz"], "nowhere"),
    ],
)
def test_a_mistake_is_explained_and_keeps_the_old_output(textures, tmp_path, arguments, cause):
    (tmp_path / "empty").mkdir()
    (tmp_path / "f.npz").write_text("old")
    result = run_cli("extract", *arguments, cwd=tmp_path)
    assert result.returncode == 2
    assert cause in result.stderr
    assert (tmp_path / "f.npz").read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["empty", "f.npz", "textures"]


@pytest.mark.parametrize("name", ["f.npz", "f.csv"])
def test_an_interrupted_write_keeps_the_old_output(tmp_path, name):
    def rows():
        yield "first", np.zeros(1, np.float32)
        raise KeyboardInterrupt

    (tmp_path / name).write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_features(tmp_path / name, rows(), ["value"], "{}")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a pseudo-terminal")
def test_a_terminal_shows_a_progress_bar(textures, tmp_path):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "lbpkit", "extract", textures, "-o", tmp_path / "f.npz"]
    shown = b""
    with subprocess.Popen(command, stderr=theirs, env=os.environ | {"TERM": "xterm"}):
        os.close(theirs)
        with contextlib.suppress(OSError):  # the end of a terminal's output
            while True:
                shown += os.read(ours, 4096)
    os.close(ours)
    assert b"24/24" in shown


def test_info():
    shown = run_cli("info").stdout
    assert f"version: {lbpkit.__version__}" in shown
    assert all(name in shown for name in descriptors.BY_NAME)


def test_demo(tmp_path):
    assert run_cli("demo", "--keep", tmp_path / "made").stdout.count("10 of 10") == 6
    assert len(lbpkit.find_images(tmp_path / "made")) == 60
    assert "not empty" in run_cli("demo", "--keep", tmp_path / "made").stderr


def test_version():
    assert run_cli("--version").stdout.split() == ["lbpkit", lbpkit.__version__]


def test_options_after_a_name_are_parted_by_colons(textures, tmp_path):
    command = ["extract", textures, "-o", tmp_path / "f.npz", "-d"]
    assert "colons" in run_cli(*command, "lbp:points=16,radius=2").stderr
    assert "of 28 values" in run_cli(*command, "lbp:points=8,16:radius=1,2").stdout

"""Folders of files, on all cores."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

import lbpkit
from inputs import command, data, read
from lbpkit._runtime import worker_count
from report import within


def decode(path):
    with Image.open(path) as image:
        image.load()


def decode_all(paths):
    workers = worker_count(None)
    with ThreadPoolExecutor(workers) as pool:
        shares = [paths[start::workers] for start in range(workers)]
        list(pool.map(lambda share: [decode(path) for path in share], shares))


@pytest.mark.parametrize("name", ["wang", "brodatz"])
def test_extract(race, name):
    paths = lbpkit.find_images(data(name))
    expected = lbpkit.co_rlbp(read(paths[-1], "L")).ravel()
    np.testing.assert_array_equal(lbpkit.extract(data(name))[-1], expected)
    race(
        f"extract, {name}",
        lambda: lbpkit.extract(data(name)),
        within(1.4 if name == "wang" else None, "decoding alone", lambda: decode_all(paths)),
    )


def test_command(race, tmp_path):
    output = tmp_path / "features.npz"
    run = command("extract", data("wang"), "-o", output)
    run()
    np.testing.assert_array_equal(np.load(output)["features"], lbpkit.extract(data("wang")))
    race(
        "lbpkit extract, wang, with start-up",
        run,
        within(None, "extract", lambda: lbpkit.extract(data("wang"))),
    )

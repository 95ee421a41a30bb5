"""With other tools."""

import subprocess
import sys

import dask.array as da
import distributed
import numpy as np
import pytest
import zarr

import lbpkit
from inputs import command, data, image, stack, tiles
from lbpkit.sklearn import TextureTransformer
from report import Rival, within


def test_transformer(race):
    images, transformer = stack(2000, 64), TextureTransformer()
    np.testing.assert_array_equal(
        transformer.transform(images), lbpkit.co_rlbp(images).reshape(2000, -1)
    )
    direct = within(1.1, "co_rlbp", lambda: lbpkit.co_rlbp(images))
    race("TextureTransformer, 2,000 of 64²", lambda: transformer.transform(images), direct)


def test_start_up(race):
    def importing(name):
        return lambda: subprocess.check_call([sys.executable, "-c", f"import {name}"])

    race("import lbpkit", importing("lbpkit"), within(1.3, "import numpy", importing("numpy")))
    for arguments, goal in ((["--help"], 3), (["info"], None), (["demo"], None)):
        race(
            f"lbpkit {arguments[0]}",
            command(*arguments),
            within(goal, "import numpy", importing("numpy")),
        )


def test_show_and_evaluate_commands(race, tmp_path):
    photo = lbpkit.find_images(data("wang"))[0]
    blank = (
        "import matplotlib.figure, sys; figure = matplotlib.figure.Figure((15, 10));"
        "figure.subplots(3, 4); figure.savefig(sys.argv[1])"
    )
    race(
        "lbpkit show, a photograph",
        command("show", photo, "-o", tmp_path / "a.png"),
        within(
            None,
            "12 empty plots",
            lambda: subprocess.check_call([sys.executable, "-c", blank, tmp_path / "b.png"]),
        ),
    )
    race(
        "lbpkit evaluate, wang",
        command("evaluate", data("wang")),
        within(
            None,
            "lbpkit extract",
            command("extract", data("wang"), "-d", "texture", "-o", tmp_path / "a.npz"),
        ),
    )


def test_evaluate(race):
    vectors, labels = lbpkit.extract(tiles(4000, 128)), np.arange(4000) % 100
    index = lbpkit.Index.from_vectors(vectors, labels=labels)

    def numpy_arr():
        order = (-np.sqrt(vectors) @ np.sqrt(vectors).T).argsort(kind="stable")
        return (labels[order] == labels[:, None])[:, :40].mean()

    assert lbpkit.evaluate(index, include_query=True).arr == pytest.approx(numpy_arr(), abs=2e-3)
    race(
        "evaluate, 4,000 vectors",
        lambda: lbpkit.evaluate(index),
        Rival("NumPy product and sort", numpy_arr, 2),
    )


@pytest.fixture
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with (
        distributed.LocalCluster(host="127.0.0.1", **options) as cluster,
        cluster.get_client() as connected,
    ):
        yield connected


def test_a_cluster(race, client):
    paths = lbpkit.find_images(data("wang")) * 10
    remote = client.get_executor(pure=False)
    np.testing.assert_array_equal(
        lbpkit.extract(paths[:99], executor=remote), lbpkit.extract(paths[:99])
    )
    race(
        "extract, 10,000 files, two Dask workers",
        lambda: lbpkit.extract(paths, executor=remote),
        within(1.3, "two threads", lambda: lbpkit.extract(paths, threads=2)),
    )


def peak_megabytes():
    with open("/proc/self/status") as status:
        return int(status.read().split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def test_beyond_memory(record, client, tmp_path):
    stored = zarr.open(
        tmp_path / "a.zarr", mode="w", shape=(50_000, 50_000), chunks=(2000, 2000), dtype="u1"
    )
    tile = image("brodatz", 2000)
    for y, x in np.ndindex(25, 25):
        stored.blocks[y, x] = tile
    counts = lbpkit.dask.co_rlbp_scales(da.from_zarr(stored), normalize=False).compute()
    assert counts.sum() == 3 * 49_994**2
    assert lbpkit.dask.co_rlbp(stored).compute().sum() == pytest.approx(1)
    peak = max(client.run(peak_megabytes).values())
    record("a worker's peak memory, co_rlbp of a 50,000² Zarr array", peak, "MB", at_most=1000)

"""Chunked arrays, and a cluster of worker processes."""

import os
import pickle
import signal
import time
from dataclasses import dataclass
from pathlib import Path

import dask.array as da
import distributed
import numpy as np
import pytest
import zarr
from hypothesis import given, settings
from hypothesis import strategies as st

import lbpkit
import lbpkit.dask
from helpers import SEEDS, assert_same, regions, run_cli
from lbpkit import morphology

few = settings(max_examples=settings().max_examples // 4)
MAPS = {
    "rlbp_codes": {"scale": 5}, "cross_corner_codes": {"scale": 7}, "block_means": {"scale": 5},
    "lbp_codes": {"points": 12, "radius": 2.5}, "local_variance": {},
}  # fmt: skip
HISTOGRAMS = {
    "co_rlbp": {"weights": (1, 2, 4)}, "co_lbp": {}, "co_rlbp_scales": {"scales": (5, 3)},
    "co_lbp_scales": {"normalize": False}, "rlbp_histogram": {}, "lbp_histogram": {"radius": 2},
    "color_lbp_histogram": {}, "variance_histogram": {"bins": 5}, "lbp_variance_histogram": {},
}  # fmt: skip


def random_image(rng):
    """(pixels, the same in random chunks, (..., H, W))."""
    shape = (*[(), (), (3,)][rng.integers(3)], *rng.integers(7, 30, 2).tolist())
    pixels = rng.integers(100, 140, shape + [(), (3,)][rng.integers(2)], np.uint8)
    return (
        pixels,
        da.from_array(pixels, [int(rng.integers(n // 4 + 1, n + 1)) for n in pixels.shape]),
        shape,
    )


def computed(lazy):
    if isinstance(lazy, tuple):
        return tuple(map(computed, lazy))
    values = lazy.compute(scheduler="sync")
    assert (lazy.shape, lazy.dtype) == (values.shape, values.dtype)
    return values


@pytest.mark.parametrize("name", MAPS)
@few
@given(SEEDS)
def test_maps_equal_the_whole(name, rng):
    pixels, chunks, _ = random_image(rng)
    lazy = getattr(lbpkit.dask, name)(chunks, **MAPS[name])
    assert_same(computed(lazy), getattr(lbpkit, name)(pixels, **MAPS[name]), rtol=0)


@pytest.mark.parametrize("name", HISTOGRAMS)
@few
@given(SEEDS, st.data())
def test_histograms_equal_the_whole(name, rng, data):
    pixels, chunks, shape = random_image(rng)
    options = HISTOGRAMS[name] | data.draw(regions(shape))
    lazy = getattr(lbpkit.dask, name)(chunks, **options)
    assert_same(computed(lazy), getattr(lbpkit, name)(pixels, **options), rtol=0)


@pytest.mark.parametrize(
    "name", ["erode", "dilate", "opening", "closing", "white_tophat", "black_tophat"]
)
@few
@given(SEEDS)
def test_morphology_equals_the_whole(name, rng):
    pixels, chunks, _ = random_image(rng)
    footprint = rng.random(rng.integers(1, 14, 2)) < 0.3
    footprint[0, -1] = True
    heights = rng.integers(0, 9, footprint.shape) if rng.random() < 0.3 else None
    lazy = getattr(lbpkit.dask, name)(chunks, footprint, heights=heights)
    assert_same(computed(lazy), getattr(morphology, name)(pixels, footprint, heights=heights))


def test_mistakes_show_before_anything_is_computed():
    image = da.zeros((50, 50), dtype=np.uint16, chunks=20)
    with pytest.raises(ValueError, match="data_range"):
        lbpkit.dask.co_rlbp(image)
    with pytest.raises(ValueError, match="too small"):
        lbpkit.dask.co_lbp(image[:5])
    with pytest.raises(ValueError, match="mask must have"):
        lbpkit.dask.co_lbp(image, mask=image[1:] > 0)
    with pytest.raises(ValueError, match="empty"):
        lbpkit.dask.erode(image, np.zeros((3, 3), bool))


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with (
        distributed.LocalCluster(host="127.0.0.1", **options) as cluster,
        distributed.Client(cluster, set_as_default=False) as connected,
    ):
        yield connected


def test_zarr_and_a_memory_map_on_a_cluster(client, tmp_path, rng):
    pixels = rng.integers(0, 256, (900, 700), np.uint8)
    stored = zarr.open(
        tmp_path / "a.zarr", mode="w", shape=pixels.shape, chunks=(256, 256), dtype="u1"
    )
    stored[:] = pixels
    np.save(tmp_path / "a.npy", pixels)
    mapped = np.load(tmp_path / "a.npy", mmap_mode="r")
    assert len(pickle.dumps(lbpkit.dask.chunks.chunked(mapped))) < 10_000
    for source in (stored, da.from_zarr(stored), mapped):
        assert_same(
            client.compute(lbpkit.dask.co_rlbp(source)).result(), lbpkit.co_rlbp(pixels), rtol=0
        )
    part = client.compute(lbpkit.dask.lbp_codes(mapped[9:, ::2])).result()
    assert_same(part, lbpkit.lbp_codes(pixels[9:, ::2]))


def test_the_commands_on_a_cluster(client, textures, tmp_path):
    expected = lbpkit.extract(textures)
    for command, output in (("extract", "f.npz"), ("index", "i.lbpk")):
        options = ["-o", output, "-d", "co-rlbp", "--scheduler", client.scheduler.address]
        assert run_cli(command, "textures", *options, cwd=tmp_path).returncode == 0
    assert_same(np.load(tmp_path / "f.npz")["features"], expected, rtol=0)
    assert_same(lbpkit.Index.open(tmp_path / "i.lbpk").vectors(), expected, rtol=0)


@dataclass(frozen=True, kw_only=True)
class Fatal(lbpkit.descriptors.CoRLBP):
    """Kills the first worker that meets an image 80 pixels high."""

    marker: str = ""

    def __call__(self, image, **options):
        assert options["threads"] == 1
        if image.shape[0] == 80 and not os.path.exists(self.marker):
            Path(self.marker).touch()
            os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(0.005)
        return super().__call__(image, **options)


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")
def test_a_worker_is_killed_part_way(client, textures, tmp_path):
    paths = lbpkit.find_images(textures) * 5
    fatal = Fatal(marker=str(tmp_path / "killed"))
    assert_same(lbpkit.extract(paths, fatal, executor=client.get_executor()), lbpkit.extract(paths))
    assert (tmp_path / "killed").exists()

"""Morphology."""

import timeit
from itertools import product

import cv2
import numpy as np
import pytest
import scipy.ndimage

from inputs import as_type, extra_megabytes, image
from lbpkit import morphology
from lbpkit.morphology import ball, diamond, disk, rectangle
from report import Rival, within

OPERATIONS = {"white_tophat": cv2.MORPH_TOPHAT, "black_tophat": cv2.MORPH_BLACKHAT}
LENGTHS, DIAMETERS = (3, 5, 15, 51, 151, 501), (7, 15, 31, 51, 151)
# Each footprint, and how many times faster than OpenCV it should be.
FOOTPRINTS = {
    **{f"{n}×{n}": (rectangle(n, n), 2) for n in LENGTHS},
    **{f"1×{n}": (rectangle(1, n), 2) for n in LENGTHS},
    **{f"{n}×1": (rectangle(n, 1), 2) for n in LENGTHS},
    **{f"disk {n}": (disk(n // 2), 3 if n <= 31 else 15) for n in DIAMETERS},
    **{f"diamond {n}": (diamond(n // 2), 3 if n <= 31 else 15) for n in DIAMETERS},
    "random 15×15": (np.random.default_rng(0).random((15, 15)) < 0.5, 1),
}


def grid():
    for name, side, dtype, shape in product(
        OPERATIONS, (256, 1024, 4096), ("uint8", "uint16", "float32"), FOOTPRINTS
    ):
        if side == 4096 and shape.startswith("di") and shape.endswith("151") and dtype != "uint8":
            continue  # OpenCV needs many seconds for each call
        sampled = (name, side, dtype) == ("white_tophat", 1024, "uint8")
        yield pytest.param(name, side, dtype, shape, 1, marks=() if sampled else pytest.mark.full)
    for shape in ("3×3", "51×51", "disk 15"):
        yield "black_tophat", 4096, "uint16", shape, 2


def quickest(call):
    return min(timeit.repeat(call, number=1, repeat=5))


@pytest.mark.parametrize(("name", "side", "dtype", "shape", "threads"), list(grid()))
def test_against_opencv(race, name, side, dtype, shape, threads):
    pixels, _ = as_type(image("photo", side), dtype)
    footprint, goal = FOOTPRINTS[shape]
    kernel, copy, function = footprint.astype(np.uint8), pixels.copy(), getattr(morphology, name)
    cv2.setNumThreads(threads)

    def opencv():
        return cv2.morphologyEx(pixels, OPERATIONS[name], kernel)

    # OpenCV does not mirror the footprint for its dilation, so a lopsided one differs.
    if shape.startswith("random"):
        assert np.array_equal(morphology.erode(pixels, footprint), cv2.erode(pixels, kernel))
    else:
        assert np.array_equal(function(pixels, footprint, threads=threads), opencv())
    rivals = [Rival("OpenCV", opencv, goal)]
    if max(footprint.shape) <= 5 and quickest(opencv) < 4 * quickest(
        lambda: np.copyto(copy, pixels)
    ):
        rivals = [Rival("OpenCV", opencv), within(2, "np.copyto", lambda: np.copyto(copy, pixels))]
    title = f"{name}, {shape}, {side}² {dtype}" + (", 2 threads" if threads == 2 else "")
    race(title, lambda: function(pixels, footprint, threads=threads), *rivals)


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float32"])
def test_ball(race, dtype):
    # SciPy's integers wrap, so the values and heights leave it room.
    pixels = (image("photo", 256) // 2 + 64).astype(dtype)
    footprint, heights = ball(25, height=40)
    heights = heights.round()

    def peer():
        return scipy.ndimage.white_tophat(pixels, footprint=footprint, structure=heights)

    def ours():
        return morphology.white_tophat(pixels, footprint, heights=heights, threads=1)

    assert np.array_equal(ours()[50:-50, 50:-50], peer()[50:-50, 50:-50])  # its border differs
    race(f"white_tophat, ball 51, 256² {dtype}", ours, Rival("SciPy", peer, 50))


@pytest.mark.parametrize(
    ("large", "small", "factor", "dtype"),
    [("501×501", "51×51", 1.5, dtype) for dtype in ("uint8", "uint16", "float32")]
    + [("disk 151", "disk 51", None, "uint8")],
)
def test_growth(race, large, small, factor, dtype):
    pixels, _ = as_type(image("photo", 4096), dtype)

    def call(shape):
        return lambda: morphology.white_tophat(pixels, FOOTPRINTS[shape][0], threads=1)

    race(f"white_tophat, {large}, 4096² {dtype}", call(large), within(factor, small, call(small)))


def test_memory(record):
    setup = "image = np.ones((8192, 8192), 'u1'); out = image.copy(); m = lbpkit.morphology"
    extra = extra_megabytes(setup, "m.white_tophat(image, m.disk(250), out=out, threads=1)")
    record(
        "extra memory, disk(250) on 8192², in bands of 501 rows", extra / (501 * 8192e-6), "bands"
    )

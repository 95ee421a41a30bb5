"""The square window."""

from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context

import numpy as np
import pytest
from skimage.feature import local_binary_pattern

import lbpkit
from inputs import as_type, extra_megabytes, image, stack
from loops import co_rlbp_counts
from report import Rival, within


def skimage_lbp(pixels):
    return local_binary_pattern(pixels, 8, 1, "uniform")


def check(pixels, matrix):
    counts = co_rlbp_counts(pixels, 5)
    expected = np.tensordot([0.6, 0.3, 0.1], counts / counts[0].sum(), 1)
    np.testing.assert_allclose(matrix, expected, rtol=2e-7)


@pytest.mark.parametrize("content", ["brodatz", "photo", "noise", "flat"])
def test_co_rlbp(race, content):
    pixels, real = image(content), image("brodatz")
    check(pixels, lbpkit.co_rlbp(pixels))
    goal = 100 if lbpkit._core.instruction_set() == "avx512" else 80
    rivals = [
        Rival(
            "scikit-image (8, 1)", lambda: skimage_lbp(pixels), 60 if content == "flat" else goal
        ),
        Rival("Numba loop", lambda: co_rlbp_counts(pixels, 5), 8),
    ]
    if content == "flat":
        rivals.append(within(1.5, "brodatz", lambda: lbpkit.co_rlbp(real, threads=1)))
    race(f"co_rlbp, 1024², {content}", lambda: lbpkit.co_rlbp(pixels, threads=1), *rivals)


@pytest.mark.parametrize(("kind", "factor"), [("uint16", 2), ("rgb", 1.3)])
def test_other_pixels(race, kind, factor):
    grey = image("photo")
    pixels, data_range = (image("rgb"), None) if kind == "rgb" else as_type(grey, kind)
    check(grey, lbpkit.co_rlbp(pixels, data_range=data_range))
    race(
        f"co_rlbp, 1024², {kind}",
        lambda: lbpkit.co_rlbp(pixels, data_range=data_range, threads=1),
        within(factor, "uint8 grey", lambda: lbpkit.co_rlbp(grey, threads=1)),
    )


@pytest.mark.parametrize("content", ["brodatz", "photo", "noise", "flat"])
def test_rlbp_codes(race, content):
    pixels = image(content)
    expected = lbpkit.reference.rlbp_codes(pixels[:9, :200])[:-1, :-1]
    np.testing.assert_array_equal(lbpkit.rlbp_codes(pixels)[:8, :199], expected)
    race(
        f"rlbp_codes, 1024², {content}",
        lambda: lbpkit.rlbp_codes(pixels, threads=1),
        Rival("scikit-image (8, 1)", lambda: skimage_lbp(pixels), 400),
    )


def test_small_images(race):
    batch, one, tiny = stack(10_000, 28), image("brodatz", 100), image("brodatz", 8)
    check(batch[-1], lbpkit.co_rlbp(batch)[-1])
    check(one, lbpkit.co_rlbp(one))
    race(
        "co_rlbp, 10,000 of 28²",
        lambda: lbpkit.co_rlbp(batch, threads=1),
        Rival("scikit-image loop", lambda: [skimage_lbp(pixels) for pixels in batch], 20),
    )
    race(
        "co_rlbp, one 100²",
        lambda: lbpkit.co_rlbp(one, threads=1),
        Rival("scikit-image (8, 1)", lambda: skimage_lbp(one), 40),
    )
    race(
        "co_rlbp, one 8²",
        lambda: lbpkit.co_rlbp(tiny),
        within(10, "np.add", lambda: np.add(tiny, tiny)),
    )


@cache
def workload(name):
    return image("brodatz", 4096) if name == "4096²" else stack(1000, 128)


def four_times(name, threads):
    return [lbpkit.co_rlbp(workload(name), threads=threads) for _ in range(4)][-1].sum()


@pytest.mark.parametrize("name", ["4096²", "1,000 of 128²"])
def test_two_threads(race, name):
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:

        def processes():
            return list(pool.map(four_times, [name] * 2, [1] * 2))

        def threads():
            return [four_times(name, 2), four_times(name, 2)]

        assert processes() == threads()
        race(f"8 × co_rlbp, {name}, 2 threads", threads, within(1 / 0.9, "2 processes", processes))


def test_the_largest_images(race):
    huge, usual = image("brodatz", 16384), image("brodatz")
    assert lbpkit.co_rlbp_scales(huge, normalize=False).sum() == 3 * 16378**2
    race(
        "co_rlbp, 16,384²",
        lambda: lbpkit.co_rlbp(huge, threads=1),
        within(1.3, "256 of 1024²", lambda: [lbpkit.co_rlbp(usual, threads=1) for _ in range(256)]),
    )


@pytest.mark.parametrize(
    ("kind", "array"),
    [
        ("uint8", "np.ones((20_000, 20_000), 'u1')"),
        ("float64, transposed", "np.ones((20_000, 20_000)).T"),
        ("big-endian RGB, flipped", "np.ones((20_000, 20_000, 3), '>u2')[::-1, ::-1]"),
        ("int64", "np.ones((20_000, 20_000), 'i8')"),
    ],
)
def test_memory(record, kind, array):
    extra = extra_megabytes(f"image = {array}", "lbpkit.co_rlbp(image, threshold=1)")
    record(f"extra memory, 20,000², {kind}", extra, "MB", at_most=64)

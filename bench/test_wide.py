"""Wide."""

from dataclasses import replace
from functools import partial

import cv2
import diplib
import mahotas
import numpy as np
import pytest
import skimage.morphology
from skimage.feature import local_binary_pattern

import lbpkit
from cases import FIXED, LARGE, LARGEST, drawn
from lbpkit import morphology, reference
from loops import co_rlbp_counts
from report import Rival, within

pytestmark = pytest.mark.filterwarnings("ignore:Applying `local_binary_pattern`")

TIME_SHARE = 0.2  # of --seconds, since there are so many rows

# Each function's options, and the methods of scikit-image's (8, 1) LBP that stand beside it.
MAPS = {
    "rlbp_codes": ({}, ["default"]),
    "cross_corner_codes": ({"scale": 5}, ["default"]),
    "block_means": ({"scale": 7}, []),
    "lbp_codes": ({}, ["uniform"]),
    "local_variance": ({}, ["var"]),
}
HISTOGRAMS = {
    **{
        name: ({}, ["default"]) for name in ("co_rlbp", "co_rlbp_scales", "co_lbp", "co_lbp_scales")
    },
    "rlbp_histogram": ({}, ["default"]),
    "lbp_histogram": ({}, ["uniform"]),
    "color_lbp_histogram": ({}, ["uniform"]),
    "variance_histogram": ({}, ["var"]),
    "lbp_variance_histogram": ({}, ["uniform", "var"]),
}
FILTERS = {
    "erode": (cv2.MORPH_ERODE, "Erosion", morphology.rectangle(3, 3)),
    "dilate": (cv2.MORPH_DILATE, "Dilation", morphology.disk(4)),
    "opening": (cv2.MORPH_OPEN, "Opening", morphology.rectangle(9, 9)),
    "closing": (cv2.MORPH_CLOSE, "Closing", morphology.diamond(6)),
    "white_tophat": (cv2.MORPH_TOPHAT, "Opening", morphology.disk(12)),
    "black_tophat": (cv2.MORPH_BLACKHAT, "Closing", morphology.rectangle(25, 25)),
}


def pytest_generate_tests(metafunc):
    full = metafunc.config.getoption("--full")
    cases = FIXED + drawn(metafunc.config.getoption("--seed"), 24 if full else 6) + LARGE * full
    if metafunc.function not in (test_histogram, test_region_table):
        cases = list(
            dict.fromkeys(
                replace(case, region="") for case in cases if case not in FIXED or not case.region
            )
        )
    if metafunc.function is test_region_table:
        cases = [case for case in cases if case.region == "labels"]
    metafunc.parametrize(
        "case", cases + [LARGEST] * (full and metafunc.function is test_filter), ids=str
    )


def grey(pixels):
    return (
        pixels
        if pixels.ndim == 2
        else (pixels @ np.float32([0.3, 0.59, 0.11])).astype(pixels.dtype)
    )


def opencv_type(pixels):
    return pixels.astype(np.float32) if pixels.dtype == np.int32 else pixels


def numpy_block_means(pixels):
    means = cv2.boxFilter(
        opencv_type(grey(pixels)), -1 if pixels.itemsize == 8 else cv2.CV_32F, (3, 3)
    )
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(means, 2, "edge"), (5, 5))
    return windows[:, :, ::2, ::2].astype(np.float32)


def skimage_histograms(pixels, methods, regions):
    maps = [local_binary_pattern(grey(pixels), 8, 1, method) for method in methods]
    codes = np.nan_to_num(maps[0], copy=False).clip(0, 255).astype(np.intp)
    if "cells" in regions:
        y, x = (
            np.arange(n) * count // n
            for n, count in zip(codes.shape, regions["cells"], strict=True)
        )
        regions = {"labels": y[:, None] * regions["cells"][1] + x}
    if "labels" in regions:
        codes += regions["labels"] * (10 if methods[0] == "uniform" else 256)
    return np.bincount(codes[regions["mask"]] if "mask" in regions else codes.ravel())


@pytest.mark.parametrize("name", MAPS)
def test_map(race, name, case):
    (pixels, data_range), (options, methods) = case.pixels(), MAPS[name]
    ours = partial(
        getattr(lbpkit, name), pixels, data_range=data_range, threads=case.threads, **options
    )
    found, expected = (
        ours(),
        getattr(reference, name)(pixels[:9, :9], data_range=data_range, **options),
    )
    found, expected = (one if isinstance(one, tuple) else [one] for one in (found, expected))
    for one, other in zip(found, expected, strict=True):
        np.testing.assert_allclose(one[:6, :6], other[:6, :6], 2e-7)
    peer = Rival("OpenCV and NumPy", lambda: numpy_block_means(pixels), 2)
    if methods:
        peer = Rival("scikit-image", lambda: local_binary_pattern(grey(pixels), 8, 1, *methods), 2)
    race(
        f"{name}, {case}",
        ours,
        peer,
        within(None, "a copy", lambda: [one.copy("K") for one in found]),
    )


@pytest.mark.parametrize("name", HISTOGRAMS)
def test_histogram(race, name, case):
    (pixels, data_range), regions, (options, methods) = (
        case.pixels(),
        case.regions(),
        HISTOGRAMS[name],
    )
    function = partial(getattr(lbpkit, name), data_range=data_range, **options)
    expected = getattr(reference, name)(pixels[:9, :9], data_range=data_range, **options)
    np.testing.assert_allclose(function(pixels[:9, :9]), expected, 2e-7)
    ours = partial(function, pixels, threads=case.threads, **regions)
    np.testing.assert_array_equal(ours(), function(pixels.copy("C"), threads=1, **regions))
    peers = [Rival("scikit-image", lambda: skimage_histograms(pixels, methods, regions), 2)]
    if name.startswith("co_rlbp") and case.dtype == "uint8" and pixels.ndim == 2 and not regions:
        peers.append(Rival("Numba loop", lambda: co_rlbp_counts(pixels, 5), 2))
    if name == "lbp_histogram" and not regions:
        peers.append(Rival("mahotas", lambda: mahotas.features.lbp(grey(pixels), 1, 8), 2))
    plain = np.ascontiguousarray(grey(replace(case, dtype="uint8").pixels()[0]))
    cv2.setNumThreads(case.threads)
    limit = within(None, "calcHist", lambda: cv2.calcHist([plain], [0], None, [256], [0, 256]))
    race(f"{name}, {case}", ours, *peers, limit)


def test_region_table(race, case):
    (pixels, data_range), regions = case.pixels(), case.regions()
    ours = partial(
        lbpkit.region_table,
        pixels,
        regions["labels"],
        "lbp",
        data_range=data_range,
        threads=case.threads,
    )
    expected = lbpkit.lbp_histogram(pixels, data_range=data_range, **regions)
    np.testing.assert_array_equal(np.transpose(list(ours().values())[2:]), expected)
    peer = Rival("scikit-image", lambda: skimage_histograms(pixels, ["uniform"], regions), 2)
    race(f"region_table, {case}", ours, peer)


@pytest.mark.parametrize("name", FILTERS)
def test_filter(race, name, case):
    pixels, (operation, dip_name, footprint) = case.pixels()[0], FILTERS[name]
    ours = partial(getattr(morphology, name), pixels, footprint, threads=case.threads)
    kernel = footprint.astype(np.uint8)
    element = (
        diplib.SE(list(footprint.shape), "rectangular")
        if footprint.all()
        else diplib.SE(diplib.Image(footprint))
    )
    cv2.setNumThreads(case.threads), diplib.SetNumberOfThreads(case.threads)

    def opencv():
        return cv2.morphologyEx(opencv_type(pixels), operation, kernel)

    def dip():
        result = np.asarray(getattr(diplib, dip_name)(pixels, element))
        return pixels - result if "tophat" in name else result

    np.testing.assert_array_equal(ours(), opencv())
    peers = [Rival("OpenCV", opencv, 2)] + [Rival("DIPlib", dip, 2)] * (
        pixels.ndim == 2 and case != LARGEST
    )
    race(f"{name}, {case}", ours, *peers, within(None, "a copy", lambda: pixels.copy("K")))


def test_object_box(race, case):
    pixels, data_range = case.pixels()
    assert morphology.object_box(pixels[:30, :30], data_range=data_range) == reference.object_box(
        pixels[:30, :30], data_range=data_range
    )
    cv2.setNumThreads(case.threads)

    def opencv():
        levels = pixels if pixels.dtype.kind == "u" else np.uint16(pixels * (65535 / data_range[1]))
        levels = cv2.cvtColor(levels, cv2.COLOR_RGB2GRAY) if pixels.ndim == 3 else levels
        detail = cv2.morphologyEx(levels, cv2.MORPH_BLACKHAT, np.ones((15, 15), np.uint8))
        edges = cv2.threshold(detail, 0, 1, cv2.THRESH_OTSU)[1]
        sums = (np.cumsum(edges.sum(axis, np.uint16)) for axis in (1, 0))
        return [one.searchsorted([0.02 * one[-1], 0.98 * one[-1]]) for one in sums]

    ours = partial(morphology.object_box, pixels, data_range=data_range, threads=case.threads)
    race(f"object_box, {case}", ours, Rival("OpenCV and NumPy", opencv, 2))


@pytest.mark.parametrize("name", ["local_binary_pattern", "white_tophat"])
def test_drop_in(race, name, case):
    pixels = case.pixels()[0]
    pixels = pixels[..., 1] if pixels.ndim == 3 else pixels
    theirs = local_binary_pattern if name[0] == "l" else skimage.morphology.white_tophat
    arguments = (pixels, 8, 1) if name[0] == "l" else (pixels, morphology.disk(3))
    ours = partial(getattr(lbpkit.skimage, name), *arguments, threads=case.threads)
    np.testing.assert_array_equal(ours(), theirs(*arguments))
    race(f"skimage.{name}, {case}", ours, Rival("scikit-image", lambda: theirs(*arguments), 2))

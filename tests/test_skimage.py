"""The drop-ins against the installed scikit-image."""

import inspect
import warnings

import numpy as np
import pytest
import skimage.feature
import skimage.morphology
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import lbpkit.skimage as ours
from helpers import SEEDS, WIDTHS, assert_same, instruction_sets, laid_out, random_levels

METHODS = ["default", "ror", "uniform", "nri_uniform", "var"]
OPERATIONS = ["erosion", "dilation", "opening", "closing", "white_tophat", "black_tophat"]
MODES = ["reflect", "constant", "nearest", "mirror", "wrap", "max", "min", "ignore"]


def check_lbp(image, points, radius, method):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about floats
        expected = skimage.feature.local_binary_pattern(image.copy(), points, radius, method)
    for threads, name in enumerate(instruction_sets(), 1):
        codes = ours.local_binary_pattern(image, points, radius, method, threads=threads)
        assert_same(codes, expected, name, rtol=0)


@pytest.mark.parametrize("method", METHODS)
@given(SEEDS, st.sampled_from(["u1", "u1", "?", "i1", "u2", "i2", "i4", "u8", "f2", "f4", "f8"]))
def test_lbp_on_random_images(method, rng, dtype):
    values = random_levels(rng, rng.permutation([rng.integers(1, 30), rng.choice(WIDTHS)]), 255)
    if dtype[0] == "f":
        values = values / 255 - 0.3
        values[rng.random(values.shape) < rng.choice([0, 0.02])] = rng.choice([np.nan, np.inf])
    image = laid_out(rng, (values - 100 * (dtype[0] == "i")).astype(dtype))
    radius = rng.choice([1, 2, 3, 1.5, rng.uniform(0.1, 6), rng.uniform(6, 100)])
    check_lbp(image, rng.integers(1, 32), radius, method)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("points", "radius"), [(8, 1), (16, 2)])
def test_lbp_across_tiles_with_flat_areas(method, points, radius, rng):
    image = np.kron(rng.integers(0, 256, (12, 190)), np.ones((6, 6), int)).astype(np.uint8)
    check_lbp(image, points, radius, method)
    check_lbp(image.T, points, radius, method)


@pytest.mark.parametrize("method", METHODS)
def test_lbp_on_real_images(method, data):
    for name in ("brodatz/D101.gif", "wang/dinosaurs/400.jpg"):
        with Image.open(data / name) as file:
            check_lbp(np.asarray(file.convert("L")), 24, 3, method)


def test_32_points_give_the_true_code(rng):
    image = rng.integers(0, 256, (40, 40), np.uint8)
    wrapped = skimage.feature.local_binary_pattern(image, 32, 4)
    codes = ours.local_binary_pattern(image, 32, 4)
    assert_same(codes, wrapped % 2**32, rtol=0)
    whole = codes.astype(np.uint64)
    turns = [(whole >> np.uint64(k) | whole << np.uint64(32 - k)) % 2**32 for k in range(32)]
    assert_same(ours.local_binary_pattern(image, 32, 4, "ror"), np.min(turns, axis=0) * 1.0, rtol=0)
    for method in METHODS[2:]:
        check_lbp(image, 32, 4, method)


@pytest.mark.parametrize("name", OPERATIONS)
@pytest.mark.parametrize("mode", MODES)
@given(SEEDS, st.sampled_from(["u1", "?", "i1", "u2", "i2", "i4", "u4", "i8", "f4", "f8"]))
def test_morphology(name, mode, rng, dtype):
    if dtype == "i8" and mode in ("max", "ignore"):
        dtype = "i4"  # SciPy overflows on the largest int64
    image = rng.integers(0, 2 if dtype == "?" else 120, rng.integers(4, 30, 2)).astype(dtype)
    footprint = rng.random(rng.integers(1, 8, 2)) < rng.choice([0.5, 1])
    footprint.flat[rng.integers(footprint.size)] = True
    footprint = [footprint, footprint, None, [(footprint, 2), (np.ones((2, 3)), 1)]][
        rng.integers(4)
    ]
    options = {"mode": mode, "cval": 1 if dtype == "?" else 60.5}
    with np.errstate(invalid="ignore"):
        expected = getattr(skimage.morphology, name)(image, footprint, **options)
        if name.endswith("tophat") and dtype[0] == "u":
            inner = skimage.morphology.opening if name[0] == "w" else skimage.morphology.closing
            wraps = (np.greater if name[0] == "w" else np.less)(
                inner(image, footprint, **options), image
            )
            expected[wraps] = 0
        assert_same(getattr(ours, name)(image, footprint, **options), expected, rtol=0)
        assert getattr(ours, name)(image, footprint, image, **options) is image
    assert_same(image, expected, rtol=0)


@pytest.mark.parametrize("name", ours.__all__)
def test_signatures(name):
    def described(function):
        parameters = inspect.signature(function).parameters.values()
        return [
            (one.name, one.kind, one.default)
            for one in parameters
            if one.name not in ("threads", "shift_x", "shift_y")
        ]

    theirs = getattr(skimage.morphology if name in OPERATIONS else skimage.feature, name)
    assert described(getattr(ours, name)) == described(theirs)


IMAGE = np.zeros((8, 8), np.uint8)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ours.local_binary_pattern(IMAGE, 33, 1), "P must be from 1 to 32"),
        (lambda: ours.local_binary_pattern(IMAGE, 8, -1), "R must be above 0"),
        (lambda: ours.local_binary_pattern(IMAGE, 8, 1, "riu2"), "method"),
        (lambda: ours.local_binary_pattern(IMAGE[None], 8, 1), "2-D"),
        (lambda: ours.erosion(IMAGE[None]), "2-D"),
        (lambda: ours.erosion(IMAGE, shift_x=True), "shift_x"),
        (lambda: ours.erosion(IMAGE, mode="edge"), "mode"),
        (lambda: ours.erosion(IMAGE, mode="constant", cval=-1), "cval"),
        (lambda: ours.erosion(IMAGE, np.ones(3)), "footprint"),
        (lambda: ours.erosion(IMAGE, out=IMAGE[1:]), "out"),
    ],
)
def test_what_is_not_supported_is_refused_by_name(call, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        call()

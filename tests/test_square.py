"""The square window against its reference, on each instruction set."""

import hashlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import lbpkit
from helpers import (
    WIDTHS,
    assert_same,
    check_against_reference,
    images,
    instruction_sets,
    random_levels,
    regions,
)
from lbpkit import reference

SCALES = st.sampled_from([3, 5, 7])
SHARES_OF_RANGE = st.sampled_from([None, None, 1e-9, 0.01, 0.04, 0.5, 0.999, 1])


def check(name, image, **options):
    check_against_reference(getattr(lbpkit, name), getattr(reference, name), image, **options)


@pytest.mark.parametrize("name", ["rlbp_codes", "cross_corner_codes"])
@given(images(), SHARES_OF_RANGE, SCALES, st.booleans())
def test_code_maps(name, case, share, scale, ternary):
    image, options, _, span = case
    check(name, image, threshold=share and share * span, scale=scale, ternary=ternary, **options)


@given(images(), SCALES)
def test_block_means(case, scale):
    image, options, _, span = case
    expected = reference.block_means(image, scale=scale, **options)
    for _ in instruction_sets():
        means = lbpkit.block_means(image, scale=scale, **options)
        assert means.dtype == np.float32
        np.testing.assert_allclose(means, expected, rtol=2e-7, atol=1e-14 * span)


@given(images(least=7), SHARES_OF_RANGE, SCALES, st.booleans(), st.booleans(), st.data())
def test_rlbp_histogram(case, share, scale, ternary, normalize, data):
    image, options, shape, span = case
    options |= data.draw(regions(shape)) | {"threshold": share and share * span}
    check("rlbp_histogram", image, scale=scale, ternary=ternary, normalize=normalize, **options)


@pytest.mark.parametrize("name", ["co_rlbp_scales", "co_lbp_scales"])
@given(images(least=7), st.lists(SCALES, min_size=1, unique=True), st.booleans(), st.data())
def test_matrices_by_scale(name, case, scales, normalize, data):
    image, options, shape, _ = case
    check(name, image, scales=scales, normalize=normalize, **options, **data.draw(regions(shape)))


@pytest.mark.parametrize("name", ["co_rlbp", "co_lbp"])
@given(images(least=7), st.sampled_from([(0.6, 0.3, 0.1), (1, 1, 1), [0, 2, 0]]), st.data())
def test_fused_matrices(name, case, weights, data):
    image, options, shape, _ = case
    check(name, image, weights=weights, **options, **data.draw(regions(shape)))


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_every_width_around_the_vector_sizes(dtype, rng):
    for width in WIDTHS:
        image = random_levels(rng, (9, width + 6), np.iinfo(dtype).max).astype(dtype)
        check("co_rlbp_scales", image, threshold=3, normalize=False)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("scale", [3, 5, 7])
def test_saturation_at_black_and_white(dtype, scale, rng):
    top = np.iinfo(dtype).max
    image = np.kron(rng.choice([0, top], (4, 6)), np.ones((4, 4), int)).astype(dtype)
    image[rng.random(image.shape) < 0.1] ^= dtype(top)
    for threshold in (1, top // 2, top // 2 + 1, top - 1, top):
        check("rlbp_codes", image, threshold=threshold, scale=scale)


@pytest.mark.parametrize(("dtype", "scale"), [("u1", 5), ("u1", 7), ("u2", 5), ("u2", 7)])
def test_every_block_sum_is_divided_exactly(dtype, scale):
    """The north block takes each possible sum, against centres just either side of its mean."""
    top, count, middle = np.iinfo(dtype).max, 6 if scale == 5 else 9, scale // 2
    sums = np.arange(count * top + 1)
    windows = np.zeros((scale, len(sums), scale), dtype)
    for i, (y, x) in enumerate(np.ndindex(middle, 3)):
        windows[y, :, middle - 1 + x] = (sums + i) // count
    for shift in (-1, 0, 1, 2):
        centres = np.clip(sums // count + shift, 0, top)
        windows[middle, :, middle] = centres
        expected = (sums >= (centres + 1) * count) | (sums <= (centres - 1) * count)
        for _ in instruction_sets():
            cross, _ = lbpkit.cross_corner_codes(
                windows.reshape(scale, -1), threshold=1, scale=scale
            )
            np.testing.assert_array_equal(cross[middle, middle::scale] % 2, expected)


@pytest.mark.parametrize("shape", [(130, 2100), (2100, 130), (700, 700), (30011, 9), (9, 30011)])
@pytest.mark.parametrize("layout", ["C", "F", "rgb", "uint16"])
def test_tiles_and_threads_leave_no_seam(shape, layout, rng):
    image = rng.integers(100, 125, (*shape, 3) if layout == "rgb" else shape, np.uint8)
    image = image.astype("u2" if layout == "uint16" else "u1", order="F" if layout == "F" else "C")
    grey = np.asarray(Image.fromarray(image).convert("L")) if layout == "rgb" else image
    padded = np.pad(grey.astype(np.int32), 3, mode="edge")

    def shifted(array, y, x, margin):
        return array[
            margin + y : array.shape[0] - margin + y, margin + x : array.shape[1] - margin + x
        ]

    def digit(y, x):
        difference = shifted(boxes, 2 * y, 2 * x, 2) - 9 * grey.astype(np.int32)
        return (difference >= 45).astype(int) - (difference <= -45)

    boxes = sum(shifted(padded, y - 1, x - 1, 1) for y, x in np.ndindex(3, 3))
    cross = digit(-1, 0) + 2 * digit(0, 1) + 4 * digit(1, 0) + 8 * digit(0, -1)
    corner = digit(-1, -1) + 2 * digit(-1, 1) + 4 * digit(1, 1) + 8 * digit(1, -1)
    bins = ((cross + 15) * 31 + corner + 15)[3:-3, 3:-3]
    labels = rng.integers(0, 4, shape)
    by_label = [np.bincount(bins[labels[3:-3, 3:-3] == i], minlength=961) for i in range(4)]
    for _ in instruction_sets():
        for threads in (1, 2, 5):
            options = {"threshold": 5, "threads": threads}
            codes = lbpkit.cross_corner_codes(image, scale=7, **options)
            assert_same(codes, (cross.astype(np.int8), corner.astype(np.int8)))
            options |= {"scales": [7], "normalize": False}
            assert_same(lbpkit.co_rlbp_scales(image, **options).ravel(), sum(by_label))
            cells = lbpkit.co_rlbp_scales(image, cells=(3, 2), **options)
            assert_same(cells.sum(axis=(0, 1)).ravel(), sum(by_label))
            labelled = lbpkit.co_rlbp_scales(image, labels=labels, **options)
            assert_same(labelled.reshape(3, -1), np.array(by_label[1:]))


def test_a_threaded_batch_equals_its_images(rng):
    batch = rng.integers(90, 130, (3, 200, 28, 28), np.uint8)
    expected = np.array([[lbpkit.co_rlbp(image) for image in row] for row in batch])
    for threads in (1, 2, 3):
        assert_same(lbpkit.co_rlbp(batch, threads=threads), expected, rtol=0)


def test_an_empty_batch():
    assert lbpkit.co_rlbp(np.zeros((0, 9, 9), np.uint8)).shape == (0, 31, 31)
    assert lbpkit.rlbp_codes(np.zeros((0, 9, 9), np.uint8)).shape == (0, 9, 9)


@pytest.mark.heavy
def test_counts_past_32_bits():
    side = 66_000
    counts = lbpkit.rlbp_histogram(
        np.broadcast_to(np.zeros(side, "u1"), (side, side)), normalize=False
    )
    assert counts[255] == counts.sum() == (side - 2) ** 2 > 2**32


@pytest.mark.parametrize("module", [lbpkit, reference])
@pytest.mark.parametrize("scale", [3, 5, 7])
def test_golden_window(golden, module, scale):
    window = np.array(golden["window"]["pixels"], np.uint8)
    expected = golden["window"]["at_centre"][f"scale {scale}"]
    assert module.rlbp_codes(window, scale=scale)[3, 3] == expected["rlbp"]
    for kind in ("ternary", "binary"):
        codes = module.cross_corner_codes(window, scale=scale, ternary=kind == "ternary")
        assert [code[3, 3] for code in codes] == expected[f"{kind} cross, corner"]


def test_golden_files(golden, data):
    def digest(counts):
        return hashlib.sha256(counts.astype("<i8").tobytes()).hexdigest()

    for name, expected in golden["files"].items():
        with Image.open(data.parent / name) as file:
            image = np.asarray(file.convert("L"))
        for _ in instruction_sets():
            for function in (lbpkit.co_rlbp_scales, lbpkit.co_lbp_scales):
                counts = function(image, normalize=False)
                assert digest(counts) == expected[f"{function.__name__} sha256"]
            counts = lbpkit.rlbp_histogram(image, normalize=False)
            assert digest(counts) == expected["rlbp_histogram scale 3 sha256"]


def test_a_window_worked_out_by_hand():
    window = np.array([[105, 104, 95], [96, 100, 200], [0, 100, 110]], np.uint8)
    assert lbpkit.rlbp_codes(window)[1, 1] == 1 - 4 + 8 + 16 - 64
    assert lbpkit.rlbp_codes(window, ternary=False)[1, 1] == 1 + 2 + 8 + 16 + 32
    matrix = lbpkit.co_rlbp_scales(window, scales=[3], normalize=False)[0]
    assert np.argwhere(matrix).tolist() == [[15 + 2, 15 + 1 - 2 + 4 - 8]]

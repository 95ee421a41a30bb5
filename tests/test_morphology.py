"""Morphology against its reference, against OpenCV, and against its own laws."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from helpers import (
    SEEDS,
    WIDTHS,
    assert_same,
    check_against_reference,
    fenced,
    instruction_sets,
    laid_out,
    random_levels,
)
from lbpkit import morphology, reference
from lbpkit.morphology.filters import DTYPE_NAMES
from lbpkit.morphology.planning import plan_for

OPENCV = {
    "erode": cv2.MORPH_ERODE,
    "dilate": cv2.MORPH_DILATE,
    "opening": cv2.MORPH_OPEN,
    "closing": cv2.MORPH_CLOSE,
    "white_tophat": cv2.MORPH_TOPHAT,
    "black_tophat": cv2.MORPH_BLACKHAT,
}


def random_image(rng, shape, dtype):
    if dtype == "bool":  # true is any byte but zero, as in the arrays that Pillow makes
        return rng.choice(np.uint8([0, 1, 255]), shape).view(bool)
    if dtype.startswith("float"):
        values = rng.normal(0, 100, shape)
        values[rng.random(shape) < rng.choice([0, 0.02])] = rng.choice([np.inf, -np.inf])
        return values.astype(dtype)
    limits = np.iinfo(dtype)
    return (random_levels(rng, shape, limits.max - limits.min) + limits.min).astype(dtype)


def random_footprint(rng, most=8):
    """Rectangles, long lines, lopsided blobs and scatter, which need not hold their centre."""
    shape = [rng.integers(1, most, 2), (rng.integers(1, 5 * most), rng.integers(1, 3)),
             (1, rng.integers(1, 5 * most))][rng.choice([0, 0, 0, 1, 2])]  # fmt: skip
    kind = rng.integers(3)
    footprint = rng.random(shape) < (1 if kind == 0 else 0.9 if kind == 1 else 0.4)
    footprint[tuple(rng.integers(shape))] = True
    padding = rng.integers(0, 4, (2, 2)) * (rng.random() < 0.4)
    padding[tuple(rng.integers(2, size=2))] += 150 * (rng.random() < 0.05)  # far from its origin
    return np.pad(footprint, padding)


def random_shape(rng):
    size = [int(rng.integers(1, 7)), int(rng.choice(WIDTHS))][:: rng.choice([1, 1, -1])]
    return [(*size,), (*size,), (*size, int(rng.integers(1, 5))), (2, *size, 1)][rng.integers(4)]


@pytest.mark.parametrize("name", OPENCV)
@given(SEEDS, st.sampled_from(DTYPE_NAMES))
def test_flat_footprints(name, rng, dtype):
    image = laid_out(rng, random_image(rng, random_shape(rng), dtype))
    fast, slow = getattr(morphology, name), getattr(reference, name)
    check_against_reference(fast, slow, image, random_footprint(rng), rtol=0)


@pytest.mark.parametrize("name", OPENCV)
@given(
    SEEDS, st.sampled_from(DTYPE_NAMES[1:]), st.sampled_from([3, 300, 4095, 1e5, 2**28 - 1, 2**32])
)
def test_heights(name, rng, dtype, tallest):
    image = laid_out(rng, random_image(rng, random_shape(rng), dtype))
    footprint = random_footprint(rng, 6)
    heights = np.clip(rng.uniform(-1.5, 1.5, footprint.shape), -1, 1) * tallest
    if rng.random() < 0.5:  # rows alike, as in a ball
        footprint, heights = (
            np.vstack([footprint, footprint[::-1]]),
            np.vstack([heights, heights[::-1]]),
        )
    fast, slow = getattr(morphology, name), getattr(reference, name)
    check_against_reference(fast, slow, image, footprint, heights=heights, rtol=0)


@given(SEEDS, st.sampled_from(DTYPE_NAMES), st.booleans())
def test_the_laws(rng, dtype, with_heights):
    image = random_image(rng, rng.integers(1, 90, 2), dtype)
    footprint = random_footprint(rng, rng.choice([8, 30, 120]))
    options = {}
    if with_heights and dtype != "bool":
        options["heights"] = rng.uniform(-40, 40, footprint.shape)
    opened = morphology.opening(image, footprint, **options)
    closed = morphology.closing(image, footprint, **options)
    assert (opened <= image).all()
    assert (image <= closed).all()
    assert (morphology.white_tophat(image, footprint, **options) >= 0).all()
    assert (morphology.black_tophat(image, footprint, **options) >= 0).all()
    for once, again in [(opened, morphology.opening), (closed, morphology.closing)]:
        atol = 1e-3 if options and dtype.startswith("float") else 0
        np.testing.assert_allclose(again(once, footprint, **options) + 0.0, once + 0.0, 0, atol)


def ring(radius):
    return morphology.disk(radius) & ~np.pad(morphology.disk(radius - 4), 4)


SYMMETRIC = {
    **{f"rectangle{size}": morphology.rectangle(*size) for size in
       [(3, 3), (1, 5), (15, 1), (19, 21), (21, 67), (151, 1), (1, 151), (501, 501)]},
    **{f"disk{radius}": morphology.disk(radius) for radius in (1, 3, 7, 25)},
    **{f"diamond{radius}": morphology.diamond(radius) for radius in (2, 8, 25)},
    "ring": ring(14),
    "slant": np.eye(31, dtype=bool) | np.eye(31, k=1, dtype=bool) | np.eye(31, k=-1, dtype=bool),
    "cross": cv2.getStructuringElement(cv2.MORPH_CROSS, (31, 41)),
}  # fmt: skip


@pytest.mark.parametrize("shape", SYMMETRIC)
@pytest.mark.parametrize(
    ("dtype", "size"), [("uint8", (331, 701)), ("float32", (70, 2300)), ("uint16", (150, 190, 3))]
)
def test_equal_to_opencv_with_threads_and_in_place(shape, dtype, size, rng):
    image = rng.integers(0, 256 ** min(np.dtype(dtype).itemsize, 2), size).astype(dtype)
    footprint = SYMMETRIC[shape]
    for name, code in OPENCV.items():
        function = getattr(morphology, name)
        expected = cv2.morphologyEx(image, code, footprint.astype(np.uint8))
        for threads, _ in enumerate(instruction_sets(), 1):
            assert np.array_equal(function(image, footprint, threads=threads), expected)
        scratch = image.copy()
        assert function(scratch, footprint, out=scratch, threads=3) is scratch
        assert np.array_equal(scratch, expected)


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float32", "float64"])
@pytest.mark.parametrize("channels", [1, 2, 3])
def test_every_small_rectangle_equals_opencv(dtype, channels, rng):
    """Each width has a plan of its own, and the shortest read the caller's rows without a copy."""
    for rows, columns in np.ndindex(10, 29):
        footprint = np.ones((rows + 1, columns + 1), np.uint8)
        size = rng.choice([2, 45]), rng.choice([5, 24, 48, 64, 67, 192, 193, 256])
        image = fenced(rng.integers(0, 256, (*size, channels)).astype(dtype))
        eroded = cv2.erode(image, footprint).reshape(image.shape)
        opened = cv2.dilate(eroded[::-1, ::-1], footprint).reshape(image.shape)[::-1, ::-1]
        for _ in instruction_sets():
            assert np.array_equal(morphology.erode(image, footprint), eroded)
            assert np.array_equal(morphology.white_tophat(image, footprint), image - opened)


@pytest.mark.parametrize(
    "footprint", [np.ones((3, 3)), np.ones((1, 5)), [[1, 1, 1], [0, 0, 0]], [[1], [0], [1]]]
)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_nan_is_found_at_every_position(footprint, dtype):
    for position in np.ndindex(3, 53):
        image = np.zeros((3, 53), dtype)
        image[position] = np.nan
        for _ in instruction_sets():
            with pytest.raises(ValueError, match="NaN"):
                morphology.dilate(image, footprint)


@pytest.mark.parametrize("rows", [2, 5, 40])
@pytest.mark.parametrize("columns", [1, 4, 9, 20])
@pytest.mark.parametrize("shift", [-3000, -90, 90, 3000])
def test_a_footprint_that_lies_beside_the_image(rows, columns, shift, rng):
    footprint = np.pad(np.ones((rows, columns)), [(0, 0), (max(shift, 0), max(-shift, 0))])
    image = random_image(rng, (3, 11), "float32")
    for name in ("erode", "dilate", "white_tophat"):
        check_against_reference(
            getattr(morphology, name), getattr(reference, name), image, footprint
        )


@pytest.mark.parametrize("name", OPENCV)
@pytest.mark.parametrize("at_start", [False, True])
def test_no_layout_of_out_reads_past_the_image(name, at_start, rng):
    image, square = fenced(rng.integers(0, 999, (8, 100), "u2"), at_start), np.ones((3, 3), "u1")
    unaligned = np.empty(1601, "u1")[1:].view("u2").reshape(8, 100)
    for out in (image.copy("F"), image.astype(">u2"), np.empty((8, 200), "u2")[:, ::2], unaligned):
        for _ in instruction_sets():
            getattr(morphology, name)(image, square, out=out)
            assert np.array_equal(out, cv2.morphologyEx(image, OPENCV[name], square))


@given(SEEDS)
def test_large_lopsided_footprints_equal_a_plain_loop(rng):
    image = rng.normal(size=rng.choice([40, 300, 1500], 2, replace=False)).astype(np.float32)
    footprint = random_footprint(rng, 16)
    reach = max(footprint.shape)
    padded = np.pad(image, reach, constant_values=np.inf)
    expected = np.full_like(image, np.inf)
    for y, x in np.argwhere(footprint) - np.array(footprint.shape) // 2 + reach:
        np.minimum(expected, padded[y : y + image.shape[0], x : x + image.shape[1]], out=expected)
    assert np.array_equal(morphology.erode(image, footprint, threads=3), expected)
    assert np.array_equal(-morphology.dilate(-image[::-1, ::-1], footprint)[::-1, ::-1], expected)
    opened = morphology.dilate(expected, footprint, threads=1)
    assert np.array_equal(morphology.opening(image, footprint, threads=2), opened)
    assert np.array_equal(morphology.opening(image, footprint, out=image, threads=3), opened)


@given(SEEDS, st.sampled_from(DTYPE_NAMES))
def test_out_may_have_any_layout_or_overlap_the_input(rng, dtype):
    image, footprint = random_image(rng, random_shape(rng), dtype), random_footprint(rng)
    expected = morphology.white_tophat(image, footprint)
    out = laid_out(rng, image.copy())
    if out.base.flags.writeable:
        out.flags.writeable = True
        assert np.array_equal(morphology.white_tophat(image, footprint, out=out), expected)
        out[...] = image
        assert np.array_equal(morphology.white_tophat(out, footprint, out=out), expected)
    assert np.array_equal(morphology.white_tophat(image, footprint, out=image[::-1]), expected)


def test_integers_saturate_once_at_the_end():
    image, footprint, heights = np.uint8([[5, 9, 5]]), [[1]], [[20]]
    assert morphology.erode(image, footprint, heights=heights).tolist() == [[0, 0, 0]]
    assert morphology.opening(image, footprint, heights=heights).tolist() == [[5, 9, 5]]
    spike = np.int16([[-32768, 32767, -32768]])
    assert morphology.white_tophat(spike, np.ones((1, 3))).tolist() == [[0, 32767, 0]]


def test_work_grows_only_with_the_diameter():
    def loads(footprint):
        return plan_for(footprint, None, np.dtype("u1"), False, 1).loads

    assert loads(morphology.rectangle(501, 501)) < 60
    for radius in (25, 100, 250):
        assert loads(morphology.disk(radius)) < 4 * (2 * radius + 1)
        assert loads(morphology.diamond(radius)) < 4 * (2 * radius + 1)


def test_footprints():
    assert morphology.disk(2).sum(axis=1).tolist() == [1, 3, 5, 3, 1]
    assert morphology.disk(3).sum(axis=1).tolist() == [1, 5, 5, 7, 5, 5, 1]
    assert morphology.diamond(3).sum(axis=1).tolist() == [1, 3, 5, 7, 5, 3, 1]
    footprint, heights = morphology.ball(5, height=10)
    assert_same(footprint, morphology.disk(5))
    assert heights[5, [0, 1, 2, 5]] == pytest.approx([0, 6, 8, 10])
    assert morphology.ball(0, height=3)[1].tolist() == [[3]]


def test_golden_files(golden, data):
    for name, expected in golden["files"].items():
        with Image.open(data.parent / name) as file:
            image = np.asarray(file.convert("L"))
        assert (
            morphology.white_tophat(image, np.ones((15, 15))).sum()
            == expected["white_tophat 15x15 sum"]
        )
        assert (
            morphology.black_tophat(image, np.ones((4, 6))).sum()
            == expected["black_tophat 4x6 sum"]
        )


@given(SEEDS, st.sampled_from(["black", "white"]), st.sampled_from([0, 0.02, 0.1]))
def test_object_box_equals_the_reference(rng, tophat, trim):
    image = rng.integers(120, 124, (30, 36, 3), np.uint8)
    (top, bottom), (left, right) = np.sort(rng.integers(0, 31, (2, 2)))
    image[top:bottom, left:right] = random_levels(rng, (bottom - top, right - left, 3), 255)
    options = {"footprint": np.ones((3, 5)), "tophat": tophat, "trim": trim, "min_size": 6}
    assert morphology.object_box(image, **options) == reference.object_box(image, **options)
    grey, deep = image[..., 0], image[..., 0] * np.uint16(257)
    expected = reference.object_box(grey, **options)
    for same in (grey, grey.copy("F"), laid_out(rng, grey), deep, laid_out(rng, deep)):
        for data_range in (None, (0, np.iinfo(same.dtype).max)):
            assert morphology.object_box(same, data_range=data_range, **options) == expected


def test_crop_object():
    image = np.full((80, 90), 200, np.uint8)
    assert morphology.crop_object(image).shape == (80, 90)
    image[20:51:2, 30:71:2] = 0
    cropped = morphology.crop_object(image)
    assert np.shares_memory(cropped, image)
    assert_same(cropped, image[20:51, 30:71])
    assert_same(cropped, reference.crop_object(image))


IMAGE, SQUARE = np.zeros((9, 90), np.float32), np.ones((3, 3), bool)
WITH_NAN = np.pad(IMAGE, (0, 1), constant_values=np.nan)


@pytest.mark.parametrize(
    ("image", "footprint", "options", "cause"),
    [
        (IMAGE, ~SQUARE, {}, "empty"),
        (IMAGE, np.ones((0, 3)), {}, "empty"),
        (IMAGE, 3, {}, "two axes"),
        (IMAGE, np.ones((3, 3, 3)), {}, "two axes"),
        (IMAGE, np.arange(9).reshape(3, 3), {}, "heights="),
        (IMAGE, np.broadcast_to(True, (10**6, 10**6)), {}, "limit"),
        (IMAGE, np.ones((1, 70_000)), {}, "limit"),
        (IMAGE, SQUARE, {"heights": np.ones((3, 2))}, "shape"),
        (IMAGE, SQUARE, {"heights": SQUARE * np.nan}, "NaN"),
        (IMAGE > 0, SQUARE, {"heights": SQUARE * 1}, "bool"),
        (IMAGE.astype(np.int64), SQUARE, {}, "int64"),
        (IMAGE[0], SQUARE, {}, "two axes"),
        (WITH_NAN, SQUARE, {}, "NaN"),
        (WITH_NAN[:, ::-2], SQUARE, {}, "NaN"),
        (IMAGE, SQUARE, {"out": IMAGE[1:].copy()}, "shape"),
        (IMAGE, SQUARE, {"out": IMAGE.astype(float)}, "dtype"),
        (IMAGE, SQUARE, {"out": np.broadcast_to(IMAGE, IMAGE.shape)}, "writeable"),
    ],
)
def test_bad_input_names_its_cause(image, footprint, options, cause):
    for _ in instruction_sets():
        with pytest.raises((ValueError, TypeError), match=cause):
            morphology.white_tophat(image, footprint, **options)


def test_a_nan_is_found_before_the_input_is_overwritten(rng):
    image = rng.random((300, 100))
    image[-1, -1] = np.nan
    before = image.copy()
    with pytest.raises(ValueError, match="NaN"):
        morphology.erode(image, SQUARE, out=image)
    assert_same(image, before, rtol=0)

"""Levels, ranges, axes and regions, and the errors for bad input."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from PIL import Image

import lbpkit
from helpers import SEEDS, assert_same, instruction_sets, laid_out, random_levels
from lbpkit import _core
from lbpkit._picture import Picture
from lbpkit.reference.pixels import shrink

GREY = np.random.default_rng(1).integers(90, 140, (20, 24), np.uint8)


def test_one_picture_gives_one_result_at_any_depth():
    for threshold in (None, 7):
        expected = lbpkit.co_rlbp(GREY, threshold=threshold)
        for image, unit, data_range in [
            (GREY.astype(np.uint16) * 257, 257, (0, 65535)),
            (GREY / 255, 1 / 255, None),
            (GREY / np.float32(255), np.float32(1 / 255), None),
            (GREY.astype(float), 1, (0, 255)),
            (GREY.astype(int) - 1000, 1, (-1000, -745)),
            (np.dstack([GREY] * 3), 1, None),
        ]:
            options = {"threshold": threshold and threshold * unit, "data_range": data_range}
            assert_same(lbpkit.co_rlbp(image, **options), expected, rtol=0)


def test_the_range_is_needed_only_where_it_matters():
    for image in (GREY.astype(np.uint16), GREY.astype(np.int64) - 2**62, GREY.tolist()):
        assert_same(lbpkit.co_lbp(image), lbpkit.co_lbp(GREY))
        assert_same(lbpkit.co_rlbp(image, threshold=5), lbpkit.co_rlbp(GREY))
        with pytest.raises(ValueError, match="data_range"):
            lbpkit.co_rlbp(image)


def test_grey_equals_pillows_for_every_colour():
    colours = np.arange(2**24, dtype="<u4").view(np.uint8).reshape(4096, 4096, 4)[::5, :, :3].copy()
    expected = lbpkit.rlbp_codes(np.asarray(Image.fromarray(colours).convert("L")), threshold=1)
    for _ in instruction_sets():
        assert np.array_equal(lbpkit.rlbp_codes(colours, threshold=1), expected)


def test_a_palette_image_gives_its_colours_and_not_its_indices():
    image = Image.fromarray(255 - GREY, "P")
    image.putpalette([255 - index for index in range(256) for _ in "rgb"])
    assert_same(lbpkit.co_rlbp(image), lbpkit.co_rlbp(GREY))


def test_a_region_without_counted_pixels():
    labels = np.zeros(GREY.shape, int)
    labels[0, 0], labels[10, 10] = 5, 10**12
    shares = lbpkit.co_rlbp(GREY, labels=labels)
    assert np.isnan(shares[0]).all()
    assert shares[1].sum() == pytest.approx(1)
    assert lbpkit.rlbp_histogram(GREY, labels=labels, normalize=False).sum(axis=1).tolist() == [
        0,
        1,
    ]
    assert lbpkit.co_rlbp(GREY, labels=labels * 0).shape == (0, 31, 31)


@given(SEEDS)
def test_shrinking_equals_the_reference(rng):
    top = int(rng.choice([255, 65535]))
    size = tuple(int(side) for side in rng.integers(1, 20, 2))
    shape = [side * 2 if rng.random() < 0.3 else side + rng.integers(30) for side in size]
    image = random_levels(rng, (*shape, 3), top).astype(np.min_scalar_type(top))
    for new_top in (255, 65535):
        expected = [shrink(image[..., i], *size, Fraction(new_top, top)) for i in range(3)]
        for _ in instruction_sets():
            picture = Picture(laid_out(rng, image), True, (0, top))
            shrunk = picture.shrunk(size, None, to_bytes=new_top == 255)
            np.testing.assert_array_equal(shrunk.pixels, np.dstack(expected))
            assert shrunk.data_range == (0, new_top)


def with_value(value, dtype=float):
    image = np.zeros((300, 300), dtype)
    image[-1, -1] = value
    return image


@pytest.mark.parametrize(
    ("image", "options", "error", "cause"),
    [
        (np.zeros(9, "u1"), {}, ValueError, "two axes"),
        (None, {}, ValueError, "two axes"),
        ("photo.jpg", {}, TypeError, "extract"),
        (GREY[:6], {}, ValueError, "7×7"),
        (GREY[:0], {}, ValueError, "too small"),
        (np.zeros((9, 9, 4), "u1"), {}, ValueError, "channels"),
        (np.zeros((9, 9, 2), "u1"), {}, ValueError, "channels"),
        (np.zeros((9, 9, 9), "u1"), {"channels": "rgb"}, ValueError, "length 3 or 4"),
        (GREY, {"channels": "hsv"}, ValueError, "channels"),
        (GREY.astype(complex), {}, TypeError, "complex"),
        (GREY.astype(str), {}, TypeError, "bool, integers or floats"),
        (np.ma.masked_equal(GREY, 100), {}, ValueError, "masked"),
        (GREY, {"threshold": 0}, ValueError, "threshold"),
        (GREY, {"threshold": -1}, ValueError, "threshold"),
        (GREY, {"threshold": 256}, ValueError, "threshold"),
        (GREY, {"threshold": np.nan}, ValueError, "threshold"),
        (GREY, {"threshold": "5"}, TypeError, "threshold"),
        (GREY / 255, {"threshold": 5}, ValueError, "own units"),
        (GREY / 1, {}, ValueError, "data_range.*np.clip"),
        (with_value(np.nan), {}, ValueError, "NaN.*data_range"),
        (with_value(np.inf, "f2"), {"data_range": (0, 1e9)}, ValueError, "infinity"),
        (with_value(np.nan), {"mask": np.zeros((300, 300), bool)}, ValueError, "NaN"),
        (with_value(-1e-9), {}, ValueError, "np.clip"),
        (with_value(4096, "u2"), {"data_range": (0, 4095)}, ValueError, "np.clip"),
        (with_value(-1, "i8"), {"data_range": (0, 255)}, ValueError, "np.clip"),
        (with_value(65536, "i4"), {"threshold": 5}, ValueError, "data_range"),
        (GREY, {"data_range": 255}, TypeError, "low, high"),
        (GREY, {"data_range": (5, 5)}, ValueError, "data_range"),
        (GREY, {"data_range": (300, 400)}, ValueError, "data_range"),
        (GREY, {"weights": (1, 2)}, ValueError, "weights"),
        (GREY, {"weights": (1, -1, 1)}, ValueError, "weights"),
        (GREY, {"threads": 0}, ValueError, "threads"),
        (GREY, {"threads": 1.5}, TypeError, "threads"),
        (GREY, {"mask": GREY}, TypeError, "bool"),
        (GREY, {"mask": GREY.T > 0}, ValueError, "mask.*shape"),
        (GREY, {"mask": GREY[0] > 0}, ValueError, "mask.*shape"),
        (GREY, {"labels": GREY / 1}, TypeError, "integers"),
        (GREY, {"labels": -GREY.astype(int)}, ValueError, "positive"),
        (GREY, {"labels": GREY, "label_ids": [1, 1]}, ValueError, "once"),
        (GREY, {"labels": GREY, "cells": (2, 2)}, ValueError, "not both"),
        (GREY, {"label_ids": [1]}, ValueError, "labels="),
        (GREY, {"cells": (0, 2)}, ValueError, "cells"),
        (GREY, {"cells": (21, 2)}, ValueError, "cells"),
        (GREY, {"cells": 4}, TypeError, "rows, columns"),
    ],
)
def test_bad_input_names_its_cause(image, options, error, cause):
    for _ in instruction_sets():
        with pytest.raises(error, match=cause):
            lbpkit.co_rlbp(image, **options)


@pytest.mark.parametrize("scales", [(4,), (3, 3), (), (3.0,)])
def test_bad_scales(scales):
    with pytest.raises(ValueError, match="scale"):
        lbpkit.co_rlbp_scales(GREY, scales=scales)


@pytest.mark.parametrize(
    "change",
    [
        {"image": GREY[0]},
        {"image": GREY.astype(object)},
        {"colour": True},
        {"shape": (512,)},
        {"shape": (-511, -1)},
        {"op": _core.rlbp_codes(3, 5)},
        {"form": _core.HistogramForm(True, (1, 1))},
        {"mask": GREY[1:] > 0},
        {"labels": GREY},
        {"labels": GREY[None], "ids": np.ones(1, np.uint64)},
        {"labels": GREY / 1, "ids": np.ones(1, np.uint64)},
        {"cells": (-1, 1)},
        {"cells": (2**40, 2**40)},
    ],
)
def test_the_extension_checks_for_itself(change):
    arguments = {
        "op": _core.rlbp_bins(3, 5), "image": GREY, "colour": False,
        "levels": _core.Levels(1, False, 0, 0, 0, 255), "form": _core.HistogramForm(True, ()),
        "shape": (511,), "mask": None, "labels": None, "ids": None, "cells": None, "threads": 1,
    }  # fmt: skip
    assert _core.histograms(*arguments.values()).shape == (511,)
    with pytest.raises((ValueError, TypeError)):
        _core.histograms(*(arguments | change).values())

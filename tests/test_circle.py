"""The circle against its reference, on each instruction set, and its invariances."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import lbpkit
from helpers import SEEDS, assert_same, check_against_reference, images, instruction_sets, regions
from lbpkit import descriptors, reference

MAPPINGS = ["raw", "ri", "u2", "riu2", "riut"]
RADII = st.sampled_from([1, 1, 2, 3, 0.5, 1.5, 2.236, 0.00001])
BINS = st.sampled_from(
    [{}, {}, {"bins": 2}, {"bins": 9}, {"bins": 256}, {"edges": [0, 0.001, 4, 50.5]}]
)


@st.composite
def patterns(draw, counted):
    rng = draw(SEEDS)
    mapping = str(rng.choice(MAPPINGS))
    most = {"raw": 16, "ri": 12}.get(mapping, 32) if counted else 32
    options = {"points": min(int(rng.choice([4, 8, 16, 17, 32, *rng.integers(2, 33, 5)])), most)}
    if mapping == "riut" and rng.random() < 0.5:
        options["uniformity"] = rng.integers(options["points"] + 1)
    return options | {"mapping": mapping}


@st.composite
def counted_images(draw):
    radius = draw(RADII)
    image, options, shape, _ = draw(images(least=2 * math.ceil(radius) + 1))
    return image, options | draw(regions(shape)) | {
        "radius": radius,
        "normalize": draw(st.booleans()),
    }


def check(name, image, **options):
    check_against_reference(getattr(lbpkit, name), getattr(reference, name), image, **options)


@given(images(), patterns(counted=False), RADII | st.just(9.5))
def test_lbp_codes(case, pattern, radius):
    check("lbp_codes", case[0], radius=radius, **pattern, **case[1])


@given(images(), st.integers(2, 32), RADII)
def test_local_variance(case, points, radius):
    check("local_variance", case[0], points=points, radius=radius, **case[1])


@pytest.mark.parametrize("name", ["lbp_histogram", "color_lbp_histogram"])
@given(counted_images(), patterns(counted=True))
def test_lbp_histograms(name, case, pattern):
    check(name, case[0], **pattern, **case[1])


@given(counted_images(), st.sampled_from([2, 4, 4, 8, 11, 32]), BINS)
def test_variance_histogram(case, points, bins):
    check("variance_histogram", case[0], points=points, **bins, **case[1])


@given(counted_images(), patterns(counted=True), BINS)
def test_lbp_variance_histogram(case, pattern, bins):
    if pattern["mapping"] == "raw":
        pattern["points"] = min(pattern["points"], 9 if bins.get("bins") == 256 else 13)
    check("lbp_variance_histogram", case[0], **pattern, **bins, **case[1])


@pytest.mark.parametrize("mapping", MAPPINGS)
def test_a_histogram_is_the_bincount_of_its_map_less_the_margin(mapping, rng):
    image = rng.integers(0, 4, (150, 2200), np.uint8)
    options = {"points": 16, "radius": 2.5, "mapping": mapping}
    codes = lbpkit.lbp_codes(image, threads=1, **options)
    assert_same(codes[70:76, :9], reference.lbp_codes(image[67:79, :12], **options)[3:9, :9])
    for threads, _ in enumerate(instruction_sets(), 1):
        assert_same(lbpkit.lbp_codes(image, threads=threads, **options), codes)
        counts = lbpkit.lbp_histogram(image, normalize=False, threads=threads, **options)
        expected = np.bincount(codes[3:-3, 3:-3].ravel(), minlength=len(counts))
        if mapping == "ri":
            assert len(counts) == 4116
            counts, expected = counts[counts > 0], expected[expected > 0]
        assert_same(counts, expected)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize(("points", "radius"), [(8, 1), (16, 2), (24, 3), (32, 2.7), (7, 1.3)])
def test_a_flat_patch_of_every_level_is_all_ones_without_variance(dtype, points, radius):
    patches = np.arange(np.iinfo(dtype).max + 1, dtype=dtype).reshape(-1, 1, 1, 1)
    for _ in instruction_sets():
        codes = lbpkit.lbp_codes(patches, points=points, radius=radius, mapping="raw")
        assert (codes == 2**points - 1).all()
        assert not lbpkit.local_variance(patches, points=points, radius=radius).any()


@pytest.mark.parametrize(
    ("points", "radius"), [(4, 1), (8, 1), (12, 1.5), (16, 2), (24, 3), (32, 4.2)]
)
def test_position_turns_and_mirrors_change_nothing(points, radius, rng):
    image = rng.integers(100, 103, (90, 1300), np.uint8)
    options = {"points": points, "radius": radius}
    whole = lbpkit.lbp_codes(image, mapping="raw", **options)
    part = lbpkit.lbp_codes(image[17:70, 611:790], mapping="raw", **options)
    assert_same(part[5:-5, 5:-5], whole[22:65, 616:785])
    counts = lbpkit.lbp_histogram(image, normalize=False, **options)
    for changed in (np.rot90(image), np.rot90(image, 2), image[::-1], image[:, ::-1], image.T):
        assert_same(lbpkit.lbp_histogram(changed, normalize=False, **options), counts)


def test_a_variance_on_an_edge_goes_up_at_any_depth(rng):
    window = np.uint8([[0, 12, 0], [10, 0, 10], [0, 12, 0]])  # variance 1, the third edge
    assert lbpkit.variance_histogram(window, points=4).argmax() == 3
    image = rng.integers(0, 6, (60, 60), np.uint8)
    for points in (4, 8):
        expected = lbpkit.lbp_variance_histogram(image, points=points)
        assert_same(lbpkit.lbp_variance_histogram(image / 255, points=points), expected)
        deep = lbpkit.lbp_variance_histogram(
            image * np.uint16(257), points=points, data_range=(0, 65535)
        )
        assert_same(deep, expected)
    edges = np.array([0.25, 1, 2])
    assert_same(
        lbpkit.variance_histogram(image / 255, points=4, edges=edges / 255**2),
        lbpkit.variance_histogram(image, points=4, edges=edges),
    )


@pytest.mark.parametrize("module", [lbpkit, reference])
@pytest.mark.parametrize(("points", "radius"), [(8, 1), (16, 2), (24, 3)])
def test_golden_window(golden, module, points, radius):
    window = np.array(golden["window"]["pixels"], np.uint8)
    expected = golden["window"]["at_centre"][f"points {points}, radius {radius}"]
    options = {"points": points, "radius": radius}
    for mapping in ("raw", "riu2", "riut"):
        assert module.lbp_codes(window, mapping=mapping, **options)[3, 3] == expected[mapping]
    assert module.local_variance(window, **options)[3, 3] == pytest.approx(
        expected["variance"], abs=6e-5
    )


def test_golden_files(golden, data):
    for name, expected in golden["files"].items():
        with Image.open(data.parent / name) as file:
            image = np.asarray(file.convert("L"))
        for points, radius, mapping in [(8, 1, "riu2"), (16, 2, "riut")]:
            counts = lbpkit.lbp_histogram(
                image, points=points, radius=radius, mapping=mapping, normalize=False
            )
            assert counts.tolist() == expected[f"lbp_histogram {points}, {radius}, {mapping}"]


def test_the_lbp_descriptor(rng):
    image = rng.integers(0, 256, (64, 80), np.uint8)
    several = descriptors.get("lbp", points=[8, 16], radius=[1, 2.5])
    expected = [lbpkit.lbp_histogram(image), lbpkit.lbp_histogram(image, points=16, radius=2.5)]
    assert several.parts == (10, 18)
    assert_same(several(image), np.concatenate(expected))
    faces = descriptors.LBP(mapping="u2", cells=(8, 8))
    assert faces.parts == (59,) * 64
    assert_same(faces(image), lbpkit.lbp_histogram(image, mapping="u2", cells=(8, 8)).ravel())
    with pytest.raises(ValueError, match="as many"):
        descriptors.LBP(points=(8, 16), radius=(1, 2, 3))


@pytest.mark.parametrize("crop", [True, False])
def test_the_second_papers_pipeline(crop, rng):
    image = np.full((80, 90, 3), 220, np.uint8)
    image[20:60, 30:70] = rng.integers(0, 256, (40, 40, 3))
    part = lbpkit.morphology.crop_object(image) if crop else image
    assert (part.shape[0] <= 40) == crop
    expected = [lbpkit.color_lbp_histogram(part, mapping="riut"), lbpkit.variance_histogram(part)]
    assert_same(descriptors.ColorLBPVar(crop=crop)(image), np.concatenate(expected))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"points": 1}, "2 to 32"),
        ({"points": 33}, "2 to 32"),
        ({"points": 8.5}, "whole number"),
        ({"radius": 0}, "above 0 and at most 256"),
        ({"radius": 1e9}, "above 0 and at most 256"),
        ({"radius": np.nan}, "finite"),
        ({"radius": 4.5}, "11×11"),
        ({"mapping": "uniform"}, "'riu2'"),
        ({"mapping": "raw", "points": 17}, "2 to 16"),
        ({"mapping": "ri", "points": 24}, "2 to 16"),
        ({"uniformity": 2}, "riut"),
        ({"uniformity": 9, "mapping": "riut"}, "0 to 8"),
        ({"bins": 1}, "2 to 256"),
        ({"bins": 10**9}, "2 to 256"),
        ({"edges": [2, 1]}, "ascending"),
        ({"edges": [1, 2], "bins": 16}, "3 bins"),
    ],
)
def test_bad_options_give_the_range(options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        lbpkit.lbp_variance_histogram(np.zeros((10, 10), np.uint8), **options)

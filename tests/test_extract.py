"""`extract` and the descriptors."""

import pickle
import weakref
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context

import numpy as np
import pytest
from PIL import Image

import lbpkit
from helpers import assert_same
from lbpkit import descriptors


@dataclass
class Mean:
    gain: float = 1
    name = "mean"
    version = 1
    parts = (1,)
    metric = "l1"
    feature_names = ("mean",)

    def __call__(self, image):
        return np.array([image.mean() * self.gain])


def read(path):
    with Image.open(path) as image:
        return np.asarray(image)


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_every_kind_of_source_gives_the_same_rows_in_order(textures, threads):
    paths = lbpkit.find_images(textures)
    assert paths == sorted(str(path) for path in textures.glob("*/*.png"))
    arrays = [read(path) for path in paths]
    expected = np.array([lbpkit.co_rlbp(array).ravel() for array in arrays])
    mixed = [(paths[i], arrays[i], Image.fromarray(arrays[i]))[i % 3] for i in range(len(paths))]
    for images in (
        textures,
        paths,
        np.array(paths),
        iter(paths),
        arrays,
        mixed,
        sorted(textures.iterdir()),
    ):
        assert_same(lbpkit.extract(images, threads=threads), expected, rtol=0)


def test_one_image_a_stack_and_nothing(rng):
    stack = rng.integers(0, 256, (5, 20, 20, 3), np.uint8)
    expected = lbpkit.co_rlbp(stack).reshape(5, 961)
    assert_same(lbpkit.extract(stack), expected)
    assert_same(lbpkit.extract(stack, errors="skip"), expected)
    assert_same(lbpkit.extract(stack[..., ::-1], channels="bgr"), expected)
    assert_same(lbpkit.extract(memoryview(stack)), expected)
    assert_same(lbpkit.extract(stack[0]), expected[:1])
    assert_same(lbpkit.extract(Image.fromarray(stack[0])), expected[:1])
    assert_same(lbpkit.extract([]), expected[:0])


def test_a_generator_may_reuse_its_buffer_or_close_its_file(textures, rng):
    frames = rng.integers(0, 256, (30, 300, 300), np.uint8)
    buffer = np.empty_like(frames[0])

    def refilled():
        for frame in frames:
            buffer[:] = frame
            yield buffer

    def closed():
        for path in lbpkit.find_images(textures):
            with Image.open(path) as image:
                yield image

    assert_same(lbpkit.extract(refilled(), threads=3), lbpkit.extract(frames))
    assert_same(lbpkit.extract(closed(), threads=3), lbpkit.extract(textures))


def test_few_images_are_in_memory_at_once():
    seen, ahead = [], []

    class Counting(Mean):
        def __call__(self, image):
            seen.append(weakref.ref(image))
            return super().__call__(image)

    def frames():
        for made in range(300):
            ahead.append(made - sum(reference() is None for reference in list(seen)))
            yield np.zeros((300, 300), np.uint8)

    assert len(lbpkit.extract(frames(), Counting(), threads=2)) == 300
    assert max(ahead) < 12


def test_an_unreadable_file_raises_with_its_path_unless_skipped(textures):
    paths = lbpkit.find_images(textures)
    expected = lbpkit.extract(paths)
    (textures / "clouds" / "1.png").write_bytes(b"not an image")
    with pytest.raises(lbpkit.ImageError, match=r"clouds.1\.png") as raised:
        lbpkit.extract(textures)
    assert pickle.loads(pickle.dumps(raised.value)).source == paths[5]
    expected[5] = np.nan
    with pytest.warns(UserWarning, match=r"clouds.1\.png"):
        assert_same(lbpkit.extract(textures, errors="skip"), expected)


def test_a_bad_array_is_named_by_its_position():
    with pytest.raises(ValueError, match=r"image 1: .*too small"):
        lbpkit.extract([np.zeros((9, 9), np.uint8), np.zeros((3, 3), np.uint8)])


def test_a_pool_of_processes(textures):
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert_same(lbpkit.extract(textures, executor=pool), lbpkit.extract(textures))


def test_a_descriptor_of_ones_own(textures):
    expected = [[2 * read(path).mean()] for path in lbpkit.find_images(textures)]
    assert isinstance(Mean(), descriptors.Descriptor)
    assert_same(lbpkit.extract(textures, Mean(gain=2)), np.float32(expected))
    with pytest.raises(TypeError, match="lacks name"):
        lbpkit.extract(textures, np.mean)


def test_descriptors_equal_their_functions(rng):
    image = rng.integers(90, 130, (40, 50, 3), np.uint8)
    for name, function, options in [
        ("co-rlbp", lbpkit.co_rlbp, {"threshold": 9, "weights": (1, 1, 2), "cells": (2, 3)}),
        ("co-lbp", lbpkit.co_lbp, {"weights": (0, 1, 1)}),
        ("rlbp", lbpkit.rlbp_histogram, {"scale": 5, "threshold": 2}),
        ("rlbp", lbpkit.rlbp_histogram, {"ternary": False}),
    ]:
        assert_same(descriptors.get(name, **options)(image), function(image, **options).ravel())


@pytest.mark.parametrize("name", descriptors.BY_NAME)
@pytest.mark.parametrize("options", [{}, {"cells": (2, 1), "resize": 90}])
def test_every_descriptor_keeps_the_protocol(name, options, rng):
    descriptor = descriptors.get(name, **options)
    batch = rng.integers(0, 256, (2, 100, 120), np.uint8)
    vectors = descriptor(batch)
    assert vectors.dtype == np.float32
    assert np.isfinite(vectors).all()
    assert vectors.shape == (2, sum(descriptor.parts)) == (2, len(set(descriptor.feature_names)))
    assert_same(descriptor(batch[1]), vectors[1])
    assert_same(descriptor(np.dstack([batch[1]] * 3)), vectors[1])
    deep = descriptors.get(descriptor, data_range=(0, 65535))
    assert_same(deep(batch[1] * np.uint16(257)), vectors[1])
    assert descriptors.from_json(descriptors.to_json(descriptor)) == descriptor
    assert pickle.loads(pickle.dumps(descriptor)) == descriptor


def test_resize_shrinks_and_never_enlarges(rng):
    small = rng.integers(90, 130, (30, 40), np.uint8)
    large = small.repeat(3, axis=0).repeat(3, axis=1)
    expected = descriptors.CoRLBP(threshold=7)(small)
    assert_same(descriptors.CoRLBP(threshold=7, resize=40)(large), expected)
    assert_same(descriptors.CoRLBP(threshold=7 / 255, resize=40)(large / 255), expected)
    for turns in (1, 2, 3):
        view = np.rot90(np.rot90(large, turns).copy(), -turns)
        assert_same(descriptors.CoRLBP(threshold=7, resize=40)(view), expected)
    assert_same(descriptors.CoRLBP(threshold=7, resize=400)(small), expected)


def test_bad_descriptors_and_options(rng):
    with pytest.raises(ValueError, match="co-rlbp"):
        descriptors.get("sift")
    with pytest.raises(ValueError, match="no option 'threshold'"):
        descriptors.get("co-lbp", threshold=3)
    with pytest.raises(ValueError, match="too small for cells"):
        descriptors.CoRLBP(cells=(8, 8))(np.zeros((16, 16), np.uint8))
    with pytest.raises(ValueError, match="build them again"):
        descriptors.from_json('{"name": "rlbp", "version": 0, "options": {}}')

"""Descriptors, on one thread."""

import numpy as np
import pytest
from skimage.feature import local_binary_pattern

import lbpkit
from inputs import image
from lbpkit import descriptors
from report import Rival

GOALS = {"texture": 4, "texture-ri": 4, "photo": 4}


@pytest.mark.parametrize(
    "shape", [(160, 160), (256, 384), pytest.param((3000, 4000), marks=pytest.mark.full)], ids=str
)
@pytest.mark.parametrize("name", descriptors.BY_NAME)
def test_descriptor(race, name, shape):
    is_grey = shape == (160, 160)
    pixels = image("brodatz" if is_grey else "rgb", *shape)
    grey, descriptor = image("brodatz" if is_grey else "photo", *shape), descriptors.get(name)
    np.testing.assert_array_equal(descriptor(pixels, threads=1), lbpkit.extract([pixels], name)[0])
    race(
        f"{name}, {shape[1]}×{shape[0]} {'grey' if is_grey else 'RGB'}",
        lambda: descriptor(pixels, threads=1),
        Rival(
            "scikit-image (8, 1)",
            lambda: local_binary_pattern(grey, 8, 1, "uniform"),
            GOALS.get(name, 2),
        ),
    )

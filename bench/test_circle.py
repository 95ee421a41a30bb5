"""The circle."""

from functools import cache

import numpy as np
import pytest
from skimage.feature import local_binary_pattern

import lbpkit
from inputs import as_type, image
from report import Rival

METHODS = {"raw": "default", "ri": "ror", "u2": "nri_uniform", "riu2": "uniform", "riut": "uniform"}
# (points, radius, side, dtype, share of the goal)
MAIN = [(8, 1, 1024, "uint8", 1), (16, 2, 1024, "uint8", 1), (24, 3, 1024, "uint8", 1)]
OTHERS = [
    *((points, radius, 64, "uint8", 0.5) for points, radius, *_ in MAIN),
    *((points, radius, 1024, "uint16", 0.5) for points, radius, *_ in MAIN),
    (8, 1, 4096, "uint8", 0.5),
    (12, 1.5, 1024, "uint8", 0.5),
    (20, 5, 1024, "uint8", 0.5),
]
cases = pytest.mark.parametrize(
    "case", [*MAIN, *(pytest.param(case, marks=pytest.mark.full) for case in OTHERS)], ids=str
)


@cache
def prepared(case):
    points, radius, side, dtype, share = case
    return (
        as_type(image("brodatz", side), dtype)[0],
        points,
        radius,
        share,
        f"({points}, {radius}), {side}² {dtype}",
    )


def peer(pixels, points, radius, method, goal):
    return Rival(
        f"scikit-image {method}", lambda: local_binary_pattern(pixels, points, radius, method), goal
    )


@cases
@pytest.mark.parametrize("mapping", METHODS)
@pytest.mark.parametrize("name", ["lbp_codes", "lbp_histogram"])
def test_lbp(race, name, mapping, case):
    pixels, points, radius, share, title = prepared(case)
    if name == "lbp_histogram" and mapping in ("raw", "ri") and points > 16:
        pytest.skip("these mappings are not counted above 16 points")
    options = {"points": points, "radius": radius, "mapping": mapping, "threads": 1}
    function, corner = getattr(lbpkit, name), pixels[:14, :60]
    np.testing.assert_allclose(
        function(corner, **options), getattr(lbpkit.reference, name)(corner, **options), 2e-7
    )
    goal = 100 if points == 8 else 30 if mapping == "ri" else 60
    rival = peer(pixels, points, radius, METHODS[mapping], goal * share)
    race(f"{name} {mapping} {title}", lambda: function(pixels, **options), rival)


@cases
def test_local_variance(race, case):
    pixels, points, radius, share, title = prepared(case)
    options = {"points": points, "radius": radius, "threads": 1}
    expected = lbpkit.reference.local_variance(pixels[:14, :60], **options)[:9, :55]
    np.testing.assert_allclose(lbpkit.local_variance(pixels, **options)[:9, :55], expected, 2e-7)
    rival = peer(pixels, points, radius, "var", 50 * share if points == 8 else 25)
    race(f"local_variance {title}", lambda: lbpkit.local_variance(pixels, **options), rival)


@cases
@pytest.mark.parametrize("method", ["default", "ror", "uniform", "nri_uniform", "var"])
def test_drop_in(race, method, case):
    pixels, points, radius, share, title = prepared(case)
    rival = peer(pixels, points, radius, method, 20 * share)

    def ours():
        return lbpkit.skimage.local_binary_pattern(pixels, points, radius, method, threads=1)

    np.testing.assert_array_equal(ours(), rival.call())
    race(f"drop-in {method} {title}", ours, rival)

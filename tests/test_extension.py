"""The extension is memory-safe on its own: given any arguments, it returns or raises."""

import contextlib

import numpy as np
from hypothesis import given, settings

from helpers import SEEDS, WIDTHS, fenced, instruction_sets, laid_out
from lbpkit import _core

many = settings(max_examples=settings().max_examples * 10)
DTYPES = ["?", "u1", "u1", "u1", "u2", "u2", "i1", "i2", "i4", "u4", "i8", "f2", "f4", "f8", "c8"]
WILD = [-(2**31), -1, 0, 1, 2, 255, 256, 65535, 65536, 2**31 - 1]
WILD_FLOATS = [0.0, -1.0, 0.5, 1e-300, 1e300, np.inf, np.nan]


def pick(rng, usual, wild=WILD):
    choices = wild if rng.random() < 0.06 else usual
    return choices[rng.integers(len(choices))]


def array(rng, shape, dtype=None):
    dtype = np.dtype(dtype or pick(rng, DTYPES, DTYPES))
    noise = rng.integers(0, pick(rng, [2, 64, 256], [256]), (*shape, dtype.itemsize), np.uint8)
    values = noise.view(dtype).reshape(shape)  # any bits, so NaN and bools above 1 too
    return laid_out(rng, values) if values.size else values


def picture(rng):
    colour = bool(rng.integers(2))
    shape = (*pick(rng, [()], [(2,), (0,)]), *(pick(rng, WIDTHS[:17], [0]) for _ in "yx"))
    return array(rng, shape + (pick(rng, [3], [1, 4]),) * colour), colour, shape


def levels(rng):
    low, high = pick(rng, [0.0], WILD_FLOATS), pick(rng, [1.0, 3e38], WILD_FLOATS)
    top = pick(rng, [255, 65535, 2**64 - 1])
    return _core.Levels(pick(rng, [1, 2]), rng.random() < 0.2, low, high, pick(rng, [0]), top)


def circle(rng):
    margin = pick(rng, [1, 2, 9])
    offsets = rng.uniform(-1, 1, (pick(rng, [1, 4, 8, 9, 17, 32], [0, 33]), 2)) * margin
    return _core.Sampling(
        offsets.round(pick(rng, [0, 5], [5])) * pick(rng, [1], WILD_FLOATS), margin
    )


def operator(rng):
    scale, threshold = pick(rng, [3, 5, 7]), pick(rng, [0, 5, 300])
    edges = [pick(rng, [1.0, 50.0], WILD_FLOATS) for _ in range(pick(rng, [0, 3], [255, 256]))]
    mapping = pick(rng, range(4)), pick(rng, [2, 4])
    makers = [
        lambda: _core.rlbp_codes(scale, threshold),
        lambda: _core.cross_corner_codes(scale, threshold),
        lambda: _core.rlbp_bins(scale, threshold),
        lambda: _core.co_occurrence_bins([scale, 3], threshold),
        lambda: _core.block_means(scale, pick(rng, [0.0], WILD_FLOATS), 1),
        lambda: _core.level_map(pick(rng, [1, 2])),
        lambda: _core.level_bins(pick(rng, [1, 256], [0, 65537])),
        lambda: _core.lbp_codes(circle(rng), *mapping, pick(rng, [1, 2, 4])),
        lambda: _core.lbp_bins(circle(rng), *mapping, False, edges[:3]),
        lambda: _core.variance(circle(rng), pick(rng, [1.0], WILD_FLOATS), edges),
        lambda: _core.skimage_lbp(circle(rng), pick(rng, [None, 0, 1, 2, 3])),
    ]
    return pick(rng, makers, makers)()


def maps(rng):
    made, (image, colour, _), chosen = operator(rng), picture(rng), levels(rng)
    for size in (1, 2, 4, 8):
        with contextlib.suppress(ValueError):
            return _core.maps(made, image, colour, chosen, np.dtype(f"V{size}"), pick(rng, [1, 2]))
    raise ValueError


def histograms(rng):
    made, (image, colour, shape) = operator(rng), picture(rng)
    form = _core.HistogramForm(bool(rng.integers(2)), pick(rng, [[]], [[1.0], [np.nan, 1.0]]))
    mask, labels = (
        array(rng, shape, kind) if rng.random() < 0.3 else None for kind in (None, "u1")
    )
    ids = np.array(pick(rng, [[1, 0, 1, 2**63], []], [[5]]), np.uint64)
    cells = pick(rng, [None, (pick(rng, [1, 2]), pick(rng, [1, 3]))], [None])
    bins = (pick(rng, [1, 1, 2]), made.bins)
    return _core.histograms(
        made, image, colour, levels(rng), form, bins, mask, labels, ids, cells, 2
    )


def shrink(rng):
    image, colour, _ = picture(rng)
    sizes, whites = [pick(rng, [1, 2, 5]) for _ in "yx"], [pick(rng, [255, 65535]) for _ in "ab"]
    return _core.shrink(image, colour, levels(rng), *sizes, *whites, 1)


def morphology(rng):
    image, has_channels, _ = picture(rng)
    footprint = rng.random([pick(rng, [1, 2, 3, 3, 5, 9, 40], [0]) for _ in "yx"]) < pick(
        rng, [0.3, 1], [0]
    )
    footprint = np.pad(footprint, [[pick(rng, [0], [1, 300]) for _ in "ab"] for _ in "yx"])
    heights = rng.normal(0, 9, footprint.shape) * pick(rng, [1], WILD_FLOATS)
    plan = _core.FootprintPlan(
        footprint,
        pick(rng, [None, None, heights], [heights.T]),
        pick(rng, [image.shape[-1] if has_channels else 1], [0, 1, 3]),
        pick(rng, [image.itemsize], [1]),
    )
    out = fenced(np.zeros(pick(rng, [image.shape], [(1, 1)]), pick(rng, [image.dtype], DTYPES)))
    out = pick(rng, [out, out, out[..., ::-1], out.T.copy().T], [out])
    return _core.morphology(plan, pick(rng, range(6)), image, has_channels, out, pick(rng, [1, 2]))


def pyramid(rng):
    def digit():
        field, kind = pick(
            rng,
            [(0, 3), (0, 4), (6, 3), (6, 4), (1, 1), (2, 2), (3, 0), (4, 0), (5, 0)],
            [(4, 1), (6, 0), (7, 0)],
        )
        edges = [pick(rng, [9, 300]) for _ in range(pick(rng, [0, 3], [31, 32]) * (kind > 2))]
        return _core.Digit(
            pick(rng, [0, 0, 1, 2]),
            pick(rng, range(3)),
            field,
            kind,
            edges,
            kind > 2 and bool(rng.integers(2)),
        )

    digits = [digit() for _ in range(rng.integers(1, 3))]
    targets = rng.integers(0, 50, np.prod([one.radix for one in digits]) + pick(rng, [0], [-1]))
    window = [pick(rng, [0, 5]), pick(rng, [6, 12]), pick(rng, [0, 11]), 12]
    recipe = _core.Recipe(
        [_core.Joint(pick(rng, range(4)), window, digits, targets)], pick(rng, [64])
    )
    return _core.pyramid_histograms(
        recipe, *picture(rng)[:2], levels(rng), pick(rng, [255, 65535]), 2
    )


def distances(rng):
    width, count, rows = pick(rng, WIDTHS, [0]), pick(rng, [1, 5], [0]), pick(rng, [1, 7, 130], [0])
    records = fenced(array(rng, (rows, width + pick(rng, [24], [0, 23])), "u1"))
    if rng.random() < 0.3:
        terms = array(rng, (count, pick(rng, [6], [5])), "f4")
        return _core.product_bounds(array(rng, (count, width), "i2"), terms, records, 2)
    table = records if rng.random() < 0.5 else fenced(array(rng, (rows, width), "f4"))
    parts = pick(rng, [[width], [1, width - 1]], [[], [-1, width + 1]])
    scores = _core.distances(pick(rng, range(7)), array(rng, (count, width), "f4"), table, parts, 2)
    size = (count, pick(rng, [1, 3, 200], [0]))
    lowest, places = fenced(np.full(size, np.inf, "f4")), fenced(np.zeros(size, "i8"))
    return _core.keep_lowest(fenced(scores), pick(rng, [0]), lowest, places, 1)


def crop(rng):
    _core.otsu_threshold(array(rng, (pick(rng, WIDTHS, [0]),), "i8"))
    return _core.box_above(picture(rng)[0], pick(rng, [9]), pick(rng, [0.02], WILD_FLOATS))


def labels(rng):
    return _core.find_labels(picture(rng)[0], pick(rng, [10, 10**6]))


def test_no_arguments_crash_it():
    entries = [maps, histograms, shrink, morphology, pyramid, distances, crop, labels]
    returned = set()

    @many
    @given(SEEDS)
    def attempt(rng):
        for entry in entries:
            seed = rng.integers(2**32)
            for _ in instruction_sets():
                with contextlib.suppress(ValueError, TypeError), np.errstate(all="ignore"):
                    entry(np.random.default_rng(seed))
                    returned.add(entry)

    attempt()
    assert returned == set(entries)  # so the checks do not simply refuse everything

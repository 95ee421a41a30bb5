import ctypes
import mmap
import subprocess
import sys
from functools import partial

import numpy as np
from hypothesis import strategies as st

from lbpkit import _core

# One below, at and above each vector size, and the smallest images.
WIDTHS = sorted(
    {*range(1, 12), *(size + step for size in (16, 32, 64, 128) for step in (-1, 0, 1))}
)
SEEDS = st.integers(0, 2**32 - 1).map(np.random.default_rng)


def instruction_sets():
    """Switches to each set on offer in turn."""
    for name in _core.instruction_sets():
        _core.use_instruction_set(name)
        yield name


def assert_same(actual, expected, note="", rtol=2e-7):
    """Integers must be equal. Floats may differ by the last rounding to float32."""
    if isinstance(expected, tuple):
        for one, other in zip(actual, expected, strict=True):
            assert_same(one, other, note, rtol)
        return
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype), note
    if expected.dtype.kind == "f" and rtol:
        np.testing.assert_allclose(actual, expected, rtol=rtol, err_msg=note)
    else:
        np.testing.assert_array_equal(actual, expected, err_msg=note)


def check_against_reference(fast, slow, *arguments, rtol=2e-7, **options):
    expected = slow(*arguments, **options)
    results = {name: fast(*arguments, **options) for name in instruction_sets()}
    for name, result in results.items():
        assert_same(result, expected, name, rtol)
        assert_same(result, results[_core.instruction_set()], name, rtol=0)


def random_levels(rng, shape, top):
    """Noise, near-ties, the two extremes, or flat patches: each strains something different."""
    kind = rng.integers(4)
    if kind == 0:
        return rng.integers(0, top + 1, shape)
    if kind == 1:
        reach = max(top // 20, 1)
        return np.clip(rng.integers(0, top + 1) + rng.integers(-reach, reach + 1, shape), 0, top)
    if kind == 2:
        return rng.choice([0, 1, top - 1, top], shape)
    return np.where(rng.random(shape) < 0.1, rng.integers(0, top + 1, shape), rng.integers(top + 1))


def fenced(array, at_start=False):
    """A copy that ends, or starts, at an unreadable page, so that reading past it is fatal."""
    if sys.platform == "win32":
        return np.array(array)
    array, page = np.asarray(array), mmap.PAGESIZE
    room = -(-array.nbytes // page) * page
    memory = np.frombuffer(mmap.mmap(-1, room + 2 * page), np.uint8)
    for offset in (0, page + room):
        address = ctypes.c_void_p(memory.ctypes.data + offset)
        assert ctypes.CDLL(None).mprotect(address, ctypes.c_size_t(page), 0) == 0
    start = page if at_start else page + room - array.nbytes
    copy = memory[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


def laid_out(rng, array):
    """The same values, read-only, in some other memory layout."""
    kind = rng.integers(7)
    copied = partial(fenced, at_start=int(array.size) % 3 == 0)
    if kind == 0:
        array = copied(array)
    elif kind == 1:
        array = copied(array.T).T
    elif kind == 2:
        axis = rng.integers(array.ndim)
        array = np.flip(copied(np.flip(array, axis)), axis)
    elif kind == 3:
        axis, step = int(rng.integers(array.ndim)), int(rng.integers(2, 5))
        array = copied(np.repeat(array, step, axis))[
            (slice(None),) * axis + (slice(None, None, step),)
        ]
    elif kind == 4:
        array = copied(array.astype(array.dtype.newbyteorder()))
    elif kind == 5:
        array = np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)
    elif kind == 6:
        order = rng.permutation(array.ndim)
        array = copied(array.transpose(order)).transpose(np.argsort(order))
    array = array.view()
    array.flags.writeable = False
    return array


# dtype, lowest value, highest value, data_range
PIXEL_KINDS = [
    *[("u1", 0, 255, None)] * 4,
    *[("u2", 0, 65535, (0, 65535))] * 2,
    ("?", 0, 1, None),
    ("i1", -128, 127, (-128, 127)),
    ("u2", 0, 4095, (0, 4095)),
    ("i2", -1024, 3071, (-1024, 3071)),
    ("i4", -70000, -69800, (-70000, -69800)),
    ("i4", -(2**20), 2**20, (-(2**20), 2**20)),
    ("u4", 0, 2**32 - 1, (0, 2**32 - 1)),
    ("i8", 2**60, 2**60 + 9000, (2**60, 2**60 + 9000)),
    ("u8", 0, 2**40, (0, 2**40)),
    ("f2", 0, 1, None),
    ("f4", 0, 1, None),
    ("f8", -3, 250, (-3, 250)),
]


@st.composite
def images(draw, least=1):
    """(image, options, (..., H, W), span of the range), of any dtype, layout and axes."""
    rng = draw(SEEDS)
    dtype, low, high, data_range = PIXEL_KINDS[rng.integers(len(PIXEL_KINDS))]
    rows, columns = least + rng.integers(3), least - 1 + rng.choice(WIDTHS)
    if rng.random() < 0.3:
        rows, columns = columns, rows
    batch = [(), (), (), (2,), (1, 2)][rng.integers(5)]
    channels, depth = [("none", ()), ("none", ()), (None, (1,)), (None, (3,)), ("bgr", (3,)),
                       ("rgb", (4,)), ("bgr", (4,))][rng.integers(7)]  # fmt: skip
    shape = (*batch, int(rows), int(columns))
    if dtype[0] == "f":
        values = low + random_levels(rng, shape + depth, 1020) / 1020 * (high - low)
    else:
        values = low + random_levels(rng, shape + depth, high - low)
    options = {"channels": channels, "data_range": data_range}
    return laid_out(rng, values.astype(dtype)), options, shape, 255 if dtype == "?" else high - low


@st.composite
def regions(draw, shape):
    rng = draw(SEEDS)
    options = {}
    if rng.random() < 0.4:
        options["mask"] = laid_out(rng, rng.random(shape[rng.choice([0, -2]) :]) < rng.random())
    kind = rng.integers(4)
    if kind == 0:
        options["cells"] = tuple(int(rng.integers(1, min(side, 5) + 1)) for side in shape[-2:])
    elif kind == 1:
        dtype = rng.choice(["u1", "i2", "i4", "u4", "i8", "u8"])
        ids = np.array([0, 1, 7, 100, np.iinfo(dtype).max], dtype)
        options["labels"] = laid_out(rng, rng.choice(ids, shape[rng.choice([0, -2]) :]))
        if rng.random() < 0.5:
            options["label_ids"] = [100, 3, 1]
    return options


def run_cli(*arguments, **options):
    command = [sys.executable, "-m", "lbpkit", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
    assert "Traceback" not in result.stderr, result.stderr
    return result


def run_python(code, **options):
    """Runs code in a new process, and returns what it printed."""
    command = [sys.executable, "-c", code]
    result = subprocess.run(command, capture_output=True, text=True, timeout=240, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout

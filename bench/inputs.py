"""The images that benchmarks run on."""

import os
import subprocess
import sys
from functools import cache
from itertools import cycle
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import lbpkit


def data(name):
    folder = Path(os.environ.get("LBPKIT_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not (folder / name).is_dir():
        pytest.skip(f"the {name} images are not here: set LBPKIT_DATA (see docs/performance.md)")
    return folder / name


def read(path, mode):
    with Image.open(path) as image:
        return np.asarray(image.convert(mode))


@cache
def image(content, rows=1024, columns=None):
    """uint8: "brodatz", "photo", "noise" or "flat" in grey, or "rgb". Real ones are mosaics."""
    shape = (rows, columns or rows)
    if content == "noise":
        return np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    if content == "flat":
        return np.full(shape, 128, np.uint8)
    paths = lbpkit.find_images(data("brodatz" if content == "brodatz" else "wang"))[::7]
    tiles = cycle(read(path, "RGB" if content == "rgb" else "L")[:256, :256] for path in paths)
    down, across = (-(-side // 256) for side in shape)
    mosaic = np.vstack([np.hstack([next(tiles) for _ in range(across)]) for _ in range(down)])
    return np.ascontiguousarray(mosaic[: shape[0], : shape[1]])


def as_type(pixels, dtype):
    """The same picture in another dtype, and its data_range."""
    if np.dtype(dtype).kind == "f":
        return (pixels / 255).astype(dtype), (0, 1)
    gain = 1 if np.dtype(dtype).itemsize == 1 else 257 if dtype == "uint16" else 16
    return pixels.astype(dtype) * np.dtype(dtype).type(gain), (0, 255 * gain)


def stack(count, side, content="brodatz"):
    """`count` tiles of `side` pixels."""
    across = int(np.ceil(np.sqrt(count)))
    tiles = image(content, across * side).reshape(across, side, across, side).swapaxes(1, 2)
    return np.ascontiguousarray(tiles.reshape(-1, side, side)[:count])


def extra_megabytes(setup, call):
    """How far `call` raises the peak memory of a new process that has run `setup`."""
    code = f"""
import numpy as np, lbpkit
from pathlib import Path
def status(key):
    return int(Path("/proc/self/status").read_text().split(key)[1].split()[0])
{setup}
Path("/proc/self/clear_refs").write_text("5")  # resets the peak
before = status("VmRSS:")
{call}
print(status("VmHWM:") - before)
"""
    return int(subprocess.check_output([sys.executable, "-c", code])) * 1024 / 1e6


def tiles(count, side):
    """Grey squares from random places in Brodatz and the photographs."""
    random = np.random.default_rng(0)
    paths = lbpkit.find_images(data("brodatz")) * 4 + lbpkit.find_images(data("wang"))
    found = np.empty((count, side, side), np.uint8)
    for path, places in zip(
        paths, np.array_split(random.permutation(count), len(paths)), strict=True
    ):
        windows = np.lib.stride_tricks.sliding_window_view(read(path, "L"), (side, side))
        found[places] = windows[tuple(random.integers(windows.shape[:2], size=(len(places), 2)).T)]
    return found


def command(*arguments):
    """A call that runs `lbpkit` in a new process."""
    line = [sys.executable, "-m", "lbpkit", *map(str, arguments)]
    return lambda: subprocess.check_output(line, text=True)

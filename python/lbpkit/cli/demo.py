"""`lbpkit demo`."""

import tempfile
import time
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from .._products import product
from .._runtime import configuration
from .._synthetic import PATTERNS, texture
from .terminal import say, say_table

_SAMPLES, _SIDE = 10, 192


def demo(
    keep: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Keep the textures in this new folder.")
    ] = None,
) -> None:
    """Make some textures, describe them, and find each one's nearest neighbour."""
    from ..extraction import extract
    from ..files import find_images

    with tempfile.TemporaryDirectory() as scratch:
        folder = keep or Path(scratch) / "textures"
        _write_textures(folder)
        paths = find_images(folder)
        started = time.perf_counter()
        features = extract(paths)
        seconds = time.perf_counter() - started

    say(f"Made {len(paths)} textures of {_SIDE}×{_SIDE} pixels, in {len(PATTERNS)} kinds.")
    say(
        f"Read them and computed {features.shape[1]} Co-RLBP values for each in "
        f"{seconds * 1000:.0f} ms, on {configuration()['instruction set']}."
    )
    likeness = product(np.sqrt(features), np.sqrt(features).T)
    np.fill_diagonal(likeness, -1)
    kinds = np.array([Path(path).parent.name for path in paths])
    matched = kinds[likeness.argmax(axis=1)] == kinds
    say()
    scores = [(kind, f"{matched[kinds == kind].sum()} of {_SAMPLES}") for kind in PATTERNS]
    say_table([("kind", "nearest is of the same kind"), *scores])
    say()
    say(f"Next: lbpkit extract {keep or 'YOUR_FOLDER'} -o features.npz")


def _write_textures(folder: Path) -> None:
    from PIL import Image

    if folder.exists() and any(folder.iterdir()):
        raise ValueError(f"{folder} is not empty: give --keep a new folder")
    for number, kind in enumerate(PATTERNS):
        (folder / kind).mkdir(parents=True)
        for sample in range(_SAMPLES):
            pixels = texture(kind, _SIDE, seed=number * _SAMPLES + sample)
            Image.fromarray(pixels).save(folder / kind / f"{sample}.png", compress_level=1)

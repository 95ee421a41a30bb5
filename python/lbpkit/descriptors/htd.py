"""A baseline after MPEG-7's homogeneous texture descriptor."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .._picture import Picture
from .._products import product
from .._texture import Pixels
from .._types import Array
from .base import WholeImage

_OCTAVES, _SECTORS = 5, 6
_MAX_REMEMBERED_PIXELS = 1 << 20


@dataclass(frozen=True, kw_only=True)
class HTD(WholeImage):
    """``htd``: 62 values after MPEG-7's homogeneous texture descriptor, though not conforming.

    They are the grey image's mean and deviation in 8-bit levels, then ``ln(1 + ·)`` of the energy
    and of its deviation in 5 octaves × 6 sectors of the Fourier power spectrum. See `BuiltIn` for
    `cells`, `resize` and `data_range`.
    """

    name = "htd"
    metric = "scaled-l1"

    def _cell_parts(self) -> tuple[int, ...]:
        return (2 + 2 * _OCTAVES * _SECTORS,)

    def _cell_names(self) -> list[str]:
        channels = [f"{octave}_{30 * sector}" for octave, sector in np.ndindex(_OCTAVES, _SECTORS)]
        return ["mean", "deviation"] + [
            f"{kind}_{name}" for kind in ("energy", "spread") for name in channels
        ]

    def _describe_whole(self, picture: Picture, threads: int | None) -> Array:
        pixels = Pixels(picture.pixels, picture.data_range, picture.channels, threads)
        grey = pixels.grey() / (pixels.levels.span("htd") / 255)
        spectrum = np.fft.rfft2(grey - grey.mean()).ravel()
        power = (spectrum.real**2 + spectrum.imag**2) / grey.size
        channels = _channels if grey.size <= _MAX_REMEMBERED_PIXELS else _channels.__wrapped__
        octaves, sectors, shares = channels(*grey.shape)
        energy = product(octaves * (power * shares), sectors.T)
        squares = product(octaves**2 * (power**2 * shares), (sectors**2).T)
        spread = np.sqrt(np.maximum(squares - energy**2, 0))
        values = [
            np.array([grey.mean(), grey.std()]),
            np.log1p(energy).ravel(),
            np.log1p(spread).ravel(),
        ]
        return np.concatenate(values, dtype=np.float32)


@lru_cache(maxsize=2)
def _channels(rows: int, columns: int) -> tuple[Array, Array, Array]:
    """Radial and angular Gaussians over half of the spectrum, and each point's share."""
    y, x = np.meshgrid(2 * np.fft.fftfreq(rows), 2 * np.fft.rfftfreq(columns), indexing="ij")
    radius, angle = np.hypot(y, x).ravel(), np.degrees(np.arctan2(-y, x)).ravel()
    scales = 2.0 ** -np.arange(_OCTAVES)[:, None]
    turns = (angle - 30 * np.arange(_SECTORS)[:, None] + 90) % 180 - 90
    # Each is at half height half its width from its centre.
    octaves = 0.5 ** (((radius - 0.75 * scales) / (0.25 * scales)) ** 2)
    sectors = 0.5 ** ((turns / 15) ** 2)
    return octaves, sectors, np.where((x == 0) | (x == 1), 1, 2).ravel() / (rows * columns)

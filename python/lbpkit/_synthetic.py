"""Made-up textures, so that there is something to run on a machine without images."""

from collections.abc import Callable

import numpy as np

from ._types import Array

_Pattern = Callable[[Array, Array, Callable[[float], Array]], Array]

# Each takes the rows, the columns, and a source of noise that is smooth over so many pixels.
PATTERNS: dict[str, _Pattern] = {
    "bricks": lambda y, x, noise: ((y % 16 > 2) & ((x + y // 16 * 16) % 32 > 2)) + noise(1) / 8,
    "clouds": lambda y, x, noise: noise(16) + noise(6) / 2 + noise(2) / 8,
    "pebbles": lambda y, x, noise: np.tanh(3 * noise(3)),
    "sand": lambda y, x, noise: noise(0.5),
    "weave": lambda y, x, noise: np.sin(y * 0.7) * np.sin(x * 0.7) + noise(2) / 5,
    "wood": lambda y, x, noise: np.sin(x * 0.6 + 3 * noise(14)) + noise(1) / 6,
}


def texture(kind: str, side: int, seed: int) -> Array:
    """A uint8 sample of one of PATTERNS, with its own placement, contrast and grain."""
    random = np.random.default_rng(seed)
    frequency = np.hypot(np.fft.fftfreq(side)[:, None], np.fft.rfftfreq(side))

    def noise(smoothness: float) -> Array:
        spectrum = np.fft.rfft2(random.standard_normal((side, side)))
        field = np.fft.irfft2(spectrum * np.exp(-((frequency * smoothness * 4) ** 2)), (side, side))
        return np.asarray(field / field.std())

    y, x = np.indices((side, side)) + random.integers(0, 64, (2, 1, 1))
    values = PATTERNS[kind](y, x, noise)
    values = (values - values.mean()) / values.std() * random.uniform(34, 46) + 128
    return np.asarray(np.clip(values + random.normal(0, 2, values.shape), 0, 255), np.uint8)

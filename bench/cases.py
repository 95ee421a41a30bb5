"""The inputs of the wide benchmark: some fixed, and some drawn from a seed."""

from dataclasses import dataclass

import numpy as np

from inputs import as_type, image


@dataclass(frozen=True)
class Case:
    rows: int = 512
    columns: int = 512
    dtype: str = "uint8"
    content: str = "photo"
    layout: str = ""
    region: str = ""
    threads: int = 1

    def __str__(self):
        threads = "2 threads" * (self.threads > 1)
        words = (self.dtype, self.content, self.layout, self.region, threads)
        return " ".join(filter(None, (f"{self.rows}×{self.columns}", *words)))

    def pixels(self):
        """(image, data_range)."""
        pixels, data_range = as_type(image(self.content, self.rows, self.columns), self.dtype)
        if self.layout == "transposed":
            pixels = pixels.swapaxes(0, 1).copy().swapaxes(0, 1)
        elif self.layout == "sliced":
            pixels = pixels.repeat(2, axis=1)[:, ::2]
        elif self.layout == "flipped":
            pixels = pixels[::-1, ::-1].copy()[::-1, ::-1]
        return pixels, None if self.dtype == "uint8" else data_range

    def regions(self):
        y, x = np.indices((self.rows, self.columns), np.int32, sparse=True)
        if self.region == "mask":
            return {"mask": (y // 23 + x // 31) % 3 > 0}
        if self.region == "labels":  # about 4,000 at 512 by 512
            return {"labels": y // 8 * (self.columns // 8 + 1) + x // 8}
        if self.region == "cells":
            return {"cells": (max(self.rows // 16, 1), max(self.columns // 16, 1))}
        return {}


FIXED = [
    Case(28, 28), Case(100, 129, content="brodatz"), Case(9, 20_000), Case(20_000, 9),
    Case(content="flat"), Case(content="noise"), Case(content="rgb"), Case(1024, 1024, threads=2),
    *(Case(dtype=dtype) for dtype in ("uint16", "int32", "float32", "float64")),
    *(Case(layout=layout) for layout in ("transposed", "sliced")),
    *(Case(region=region) for region in ("mask", "labels", "cells")),
]  # fmt: skip
LARGE = [Case(4096, 4096), Case(4096, 4096, "uint16", threads=2)]
LARGEST = Case(16_384, 16_384)


def drawn(seed, count):
    random = np.random.default_rng(seed)

    def pick(*choices):
        return choices[random.integers(len(choices))]

    return [
        Case(
            *(int(28 * 40 ** random.random()) for _ in "yx"),
            pick("uint8", "uint8", "uint16", "int16", "int32", "float32", "float64"),
            pick("photo", "brodatz", "noise", "flat", "rgb"),
            pick("", "", "transposed", "sliced", "flipped"),
            pick("", "", "", "mask", "labels", "cells"),
            pick(1, 1, 2),
        )
        for _ in range(count)
    ]

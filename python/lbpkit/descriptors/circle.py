"""The descriptors of the circle."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import circle
from .._checks import flag, items, one_of, real_number
from .._circles import Pattern, checked_bins, checked_pattern, checked_points, checked_radius
from .._picture import Picture
from .._types import Array
from ..morphology import crop_object
from .base import BuiltIn, keywords


@dataclass(frozen=True, kw_only=True)
class LBP(BuiltIn):
    """``lbp``: `lbpkit.lbp_histogram` for one circle or several, joined.

    ``LBP(points=(8, 16, 24), radius=(1, 2, 3))`` is the usual multi-scale descriptor, and
    ``LBP(mapping="u2", cells=(8, 8))`` the usual one for faces. A single `points` or `radius`
    serves every circle. See `BuiltIn` for `cells`, `resize` and `data_range`.
    """

    name = "lbp"
    points: int | tuple[int, ...] = 8
    radius: float | tuple[float, ...] = 1
    mapping: str = "riu2"
    uniformity: float | None = None

    def _check_options(self) -> None:
        self._check("points", lambda given: _one_or_many("points", given, checked_points))
        self._check("radius", lambda given: _one_or_many("radius", given, checked_radius))
        self._check("uniformity", lambda given: real_number("uniformity", given), optional=True)
        if len(set(self._patterns())) < len(self._patterns()):
            raise ValueError("points and radius name the same circle twice")

    def _patterns(self) -> list[Pattern]:
        given = (self.points, self.radius)
        count = max(len(value) if isinstance(value, tuple) else 1 for value in given)
        points, radii = (value if isinstance(value, tuple) else (value,) * count for value in given)
        if len(points) != len(radii):
            raise ValueError(f"points has {len(points)} values, and radius must have as many")
        pairs = zip(points, radii, strict=True)
        return [checked_pattern(*pair, self.mapping, self.uniformity) for pair in pairs]

    def _cell_parts(self) -> tuple[int, ...]:
        return tuple(map(circle.bin_count, self._patterns()))

    def _cell_names(self) -> list[str]:
        return [
            f"lbp_{pattern.points}_{pattern.radius:g}_{self.mapping}_{index}"
            for pattern in self._patterns()
            for index in range(circle.bin_count(pattern))
        ]

    def _describe(self, picture: Picture, regions: dict[str, Any], threads: int | None) -> Array:
        options = keywords(picture, regions, threads)
        histograms = [
            circle.lbp_histogram(
                picture.pixels, points=pattern.points, radius=pattern.radius,
                mapping=self.mapping, uniformity=self.uniformity, **options,
            )
            for pattern in self._patterns()
        ]  # fmt: skip
        return np.concatenate(histograms, axis=-1) if len(histograms) > 1 else histograms[0]


@dataclass(frozen=True, kw_only=True)
class ColorLBPVar(BuiltIn):
    """``color-lbp-var``: the pipeline of Tajeripour, Saberi and Fekri-Ershad, 26 values.

    The image is cropped to its object by `lbpkit.morphology.crop_object` with `tophat`, unless
    `crop` is false. The vector is then `lbpkit.color_lbp_histogram` with the mapping "riut",
    followed by `lbpkit.variance_histogram`. See `BuiltIn` for `cells`, `resize` and `data_range`.
    """

    name = "color-lbp-var"
    metric = "kl"
    points: int = 8
    radius: float = 1
    bins: int = 16
    crop: bool = True
    tophat: str = "black"

    def _check_options(self) -> None:
        self._check("points", checked_points)
        self._check("radius", checked_radius)
        self._check("bins", checked_bins)
        self._check("crop", lambda given: flag("crop", given))
        one_of("tophat", self.tophat, ("black", "white"))

    @property
    def _takes_batches(self) -> bool:
        return super()._takes_batches and not self.crop

    def _prepared(self, picture: Picture, threads: int | None) -> Picture:
        picture = super()._prepared(picture, threads)
        if not self.crop:
            return picture
        # A box must leave a counted pixel in every cell.
        least = max(16, (2 * int(np.ceil(self.radius)) + 1) * max(self.cells or (1,)))
        options = keywords(picture, {"tophat": self.tophat, "min_size": least}, threads)
        return picture._replace(pixels=crop_object(picture.pixels, **options))

    def _cell_parts(self) -> tuple[int, ...]:
        return self.points + 2, self.bins

    def _cell_names(self) -> list[str]:
        patterns = [f"color_lbp_{index}" for index in range(self.points + 2)]
        return patterns + [f"variance_{index}" for index in range(self.bins)]

    def _describe(self, picture: Picture, regions: dict[str, Any], threads: int | None) -> Array:
        options = keywords(picture, regions, threads)
        options.update(points=self.points, radius=self.radius)
        patterns = circle.color_lbp_histogram(picture.pixels, mapping="riut", **options)
        variances = circle.variance_histogram(picture.pixels, bins=self.bins, **options)
        return np.concatenate([patterns, variances], axis=-1)


def _one_or_many(name: str, given: Any, check: Any) -> Any:
    if np.ndim(given) == 0:
        return check(given)
    values = tuple(map(check, items(name, given, "a number or a sequence of them")))
    return values if len(values) > 1 else values[0]

"""The descriptors of the square window."""

from dataclasses import dataclass
from typing import Any

from .. import square
from .._checks import flag, real_number
from .._picture import Picture
from .._types import Array
from .base import BuiltIn, flat_matrices, keywords


@dataclass(frozen=True, kw_only=True)
class CoRLBP(BuiltIn):
    """``co-rlbp``: the 961 values of `lbpkit.co_rlbp`, with its `threshold` and `weights`.

    See `BuiltIn` for `cells`, `resize` and `data_range`.
    """

    name = "co-rlbp"
    threshold: float | None = None
    weights: tuple[float, ...] = square.WEIGHTS

    def _check_options(self) -> None:
        self._check("threshold", _checked_threshold, optional=True)
        self._check("weights", square.checked_weights)

    def _cell_parts(self) -> tuple[int, ...]:
        return (31 * 31,)

    def _cell_names(self) -> list[str]:
        return _matrix_names(range(-15, 16))

    def _describe(self, picture: Picture, regions: dict[str, Any], threads: int | None) -> Array:
        matrices = square.co_rlbp(
            picture.pixels,
            threshold=self.threshold and self.threshold * picture.gain,
            weights=self.weights,
            **keywords(picture, regions, threads),
        )
        return flat_matrices(matrices)


@dataclass(frozen=True, kw_only=True)
class CoLBP(BuiltIn):
    """``co-lbp``: the 256 values of `lbpkit.co_lbp`, with its `weights`.

    See `BuiltIn` for `cells`, `resize` and `data_range`.
    """

    name = "co-lbp"
    weights: tuple[float, ...] = square.WEIGHTS

    def _check_options(self) -> None:
        self._check("weights", square.checked_weights)

    def _cell_parts(self) -> tuple[int, ...]:
        return (16 * 16,)

    def _cell_names(self) -> list[str]:
        return _matrix_names(range(16))

    def _describe(self, picture: Picture, regions: dict[str, Any], threads: int | None) -> Array:
        options = keywords(picture, regions, threads)
        return flat_matrices(square.co_lbp(picture.pixels, weights=self.weights, **options))


@dataclass(frozen=True, kw_only=True)
class RLBP(BuiltIn):
    """``rlbp``: the 511 values (256 if binary) of `lbpkit.rlbp_histogram`, with its options.

    See `BuiltIn` for `cells`, `resize` and `data_range`.
    """

    name = "rlbp"
    threshold: float | None = None
    scale: int = 3
    ternary: bool = True

    def _check_options(self) -> None:
        self._check("threshold", _checked_threshold, optional=True)
        self._check("scale", square.checked_scale)
        self._check("ternary", lambda value: flag("ternary", value))

    def _cell_parts(self) -> tuple[int, ...]:
        return (511 if self.ternary else 256,)

    def _cell_names(self) -> list[str]:
        return [f"rlbp_{code}" for code in range(-255 if self.ternary else 0, 256)]

    def _describe(self, picture: Picture, regions: dict[str, Any], threads: int | None) -> Array:
        return square.rlbp_histogram(
            picture.pixels,
            threshold=self.threshold and self.threshold * picture.gain,
            scale=self.scale,
            ternary=self.ternary,
            **keywords(picture, regions, threads),
        )


def _checked_threshold(threshold: object) -> float:
    value = real_number("threshold", threshold)
    if value <= 0:
        raise ValueError(f"threshold must be above 0, not {threshold}")
    return value


def _matrix_names(codes: range) -> list[str]:
    return [f"cross_{cross}_corner_{corner}" for cross in codes for corner in codes]

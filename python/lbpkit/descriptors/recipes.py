"""The blocks of `texture`, `texture-ri` and `photo`. Any change here needs a new `version`.

A block that sums several scales changes little when the image is magnified; one of a single scale
keeps fine detail apart. docs/descriptors.md says how the blocks and their weights were chosen.
"""

import colorsys
import math
from collections.abc import Callable, Hashable, Sequence
from functools import cache, partial
from itertools import pairwise

from .._pyramid import GREY, RED_GREEN, WHITE, WHOLE, YELLOW_BLUE, Block, Digit, Recipe

Scales = Sequence[tuple[int, int]]  # each an (octave, ring)
Digits = Callable[[int], list[Digit]]  # of a ring

FINEST, SECOND, HALF = [(0, 0)], [(0, 1)], [(1, 0)]
FINE = [(0, 0), (0, 1), (1, 0), (1, 1)]
OCTAVES = [(0, 1), (1, 1), (2, 1)]
COLOUR_SCALES = [(1, 0), (1, 1), (2, 0), (2, 1)]
COLOURS = {"red_green": RED_GREEN, "yellow_blue": YELLOW_BLUE}
CENTRE = (3, 9, 3, 9)
BANDS = {"top": (0, 4, 0, 12), "middle": (4, 8, 0, 12), "bottom": (8, 12, 0, 12)}

_CHROMA_EDGES = (-48, -34, -24, -17, -12, -8, -5, -3, -1, 1, 3, 5, 8, 12, 17, 24, 34, 48)  # 8-bit
_CHROMA_MIDDLES = (-60, *((low + high) / 2 for low, high in pairwise(_CHROMA_EDGES)), 60)


def _block(
    name: str,
    weight: float,
    scales: Scales,
    digits: Digits,
    key: Callable[..., Hashable] | None = None,
    window: tuple[int, int, int, int] = WHOLE,
) -> Block:
    return Block(name, weight, [(octave, digits(ring)) for octave, ring in scales], key, window)


def _activity(ring: int) -> Digit:
    """Weak, usual or strong contrast for this image, whatever its gain."""
    return Digit("contrast", ring, "edges", edges=(154, 333), relative=True)


def _contrast(ring: int, edges: Sequence[int], channel: int = GREY) -> Digit:
    return Digit("contrast", ring, "edges", channel, tuple(edges))


def _brightness(steps: int) -> Digit:
    return Digit("value", 0, "edges", edges=tuple(WHITE * i // steps for i in range(1, steps)))


def _pattern(field: str, kind: str = "code", channel: int = GREY) -> Digits:
    return lambda ring: [Digit(field, ring, kind, channel)]


def _sign_pair(ring: int) -> list[Digit]:
    return [Digit("signs", ring, "u2"), Digit("signs", ring + 1, "u2")]


def _colour_pair(channel: int, ring: int) -> list[Digit]:
    return [Digit("signs", ring, "u2"), Digit("signs", ring, "u2", channel)]


def _oriented_pair(ring: int) -> list[Digit]:
    return [Digit("oriented shape", ring), Digit("oriented shape", ring + 1)]


def _shape_pair(ring: int) -> list[Digit]:
    return [Digit("shape", ring), Digit("shape", ring + 1), _activity(ring), _activity(ring + 1)]


def _shape_column(_: int) -> list[Digit]:
    is_bright = Digit("value", 1, "edges", edges=(256,), relative=True)
    return [Digit("shape", 0), Digit("shape", 1), Digit("shape", 2), is_bright]


def _pattern_strength(ring: int, channel: int = GREY) -> list[Digit]:
    least = 128 if channel == GREY else 32
    edges = [least << step for step in range(7)]
    return [Digit("signs", ring, "riu2", channel), _contrast(ring, edges, channel)]


def _shape_strength(ring: int, channel: int = GREY) -> list[Digit]:
    edges = (256, 640, 1600) if channel == GREY else (96, 256, 640)
    return [Digit("oriented shape", ring, "code", channel), _contrast(ring, edges, channel)]


def _channel_shapes(ring: int) -> list[Digit]:
    return [Digit("shape", ring, "code", channel) for channel in (GREY, *COLOURS.values())]


def _colour_contrast(ring: int) -> list[Digit]:
    edges = (8, 16, 32, 64, 128, 256)
    return [Digit("contrast", ring, "ratio", channel, edges) for channel in COLOURS.values()]


def _colour(_: int) -> list[Digit]:
    edges = tuple(WHITE // 2 + 16 * edge for edge in _CHROMA_EDGES)
    return [*(Digit("value", 0, "edges", one, edges) for one in COLOURS.values()), _brightness(8)]


def _arc(code: int) -> tuple[int, int | None]:
    """A u2 code's count of ones (9 if not uniform), and their middle in 16ths of a turn."""
    if not 0 < code < 57:
        return {0: 0, 57: 8, 58: 9}[code], None
    ones, turns = (code - 1) // 8 + 1, (code - 1) % 8
    return ones, ones - 2 * turns


@cache
def _turned_together(first: int, second: int) -> Hashable:
    """The same for two patterns however they are turned or mirrored together."""
    (ones, middle), (other_ones, other_middle) = _arc(first), _arc(second)
    gap = 0 if middle is None or other_middle is None else (middle - other_middle) % 16
    return ones, other_ones, min(gap, 16 - gap)


@cache
def _hsv(red_green: int, yellow_blue: int, brightness: int) -> tuple[int, int, int]:
    a, b = _CHROMA_MIDDLES[red_green] / 255, _CHROMA_MIDDLES[yellow_blue] / 255
    green = (brightness + 0.5) / 8 - 0.75 * a + b / 2
    rgb = (min(max(value, 0), 1) for value in (green + 2 * a, green, green + a - 2 * b))
    hue, saturation, value = colorsys.rgb_to_hsv(*rgb)
    sector = int(hue * 16) if saturation > 0.04 else -1
    return sector, min(int(saturation * 4), 3), min(int(value * 4), 3)


def _hue_saturation(*colour: int) -> Hashable:
    return _hsv(*colour)[:2]


def _hue_chroma(red_green: int, yellow_blue: int, brightness: int) -> Hashable:
    a, b = 1.4 * _CHROMA_MIDDLES[red_green], 1.6 * _CHROMA_MIDDLES[yellow_blue]
    chroma = sum(math.hypot(a, b) > edge for edge in (2.5, 8, 18, 40))
    sectors = (1, 6, 12, 12, 12)[chroma]
    return chroma, int(math.atan2(b, a) / math.tau % 1 * sectors), brightness // 2


def _material_blocks() -> list[Block]:
    """Colour and contrast, which no rotation changes."""
    return [
        _block("strength", 0.075, SECOND, _pattern_strength),
        _block("hue_saturation", 0.033, HALF, _colour, _hue_saturation),
        _block("hue_chroma", 0.013, HALF, _colour, _hue_chroma),
        _block("colour_contrast", 0.08, OCTAVES[1:], _colour_contrast),
    ]


@cache
def texture() -> Recipe:
    rings = [Digit("signs", 0, "riu2"), Digit("signs", 1, "riu2")]
    blocks = [
        _block("oriented_pair", 0.2, FINEST, _oriented_pair),
        _block("oriented_pairs", 0.38, FINE, _oriented_pair),
        _block("pattern", 0.3, FINEST, lambda ring: [Digit("signs", ring, "u2"), _activity(ring)]),
        _block("rings", 0.27, FINEST, lambda ring: [*rings, _activity(ring)]),
        _block("fine_sign_pairs", 1, FINE, _sign_pair, _turned_together),
        _block("sign_pairs", 0.5, OCTAVES, _sign_pair, _turned_together),
        _block("channel_shapes", 0.22, OCTAVES[1:], _channel_shapes),
        *(
            _block(f"{name}_pattern", 0.19, HALF, _pattern("signs", "u2", channel))
            for name, channel in COLOURS.items()
        ),
    ]
    return Recipe(blocks + _material_blocks(), power=0.4)


@cache
def texture_ri() -> Recipe:
    ternary = [Digit("above", 1, "riu2"), Digit("below", 1, "riu2")]
    blocks = [
        _block("shape_pair", 0.45, FINEST, _shape_pair),
        _block("wide_shape_pair", 0.16, SECOND, _shape_pair),
        _block("shape_column", 0.2, FINEST, _shape_column),
        _block("shape_columns", 0.36, OCTAVES, _shape_column),
        _block("sign_pair", 0.34, SECOND, _sign_pair, _turned_together),
        _block("sign_pairs", 1, OCTAVES, _sign_pair, _turned_together),
        _block("ternary", 0.07, SECOND, lambda _: ternary),
        *(
            _block(f"{name}_pair", 0.075, HALF, partial(_colour_pair, channel), _turned_together)
            for name, channel in COLOURS.items()
        ),
    ]
    return Recipe(blocks + _material_blocks(), power=0.4)


@cache
def photo() -> Recipe:
    lit_shapes = [_brightness(4), Digit("oriented shape", 0), _contrast(0, (384, 1280))]
    tones = (64, 100, 140, 180, 215, 240, 256, 272, 300, 340, 400, 480)
    blocks = [
        _block("sign_pairs", 1, FINE, _sign_pair, _turned_together),
        _block("oriented_pair", 0.52, FINEST, _oriented_pair),
        _block("signs", 0.23, FINE, _pattern("signs")),
        _block("above", 0.39, FINE, _pattern("above", "u2")),
        _block("below", 0.38, FINE, _pattern("below", "u2")),
        _block("centre_signs", 0.22, FINE, _pattern("signs"), window=CENTRE),
        _block("centre_below", 0.15, FINEST, _pattern("below"), window=CENTRE),
        _block("centre_shapes", 0.055, FINE, _shape_strength, window=CENTRE),
        _block("lit_shapes", 0.047, HALF, lambda _: lit_shapes),
        _block("tones", 0.027, HALF, lambda _: [Digit("value", 0, "edges", GREY, tones, True)]),
        _block("hsv", 0.025, HALF, _colour, _hsv),
        _block("colour_contrast", 0.055, HALF, _colour_contrast),
        _block("channel_shapes", 0.062, COLOUR_SCALES[1:], _channel_shapes),
    ]
    for name, band in BANDS.items():
        blocks += [
            _block(f"{name}_hsv", 0.009, HALF, _colour, _hsv, band),
            _block(f"{name}_colour_contrast", 0.008, COLOUR_SCALES, _colour_contrast, window=band),
        ]
    for name, channel in COLOURS.items():
        blocks += [
            _block(f"{name}_pattern", 0.12, HALF, _pattern("signs", "u2", channel)),
            _block(f"{name}_strength", 0.047, HALF, partial(_pattern_strength, channel=channel)),
            _block(f"{name}_shapes", 0.022, HALF, partial(_shape_strength, channel=channel)),
        ]
    return Recipe(blocks, power=0.27)

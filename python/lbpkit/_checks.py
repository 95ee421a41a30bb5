"""Checks of plain arguments. Each returns the value as a built-in type."""

import math
from collections.abc import Collection
from typing import Any

import numpy as np


def whole_number(name: str, value: object, low: int, high: int | None = None) -> int:
    if not isinstance(value, (int, np.integer)) or isinstance(value, bool):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if value < low or (high is not None and value > high):
        allowed = f"at least {low}" if high is None else f"from {low} to {high}"
        raise ValueError(f"{name} must be {allowed}, not {value}")
    return int(value)


def real_number(name: str, value: object) -> float:
    """Integers stay integers, so that 64-bit ones keep every digit."""
    if isinstance(value, (int, np.integer)) and not isinstance(value, bool):
        if abs(int(value)) > 2**64:
            raise ValueError(f"{name} must be within ±2**64 or a float")
        return int(value)
    if not isinstance(value, (float, np.floating)):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not math.isfinite(value):
        raise ValueError(f"{name} must be finite, not {value}")
    return float(value)


def flag(name: str, value: object) -> bool:
    if value is True or value is False:
        return value
    if isinstance(value, (int, np.bool_)) and value in (0, 1):
        return bool(value)
    raise TypeError(f"{name} must be True or False, not {value!r}")


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return value


def items(name: str, value: Any, form: str, count: int | None = None) -> tuple[Any, ...]:
    """`form` shows the user what is wanted, such as "(low, high)"."""
    try:
        values = tuple(value) if not isinstance(value, (str, bytes)) and len(value) else ()
    except TypeError:
        raise TypeError(f"{name} must be {form}, not {value!r}") from None
    if not values or (count is not None and len(values) != count):
        raise ValueError(f"{name} must be {form}, not {value!r}")
    return values

"""The version, the instruction set and the number of threads."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from . import _core
from ._checks import whole_number

__version__ = "0.1.0"

_limits: list[Any] = []
_limits_lock = threading.Lock()

if _forced := os.environ.get("LBPKIT_SIMD"):
    try:
        _core.use_instruction_set(_forced.lower())
    except ValueError as error:
        raise ImportError(f"LBPKIT_SIMD: {error}") from None


def kernel_threads(threads: int | None) -> int:
    """`threads=` as the kernels take it: 0 lets them look up the default when they need it."""
    return 0 if threads is None else whole_number("threads", threads, 1, _core.MAX_THREADS)


def worker_count(threads: int | None) -> int:
    """`threads=` for work that Python's own threads share, which needs no OpenMP."""
    default = _core.default_threads() if _core.has_openmp() else os.cpu_count() or 1
    return kernel_threads(threads) or default


@contextmanager
def product_threads(threads: int | None) -> Iterator[None]:
    """Applies `threads=` to NumPy's matrix products."""
    if threads is None:
        yield
        return
    # The limit belongs to the process, so the last of overlapping calls puts it back.
    with _limits_lock:
        _limits.append(_blas().limit(limits=kernel_threads(threads)))
    try:
        yield
    finally:
        with _limits_lock:
            _limits.pop().restore_original_limits()


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def configuration() -> dict[str, str]:
    threads = f"{_core.default_threads()} (OpenMP)" if _core.has_openmp() else "1 (no OpenMP)"
    return {
        "version": __version__,
        "instruction set": _core.instruction_set(),
        "on offer": ", ".join(_core.instruction_sets()),
        "threads": threads,
    }


def show_config() -> None:
    """Print the version, the instruction set in use and those on offer, and the default threads.

    The environment variable ``LBPKIT_SIMD`` forces one of the sets on offer.
    """
    for name, value in configuration().items():
        print(f"{name}: {value}")

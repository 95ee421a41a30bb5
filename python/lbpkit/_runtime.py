"""The version, the instruction set and the number of threads."""

import os

from . import _core
from ._checks import whole_number

__version__ = "0.1.0"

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
    default = _core.default_threads() if _core.has_openmp() else os.process_cpu_count() or 1
    return kernel_threads(threads) or default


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

"""NumPy's matrix products, and the threads that they use."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np

from ._runtime import kernel_threads
from ._types import Array

_limits: list[Any] = []
_limits_lock = threading.Lock()


def product(left: Array, right: Array) -> Array:
    """`left @ right`, without the false warnings that BLAS causes on Arm CPUs with SME."""
    with np.errstate(all="ignore"):
        return np.asarray(left @ right)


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

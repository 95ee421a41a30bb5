"""The compact copy of a vector: a byte for each value, and a bound on the error that this makes.

From the copies alone, `Bounds` gives a distance that each true one cannot be below. That leaves few
vectors to read in full.
"""

import numpy as np

from .. import _core
from .._runtime import kernel_threads
from .._types import Array
from .distances import Space, Term

HEADER = np.dtype(
    [("id", "<i8"), ("low", "<f4"), ("step", "<f4"), ("error", "<f4"), ("bias", "<f4")]
)

_ROOTED = (Term.ABSOLUTE_DIFFERENCE, Term.LEAST, Term.CHI2, Term.JS)  # small bins need fine steps
_PRODUCTS = (Term.SQUARED_DIFFERENCE, Term.ROOT_OF_SQUARES, Term.LOG_RATIO)
_FLOAT32_EPSILON = 2.0**-23


def headers(records: Array) -> Array:
    return records[:, : HEADER.itemsize].view(HEADER)[:, 0]


def encode(space: Space, ids: Array, vectors: Array) -> Array:
    """uint8 records, one in each row."""
    embedded = space.embed(vectors)
    values = np.copysign(np.sqrt(abs(embedded)), embedded) if space.term in _ROOTED else embedded
    records = np.zeros((len(vectors), HEADER.itemsize + space.width), np.uint8)
    header = headers(records)
    header["id"], header["low"] = ids, values.min(axis=1)
    header["step"] = np.maximum((values.max(axis=1) - header["low"]) / 255, 1e-30)
    steps = (values - header["low"][:, None]) / header["step"][:, None]
    records[:, HEADER.itemsize :] = np.rint(steps, out=steps)

    decoded = decode(space, records)
    residuals = embedded - decoded
    # The kernels decode with roundings of their own, which move a value by at most this.
    blur = 4 * _FLOAT32_EPSILON * (abs(header["low"]) + 255 * header["step"])
    if space.term is Term.LOG_RATIO:
        # The bias leaves at most the largest residual times the L1 distance, which Pinsker's
        # inequality bounds: estimate + error² <= (√distance + error)².
        header["error"] = abs(residuals).max(axis=1) * np.sqrt(len(space.parts) / 2)
        header["bias"] = -_dots(np.exp(embedded), residuals)
    elif space.term in _PRODUCTS:
        header["error"] = np.sqrt(_dots(residuals, residuals) / 2) + blur * space.width**0.5
        header["bias"] = np.square(decoded).sum(axis=1) / 2
    elif space.term in (Term.CHI2, Term.JS):  # neither exceeds the squared difference of the roots
        roots = values - np.sqrt(decoded)
        header["error"] = np.sqrt(_dots(roots, roots)) + blur * space.width**0.5
    else:
        header["error"] = abs(residuals).sum(axis=1) + 2 * blur * abs(values).sum(axis=1)
    if space.term is Term.LEAST:  # the sum of the least is half of the two sums less their L1
        header["error"] /= 2
        header["bias"] = -embedded.sum(axis=1) / 2
    return records


def decode(space: Space, records: Array) -> Array:
    """The embedded vectors, as near as the records have them."""
    header = headers(records)
    values: Array = records[:, HEADER.itemsize :] * header["step"][:, None]
    if header["low"].any():
        values += header["low"][:, None]
    if space.term in _ROOTED:
        values *= abs(values)
    return values


class Bounds:
    """Lower bounds from some embedded queries, in a measure that rises with the distance."""

    def __init__(self, space: Space, queries: Array, threads: int | None) -> None:
        self._space, self._queries, self._threads = space, queries, threads
        self._rounding = (space.width / 4 + 64) * _FLOAT32_EPSILON
        if space.term in _PRODUCTS:
            self._whole, self._terms = _whole_numbers(space, queries)

    def to(self, records: Array, errors: Array, biases: Array) -> Array:
        """Shape (queries, records). The other arguments are those fields of the records."""
        space, threads = self._space, self._threads
        if space.term in _PRODUCTS:
            return _core.product_bounds(self._whole, self._terms, records, kernel_threads(threads))
        term = Term.ABSOLUTE_DIFFERENCE if space.term is Term.LEAST else space.term
        bounds = space.sums(term, self._queries, records, threads)
        if space.term is Term.LEAST:
            bounds += 2 * biases
            bounds /= 2
        elif space.term in (Term.CHI2, Term.JS):  # their roots obey the triangle inequality
            np.sqrt(np.maximum(bounds / 2, 0, out=bounds), out=bounds)
        bounds -= errors * np.float32(1 + self._rounding)
        return bounds

    def reach(self, row: int, distance: float) -> float:
        """The highest bound that a vector can have, if it is within `distance` of that query."""
        term, parts = self._space.term, len(self._space.parts)
        # Some sums cancel, so that their rounding grows with the vectors' mass.
        mass = float(self._queries[row].sum()) if term in (Term.JS, Term.LEAST) else 0
        cancelling = parts + mass if term in (Term.JS, Term.LEAST, Term.LOG_RATIO) else 1e-25
        reach = distance + self._rounding * (3 * abs(distance) + 2 * cancelling)
        if term is Term.LEAST:
            return reach - parts + mass / 2
        if term is Term.ROOT_OF_SQUARES:  # the parts' lengths add up to at least the whole's
            return reach / 2**0.5 + 1e-18
        return reach if term is Term.ABSOLUTE_DIFFERENCE else float(reach**0.5)


def _whole_numbers(space: Space, queries: Array) -> tuple[Array, Array]:
    """Each query's factors as int16, and its ProductTerms for the kernel."""
    is_log = space.term is Term.LOG_RATIO
    factors = np.exp(queries, dtype=np.float64) if is_log else queries.astype(np.float64)
    sizes = abs(factors)
    units = np.maximum(sizes.max(axis=1) / 32767, sizes.sum(axis=1) * 255 / 2**30)  # no overflow
    units = np.maximum(units, 1e-30).astype(np.float32)
    whole = np.rint(factors / units[:, None])
    rounded = whole * units[:, None]
    lost = factors - rounded
    none = np.zeros(len(queries))
    if is_log:  # what is lost, times the bytes: each is from 0 to 255
        slack = 255 * np.maximum(lost, 0).sum(axis=1)
        terms = [units, factors.sum(axis=1), _dots(factors, queries), slack, none + 1, none]
    else:  # the rounded query is another point, near the true one
        error = np.sqrt(_dots(lost, lost) / 2)
        terms = [units, rounded.sum(axis=1), _dots(rounded, rounded) / 2, none, none, error]
    return whole.astype(np.int16), np.stack(terms, axis=1, dtype=np.float32)


def _dots(first: Array, second: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->i", first, second))

"""Describes a stream of images in parallel, in order, with few of them in memory."""

import os
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ._arrays import is_pil_image
from ._picture import MAX_PIXELS, Picture, load_picture
from ._progress import tracked
from ._runtime import worker_count
from ._types import Array, Channels, DataRange
from .descriptors import BuiltIn, Descriptor
from .descriptors.base import WholeImage
from .files import ImageError

_MAX_CHUNK = 16  # images for each task; more would hold up progress and Ctrl-C
_MAX_REMOTE_CHUNK = 128
_MAX_CHUNK_BYTES = 4 << 20
_MAX_WAITING_BYTES = 256 << 20
_MAX_REMOTE_TASKS = 1024
_SMALL_ARRAY_BYTES = 32 << 10  # handing one of these to a thread costs more than describing it


@dataclass(frozen=True)
class Describer:
    """Everything that a worker needs, in this process or another."""

    descriptor: Descriptor
    data_range: DataRange | None = None
    channels: Channels | None = None
    max_pixels: int = MAX_PIXELS
    threads: int | None = 1

    def load(self, source: Any) -> Picture:
        data_range = self.data_range or getattr(self.descriptor, "data_range", None)
        return load_picture(source, data_range, self.channels, self.max_pixels)

    def vector(self, source: Any) -> Array:
        picture = self.load(source)
        if len(picture.shape) != 2:
            raise ValueError(f"shape {picture.pixels.shape} is a batch, and one image is wanted")
        if isinstance(self.descriptor, BuiltIn):
            return self.descriptor(picture, threads=self.threads)
        pixels = np.array(picture.pixels, picture.pixels.dtype.newbyteorder("="), order="C")
        vector = np.array(self.descriptor(pixels), np.float32).ravel()
        if vector.size != sum(self.descriptor.parts):
            raise RuntimeError(
                f"descriptor {self.descriptor.name} gave {vector.size} values, but its parts add "
                f"up to {sum(self.descriptor.parts)}"
            )
        return vector

    def __call__(self, first: int, sources: Sequence[Any]) -> list[Array | ImageError]:
        return [self._outcome(first + offset, source) for offset, source in enumerate(sources)]

    def remotely(self, first: int, sources: Sequence[Any]) -> list[Array | ImageError]:
        from .files.decoding import reuse_image_memory

        reuse_image_memory()
        return self(first, sources)

    def _outcome(self, position: int, source: Any) -> Array | ImageError:
        try:
            return source if isinstance(source, ImageError) else self.vector(source)
        except (ValueError, TypeError, OSError) as error:
            return _failure(position, source, error)


@contextmanager
def described(
    sources: Iterable[Any],
    describer: Describer,
    threads: int | None,
    executor: Executor | None = None,
    *,
    progress: bool,
    title: str = "Describing",
) -> Iterator[Iterator[Array | ImageError]]:
    """One outcome for each source, in order. Leaving the block stops the work that is left."""
    count = len(sources) if isinstance(sources, Sequence) else None
    with (
        closing(_outcomes(sources, count, describer, threads, executor)) as outcomes,
        closing(tracked(outcomes, count, title, progress)) as shown,
    ):
        yield shown


def _outcomes(
    sources: Iterable[Any],
    count: int | None,
    describer: Describer,
    threads: int | None,
    executor: Executor | None,
) -> Generator[Array | ImageError]:
    workers = worker_count(threads)
    if executor is None and (workers == 1 or count == 1):
        alone = replace(describer, threads=threads)  # the kernels can still share one image
        for position, source in enumerate(sources):
            yield from alone(position, [source])
        return

    with ExitStack() as stack:
        if executor is None:
            pool: Executor = stack.enter_context(ThreadPoolExecutor(workers, "lbpkit"))
            most_tasks, size = 3 * workers, min((count or 0) // (8 * workers), _MAX_CHUNK)
        else:
            pool = executor
            most_tasks, size = _MAX_REMOTE_TASKS, min((count or 1 << 10) // 64, _MAX_REMOTE_CHUNK)
        waiting: deque[tuple[Future[list[Array | ImageError]], int]] = deque()
        stack.callback(lambda: [future.cancel() for future, _ in waiting])
        held, task = 0, describer if executor is None else describer.remotely
        small = (
            0 if executor or isinstance(describer.descriptor, WholeImage) else _SMALL_ARRAY_BYTES
        )
        for first, chunk, nbytes in _chunks(sources, describer, max(size, 1), executor is None):
            if 0 < nbytes <= small * len(chunk) and not waiting:
                yield from describer(first, chunk)
                continue
            waiting.append((pool.submit(task, first, chunk), nbytes))
            held += nbytes
            while len(waiting) >= most_tasks or (
                held > _MAX_WAITING_BYTES and len(waiting) > workers
            ):
                future, released = waiting.popleft()
                held -= released
                yield from future.result()
        while waiting:
            yield from waiting.popleft()[0].result()


def _chunks(
    sources: Iterable[Any], describer: Describer, size: int, local: bool
) -> Iterator[tuple[int, list[Any], int]]:
    """Yields (position of the first, sources, bytes of pixels held)."""
    first, chunk, nbytes = 0, [], 0
    may_change = not isinstance(sources, Sequence)
    for position, source in enumerate(sources):
        can_wait = local and not may_change and is_pil_image(source)
        if not (can_wait or isinstance(source, (str, os.PathLike))):
            source = _snapshot(position, source, describer, may_change)
            nbytes += source.pixels.nbytes if isinstance(source, Picture) else 0
        elif not local:
            source = os.path.abspath(source)  # a worker may stand in another folder
        chunk.append(source)
        if len(chunk) == size or nbytes >= _MAX_CHUNK_BYTES:
            yield first, chunk, nbytes
            first, chunk, nbytes = position + 1, [], 0
    if chunk:
        yield first, chunk, nbytes


def _snapshot(
    position: int, source: Any, describer: Describer, may_change: bool
) -> Picture | ImageError:
    """A generator may refill its array, or close its image, as soon as it is asked for more."""
    try:
        picture = describer.load(source)
    except (ValueError, TypeError, OSError) as error:
        return _failure(position, source, error)
    if may_change:
        return picture._replace(pixels=picture.pixels.copy())
    return picture


def _failure(position: int, source: Any, error: Exception) -> ImageError:
    if isinstance(error, ImageError):
        return error
    if isinstance(source, (str, os.PathLike)):
        failure = ImageError(os.fspath(source), str(error))
    else:
        failure = ImageError(getattr(source, "filename", "") or f"image {position}", str(error))
    failure.__cause__ = error
    return failure

"""Using the computer well: blocks that fit its cache, all its cores, and its memory."""

import math
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np
import psutil
import scipy.linalg  # noqa: F401  (loads SciPy's BLAS, so that the controller finds it)
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from pcalib.core.arrays import Array

T = TypeVar("T")
R = TypeVar("R")

CACHE_CELLS = 2**17  # a megabyte of float64
FOLD = 32  # block heights are multiples of this
CGROUP = Path("/sys/fs/cgroup")  # where a container states its limits
_borrowed, _mine = threading.Lock(), threading.local()


class TooLarge(MemoryError, ValueError):
    """The job was refused before it could exhaust the memory."""


def require_memory(cells: float, way_out: str) -> None:
    """Refuse a job whose working arrays exceed the computer's, container's or ulimit's."""
    if cells < 1e7:
        return
    files = CGROUP / "memory.max", CGROUP / "memory/memory.limit_in_bytes"
    stated = [file.read_text().strip() for file in files if file.exists()]
    limits = [psutil.virtual_memory().total, *map(int, filter(str.isdigit, stated))]
    if psutil.LINUX and (most := psutil.Process().rlimit(psutil.RLIMIT_AS)[0]) > 0:
        limits.append(most - psutil.Process().memory_info().vms)
    if 8 * cells > min(limits):
        raise TooLarge(
            f"This job needs about {round(8 * cells / 1e9, 1):,g} GB of memory, and Python may "
            f"use {min(limits) / 1e9:,.1f} GB. {way_out}"
        )


def progress(items: Iterable[T], task: str, total: int | None = None) -> Iterable[T]:
    """Iterate, with a bar after two seconds. Setting TQDM_DISABLE=1 hides it."""
    return tqdm(items, task, total=total, delay=2, leave=False)


def row_slices(n: int, height: int) -> list[slice]:
    return [slice(start, min(n, start + height)) for start in range(0, n, height)]


def blocks_of(shape: tuple[int, ...], width: int) -> list[slice]:
    """Row blocks that stay in cache, or are tall enough to earn a p × width product."""
    n, p = shape
    small = n * p <= (128 if n < p else 4) * CACHE_CELLS
    if small or n <= 8 * width:  # BLAS does best with it whole
        return row_slices(n, n or 1)
    height = max(CACHE_CELLS // p, 2 * FOLD, min(3 * width, max(n // 48, width)))
    even = 2 * math.ceil(n / height / 2)  # of equal height, to share out fairly
    return row_slices(n, FOLD * math.ceil(n / even / FOLD))


def mostly_reading(n: int, p: int) -> bool:
    """Whether a threaded pass over n rows outweighs the work on a p × p matrix."""
    return n * p > 3 * CACHE_CELLS and n > p * max(8, p / 50)


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def borrowed_threads(wanted: bool = True) -> Iterator[int]:
    """Hold BLAS to one thread, and yield how many it had. One thread at a time gets them.

    Hold them between passes too: once woken, BLAS's own spin and slow the next pass.
    """
    held: int = getattr(_mine, "threads", 0)
    if held or not wanted or not _borrowed.acquire(blocking=False):
        yield held or 1
        return
    try:
        _mine.threads = min((b.num_threads for b in _blas().lib_controllers), default=1)
        with _blas().limit(limits=1):
            yield _mine.threads
    finally:
        _mine.threads = 0
        _borrowed.release()


def share_out(work: Callable[[Iterable[T]], R], items: Sequence[T]) -> list[R]:
    """Call ``work`` once a thread, each time with a run of consecutive items."""

    def in_worker(run: Iterable[T]) -> R:
        _blas().limit(limits=1)  # MKL's limit holds only in the thread that set it
        with np.errstate(all="ignore"):  # callers look for NaN and infinity themselves
            return work(run)

    if len(items) < 2:
        return [work(items)]
    with borrowed_threads() as threads, ThreadPoolExecutor(2 * threads) as pool:
        # Extra threads win back time from idle BLAS threads that are still spinning.
        if threads > 1 and len(items) > 64 * threads:
            threads *= 2
        length = math.ceil(len(items) / threads)
        own, *others = (items[run] for run in row_slices(len(items), length))
        futures = [pool.submit(in_worker, run) for run in others]
        first = work(progress(own, "Working") if len(own) > 64 else own)
        return [first, *(future.result() for future in futures)]


def add_up(terms: Callable[[T], Sequence[Array]], items: Sequence[T]) -> list[Array]:
    """The sums, over the items, of each array in ``terms(item)``."""

    def total(parts: Iterable[Sequence[Array]]) -> list[Array]:
        remaining = iter(parts)
        sums = list(next(remaining))
        for part in remaining:
            for so_far, term in zip(sums, part, strict=True):
                so_far += term
            del part, term  # before the next block is worked on
        return sums

    return total(share_out(lambda run: total(map(terms, run)), items))


def for_each(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """``work(item)`` for every item, in order."""
    runs = share_out(lambda run: [work(item) for item in run], items)
    return [result for run in runs for result in run]

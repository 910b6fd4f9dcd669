"""The one way in which anything here is timed or weighed."""

import ctypes
import importlib
import time
from collections.abc import Callable, Sequence


def best_times(runs: Sequence[Callable[[], object]], rounds: int = 15) -> list[float]:
    """The least time of each. They take turns, so that noise falls on all alike."""
    best = [float("inf")] * len(runs)
    deadline = time.perf_counter() + 3
    for _ in range(rounds):
        for i, run in enumerate(runs):
            start = time.perf_counter()
            run()
            best[i] = min(best[i], time.perf_counter() - start)
        if time.perf_counter() > deadline:
            break
    return best


def peak_bytes(run: Callable[[], object]) -> int:
    """What it adds to SQLite's allocations at its peak."""
    library = ctypes.CDLL(getattr(importlib.import_module("_sqlite3"), "__file__", None))
    library.sqlite3_memory_used.restype = library.sqlite3_memory_highwater.restype = ctypes.c_int64
    library.sqlite3_memory_highwater(1)
    before = library.sqlite3_memory_used()
    run()
    return int(library.sqlite3_memory_highwater(0) - before)

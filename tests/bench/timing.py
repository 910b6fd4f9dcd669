"""The one way in which anything here is timed."""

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

"""How well each rule finds planted slips in real tables, and how often it flags them untouched."""

import math
import random
from collections.abc import Callable
from functools import cache, partial
from statistics import fmean

from datasets import load_numbers
from figures import Figure, Place, Table, changed, f1, listed, numbers, table_names

# rule: the least F1, and the most flags per 1,000 untouched cells
LIMITS = {"auto": (0.97, 0.08), "sigma": (0.55, 8), "iqr": (0.24, 29), "mad": (0.22, 37)}
WRONG_SHARE = 0.002
SLIPS: list[Callable[[float], float]] = [
    lambda x: x * 10, lambda x: x * 100, lambda x: x * 1000, lambda x: -x, lambda x: -999]


def far_slips(table: Table, columns: list[int], rng: random.Random) -> dict[Place, float]:
    """A slip counts only if it lands more than the column's range outside that range."""
    slips = {}
    for j in columns:
        cells = {i: row[j] for i, row in enumerate(table)
                 if row[j] is not None and math.isfinite(row[j])}
        low, high = min(cells.values()), max(cells.values())
        for i, x in cells.items():
            wrong = rng.choice(SLIPS)(x)
            if rng.random() < WRONG_SHARE and not 2 * low - high <= wrong <= 2 * high - low:
                slips[i, j] = wrong
    return slips


@cache
def results() -> dict[tuple[str, str], list[float]]:
    """Each table's F1 and flags, by rule."""
    found: dict[tuple[str, str], list[float]] = {}
    for name in table_names():
        table = numbers(name)
        if not table:
            continue
        untouched = load_numbers(table)
        counts = dict(untouched.execute(
            "SELECT col, n FROM outlier_columns('t') WHERE kind = 'measurement'"))
        slips = far_slips(table, [int(col[1:]) for col in counts], random.Random(name))
        spoiled = load_numbers(changed(table, slips))
        for rule in LIMITS if counts else []:
            call = f"outlier_cells('t', '*', '{rule}')"
            flags = 1000 * len(listed(untouched, call)) / sum(counts.values())
            found.setdefault((rule, "flags"), []).append(flags)
            if slips:
                score = f1(listed(spoiled, call).keys(), slips.keys())
                found.setdefault((rule, "F1"), []).append(score)
    return found


def mean(rule: str, measure: str) -> float:
    return fmean(results()[rule, measure])


FIGURES = [Figure("tables", lambda: len(results()["auto", "flags"]), at_least=100)]
for rule, (least_f1, most_flags) in LIMITS.items():
    FIGURES += [
        Figure(f"{rule}: F1", partial(mean, rule, "F1"), at_least=least_f1),
        Figure(f"{rule}: flags per 1,000 untouched", partial(mean, rule, "flags"),
               at_most=most_flags),
    ]

"""How well the rule 'context' finds cells that hold another row's value."""

import random
import statistics
from collections.abc import Set

from datasets import load_numbers
from figures import Figure, Place, Table, changed, f1, listed
from figures.gaps import NAMES, SEEDS, all_columns, complete_rows

WRONG_SHARE = 0.01


def misplaced_values(table: Table, rng: random.Random) -> dict[Place, float]:
    """Gives some cells the value of another row, 1.5 or more standard deviations away."""
    sds = [statistics.pstdev(column) for column in zip(*table)]
    changes: dict[Place, float] = {}
    while len(changes) < WRONG_SHARE * len(table) * len(sds):
        i, j = rng.randrange(len(table)), rng.randrange(len(sds))
        value = rng.choice(table)[j]
        if abs(value - table[i][j]) >= 1.5 * sds[j]:
            changes[i, j] = value
    return changes


def flagged(table: Table) -> Set[Place]:
    call = f"outlier_cells('t', '{all_columns(table)}', 'context')"
    return listed(load_numbers(table), call).keys()


def table_f1(table: Table) -> float:
    found, planted = set(), set()
    for seed in SEEDS:
        changes = misplaced_values(table, random.Random(seed))
        planted |= {(seed, place) for place in changes}
        found |= {(seed, place) for place in flagged(changed(table, changes))}
    return f1(found, planted)


def mean_f1() -> float:
    return statistics.fmean(table_f1(complete_rows(name)) for name in NAMES)


def mean_flags() -> float:
    tables = map(complete_rows, NAMES)
    return statistics.fmean(1000 * len(flagged(t)) / (len(t) * len(t[0])) for t in tables)


FIGURES = [
    Figure("F1", mean_f1, at_least=0.6),
    Figure("flags per 1,000 untouched", mean_flags, at_most=2),
]

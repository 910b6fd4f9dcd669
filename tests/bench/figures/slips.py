"""How well outlier_check finds and mends slips in numbers, and leaves good ones alone."""

import random
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache, partial
from statistics import fmean
from typing import Any

from datasets import load_numbers
from figures import Figure, Place, Table, changed, f1, numbers, open_table, table_names

MOST_ROWS, MOST_COLUMNS, TABLES = 400, 10, 80
WRONG_SHARE = 0.005
UNITS = [2.54, 1 / 2.54, 2.20462, 1 / 2.20462]
CHECK = ("SELECT row_id - 1, col, confidence, is_sure, replacement FROM outlier_check('t') "
         "WHERE col NOTNULL AND row_id NOTNULL")

Finding = tuple[float, bool, Any]  # confidence, is_sure, replacement


def with_two_digits_exchanged(x: float, rng: random.Random) -> float:
    text = f"{x:.10g}"
    pairs = [i for i in range(len(text) - 1) if text[i:i + 2].isdigit()]
    if not pairs or "e" in text:
        return x
    i = rng.choice(pairs[:3])
    return float(text[:i] + text[i + 1] + text[i] + text[i + 2:])


def slip(row: list[Any], j: int, rng: random.Random) -> dict[int, float]:
    """New values for one cell of a row, or for two that change places."""
    x, other = row[j], (j + 1) % len(row)
    places = len(f"{x:.10g}".partition(".")[2])
    return rng.choice([
        {j: float(f"{x * 10.0 ** rng.choice([-2, -1, 1, 2, 3]):.12g}")},
        {j: -x},
        {j: round(x * rng.choice(UNITS), places)},
        {j: with_two_digits_exchanged(x, rng)},
        {j: -999},
        {j: row[other], other: x} if row[other] is not None else {},
    ])


def planted_slips(table: Table, rng: random.Random) -> dict[Place, float]:
    """Slips stay wherever they land, so many cannot be told from good values."""
    cells = [(i, j) for i, row in enumerate(table) for j, x in enumerate(row) if x is not None]
    chosen = rng.sample(cells, max(1, round(WRONG_SHARE * len(cells))))
    return {(i, k): x for i, j in chosen for k, x in slip(table[i], j, rng).items()
            if x != table[i][k]}


def findings(table: Table) -> dict[Place, Finding]:
    return {(row, int(col[1:])): (confidence, is_sure, replacement)
            for row, col, confidence, is_sure, replacement in load_numbers(table).execute(CHECK)}


def measurements(name: str) -> Table:
    table = numbers(name)[:MOST_ROWS]
    if not table:
        return []
    query = "SELECT col FROM outlier_columns('t') WHERE kind = 'measurement' AND n_distinct > 15"
    kept = [int(col[1:]) for (col,) in load_numbers(table).execute(query)][:MOST_COLUMNS]
    return [[row[j] for j in kept] for row in table] if len(kept) > 1 else []


@dataclass
class Results:
    by_table: dict[str, list[float]] = field(default_factory=dict)
    outcomes: list[tuple[float, bool]] = field(default_factory=list)  # confidence, and if planted
    changes: list[bool] = field(default_factory=list)  # whether each was to a good cell


@cache
def results() -> Results:
    out = Results()
    tables = ((name, table) for name in table_names() if (table := measurements(name)))
    for (name, table), _ in zip(tables, range(TABLES)):
        untouched = findings(table)
        cells = len(table) * len(table[0])
        figures = {"listed": 1000 * len(untouched) / cells,
                   "changed": 1000 * sum(is_sure for _, is_sure, _ in untouched.values()) / cells}
        slips = planted_slips(table, random.Random(name))
        found = findings(changed(table, slips))
        if slips:
            figures["F1"] = f1(found.keys(), slips.keys())
            figures["restored"] = fmean((i, j) in found and found[i, j][2] == table[i][j]
                                        for i, j in slips)
        for measure, value in figures.items():
            out.by_table.setdefault(measure, []).append(value)
        new = {cell: finding for cell, finding in found.items() if cell not in untouched}
        out.outcomes += [(confidence, cell in slips) for cell, (confidence, _, _) in new.items()]
        out.changes += [cell not in slips for cell, (_, is_sure, _) in new.items() if is_sure]
    return out


def mean(measure: str) -> float:
    return fmean(results().by_table[measure])


def share_planted(least: float, greatest: float) -> float:
    return fmean(is_planted for confidence, is_planted in results().outcomes
                 if least <= confidence < greatest)


def real_errors_found(name: str, errors: str) -> float:
    """Of the cells that a query gives as rowids and names of columns."""
    with closing(open_table(name)) as db:
        wrong = set(db.execute(errors))
        listed = set(db.execute("SELECT row_id, col FROM outlier_check('t')"))
    return len(wrong & listed) / len(wrong)


PIMA_ZEROS = " UNION ALL ".join(f"SELECT rowid, '{column}' FROM t WHERE {column} = 0"
                                for column in ["glucose", "pressure", "mass"])
DAVIS_SWAP = "VALUES (12, 'weight'), (12, 'height')"

FIGURES = [
    Figure("tables", lambda: len(results().by_table["listed"]), at_least=50),
    Figure("F1 on slips", partial(mean, "F1"), at_least=0.7),
    Figure("slips restored exactly", partial(mean, "restored"), at_least=0.42),
    Figure("changes that touch a good cell", lambda: fmean(results().changes), at_most=0.02),
    Figure("listed per 1,000 untouched", partial(mean, "listed"), at_most=0.85),
    Figure("changed per 1,000 untouched", partial(mean, "changed"), at_most=0.08),
    Figure("planted, of confidence near 0.5", partial(share_planted, 0.3, 0.75), 0.35, 0.8),
    Figure("planted, of confidence near 0.9", partial(share_planted, 0.8, 0.97), 0.75, 0.98),
    Figure("planted, of confidence near 0.99", partial(share_planted, 0.97, 1.01), at_least=0.97),
    Figure("Pima's zeros found", partial(real_errors_found, "mlbench_PimaIndiansDiabetes",
                                         PIMA_ZEROS), at_least=1),
    Figure("Davis's swap found", partial(real_errors_found, "carData_Davis", DAVIS_SWAP),
           at_least=1),
]

"""Profiles: learn on one half of a real table, and check the other."""

import random
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from typing import Any

from figures import Figure, open_table, table_names

MOST_ROWS = 400
MOST_COLUMNS = 12
BATCH_SIZES = (1, 10, 100)
ERRORS_PER_TABLE = 8

Cell = tuple[int, str]  # a rowid and a column


@cache
def chosen_tables() -> list[str]:
    """Every other table that is not wide, which keeps the run short."""
    names = []
    for name in table_names():
        with closing(open_table(name, 0)) as db:
            if len(db.execute("SELECT * FROM t").description) <= MOST_COLUMNS:
                names.append(name)
    assert len(names[::2]) >= 50
    return names[::2]


def halves(name: str, in_order: bool) -> sqlite3.Connection:
    """The tables past and next, with the profile known, learnt from past."""
    db = open_table(name, MOST_ROWS)
    rows = [row for (row,) in db.execute("SELECT rowid FROM t")]
    if not in_order:
        random.Random(name).shuffle(rows)
    db.execute("CREATE TABLE first(id INTEGER PRIMARY KEY)")
    db.executemany("INSERT INTO first VALUES (?)", [(row,) for row in rows[:len(rows) // 2]])
    db.execute("CREATE TABLE past AS SELECT * FROM t WHERE rowid IN first")
    db.execute("CREATE TABLE next AS SELECT * FROM t WHERE rowid NOT IN first")
    db.execute("CREATE TABLE known AS SELECT * FROM outlier_profile('past')")
    return db


def findings(db: sqlite3.Connection, table: str, profile: str | None) -> dict[Cell, bool]:
    """Whether each listed cell is changed."""
    query = ("SELECT row_id, col, replacement IS NOT value FROM outlier_check(?) "
             "WHERE using_profile = ?")
    return {(row, col): changes for row, col, changes in db.execute(query, [table, profile])}


@cache
def false_alarms(in_order: bool) -> tuple[float, float]:
    """The cells in 1,000 that are listed, and changed, only because of the profile."""
    cells = listed = changed = 0
    for name in chosen_tables():
        with closing(halves(name, in_order)) as db:
            without, given = findings(db, "next", None), findings(db, "next", "known")
            listed += len(given.keys() - without.keys())
            changed += sum(changes and not without.get(cell) for cell, changes in given.items())
            cells += sum(len(row) for row in db.execute("SELECT * FROM next"))
    return 1000 * listed / cells, 1000 * changed / cells


def damaged(value: Any, rng: random.Random) -> Any:
    if isinstance(value, str):
        at = rng.randrange(len(value) - 1)
        return rng.choice([value.swapcase(), value + " ", value[:at] + value[at + 1:],
                           value[:at] + value[at + 1] + value[at] + value[at + 2:]])
    slips = [value * 10, value / 10, value * 100, value / 100, value * 1000, value / 1000]
    return float(f"{rng.choice([*slips, -value, -999]):.12g}")


def plant_errors(db: sqlite3.Connection, rng: random.Random) -> Iterator[Cell]:
    query = "SELECT col FROM outlier_columns('past') WHERE kind IN ('measurement', 'category')"
    columns = [col for (col,) in db.execute(query)]
    (count,) = db.execute("SELECT count(*) FROM next").fetchone()
    for row in rng.sample(range(1, count + 1), ERRORS_PER_TABLE if columns else 0):
        col = rng.choice(columns)
        (value,) = db.execute(f'SELECT "{col}" FROM next WHERE rowid = ?', [row]).fetchone()
        if not value or (isinstance(value, str) and len(value) < 3):
            continue
        wrong = damaged(value, rng)
        if wrong != value:
            db.execute(f'UPDATE next SET "{col}" = ? WHERE rowid = ?', [wrong, row])
            yield row, col


def is_found_in_batch(db: sqlite3.Connection, cell: Cell, size: int) -> bool:
    row, col = cell
    first = (row - 1) // size * size + 1
    db.execute("DROP TABLE IF EXISTS batch")
    db.execute("CREATE TABLE batch AS SELECT * FROM next WHERE rowid BETWEEN ? AND ?",
               [first, first + size - 1])
    return (row - first + 1, col) in findings(db, "batch", "known")


@cache
def found_in_batches() -> dict[int, float]:
    """The planted errors found in a batch, over those found among all the rows with no profile."""
    in_whole = 0
    in_batch = dict.fromkeys(BATCH_SIZES, 0)
    for name in chosen_tables():
        with closing(halves(name, in_order=False)) as db:
            planted = list(plant_errors(db, random.Random(name)))
            db.execute("CREATE TABLE whole AS SELECT * FROM next UNION ALL SELECT * FROM past")
            in_whole += len(findings(db, "whole", None).keys() & planted)
            for size in BATCH_SIZES:
                in_batch[size] += sum(is_found_in_batch(db, cell, size) for cell in planted)
    return {size: found / in_whole for size, found in in_batch.items()}


FIGURES = [
    Figure("random halves: listed per 1,000", lambda: false_alarms(False)[0], at_most=1),
    Figure("random halves: changed per 1,000", lambda: false_alarms(False)[1], at_most=0.05),
    Figure("halves in order: listed per 1,000", lambda: false_alarms(True)[0]),
    Figure("halves in order: changed per 1,000", lambda: false_alarms(True)[1]),
    Figure("errors found in 1 row, over the whole", lambda: found_in_batches()[1], at_least=0.9),
    Figure("errors found in 10 rows", lambda: found_in_batches()[10], at_least=0.9),
    Figure("errors found in 100 rows", lambda: found_in_batches()[100], at_least=0.9),
]

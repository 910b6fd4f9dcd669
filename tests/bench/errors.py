"""How well each rule finds planted errors in public tables, and how often it flags them clean."""

import random
import sqlite3
import statistics
from collections.abc import Callable

from datasets import ROOT, connect, run_r_script

RULES = ["auto", "iqr", "sigma", "mad"]
WRONG_SHARE = 0.002
SLIPS: list[Callable[[float], float]] = [
    lambda x: x * 10, lambda x: x * 100, lambda x: x * 1000, lambda x: -x, lambda x: -999]
Cells = set[tuple[int, str]]


def flagged(db: sqlite3.Connection, table: str, rule: str) -> Cells:
    return set(db.execute("SELECT row_id, col FROM outlier_cells(?, '*', ?)", [table, rule]))


def plant_errors(db: sqlite3.Connection, table: str, columns: list[str]) -> Cells:
    """A slip counts only if it lands more than the column's range outside that range."""
    rng = random.Random(table)
    planted = set()
    for column in columns:
        query = f'SELECT rowid, {column} FROM "{table}" WHERE abs({column}) < 9e999'
        cells = db.execute(query).fetchall()
        low, high = min(x for _, x in cells), max(x for _, x in cells)
        for row, x in cells:
            wrong = rng.choice(SLIPS)(x)
            if rng.random() < WRONG_SHARE and not 2 * low - high <= wrong <= 2 * high - low:
                db.execute(f'UPDATE "{table}" SET {column} = ? WHERE rowid = ?', [wrong, row])
                planted.add((row, column))
    return planted


def main() -> None:
    path = ROOT / "build" / "errors.db"
    if not run_r_script("errors.R", path):
        print("Skipped the planted errors, because not installed: R with RSQLite")
        return
    db = connect(":memory:")
    sqlite3.connect(path).backup(db)
    f1: dict[str, list[float]] = {rule: [] for rule in RULES}
    alarms: dict[str, list[float]] = {rule: [] for rule in RULES}
    for (table,) in db.execute("SELECT name FROM sqlite_master").fetchall():
        counts = dict(db.execute(
            "SELECT col, n FROM outlier_columns(?) WHERE kind = 'measurement'", [table]))
        if not counts:
            continue
        for rule in RULES:
            alarms[rule].append(1000 * len(flagged(db, table, rule)) / sum(counts.values()))
        planted = plant_errors(db, table, list(counts))
        for rule in RULES if planted else []:
            found = flagged(db, table, rule)
            f1[rule].append(2 * len(found & planted) / (len(found) + len(planted)))
    print(f"Means over {len(alarms['auto'])} tables, of which {len(f1['auto'])} got an error")
    print(f"{'rule':8}{'F1':>8}{'flags per 1,000 untouched':>28}")
    for rule in RULES:
        print(f"{rule:8}{statistics.fmean(f1[rule]):8.3f}{statistics.fmean(alarms[rule]):28.2f}")


if __name__ == "__main__":
    main()

"""Times the regression table functions against the four sums, and against R's lm and lmrob.

R is given a fifth of the rows, already in memory; our time on those includes reading them.
"""

import argparse
import csv
import shutil
import sqlite3
import subprocess
from dataclasses import dataclass
from pathlib import Path

from datasets import ROOT, connect, database
from ratios import run
from timing import best_times, peak_bytes

LEVELS = 50
GROUP_ROWS = 100


@dataclass(frozen=True)
class Shape:
    name: str
    table: str
    predictors: str = "a, b, c"
    options: str = ""


PLAIN = Shape("three predictors", "model")
SPOILED = Shape("a tenth outliers", "model_spoiled")
WEIGHTED = Shape("weights", "model_weighted", options="WHERE weights = 'w'")
LEVELED = Shape(f"and {LEVELS} levels", "model_levels", "a, b, c, k")
GROUPED = Shape(f"groups of {GROUP_ROWS}", "model_groups", options="WHERE group_by = 'g'")

# Each shape's table, as a select list over `model`.
DERIVED = {
    SPOILED: "y + 500 * (rowid % 10 = 0) AS y, a + 100 * (rowid % 20 = 0) AS a, b, c",
    WEIGHTED: "y, a, b, c, 1 + rowid % 7 AS w",
    LEVELED: f"y + 10 * (rowid % {LEVELS}) AS y, a, b, c, 'level ' || (rowid % {LEVELS}) AS k",
    GROUPED: f"y, a, b, c, (rowid - 1) / {GROUP_ROWS} AS g",
}
RESULTS = {"ols_coefficients": "*", "ols_influence": "sum(high_cooks_d)",
           "robust_coefficients": "*", "robust_residuals": "sum(is_outlier)"}
LIMITS = {"ols_coefficients": 2.5, "ols_influence": 2.25, "robust_coefficients": 12}
R_FITS = {"ols_coefficients": "lm", "robust_coefficients": "lmrob"}


def open_tables(rows: int) -> sqlite3.Connection:
    db = connect(database(rows, {"model"}))
    for shape, columns in DERIVED.items():
        db.execute(f"CREATE TABLE IF NOT EXISTS {shape.table} AS SELECT {columns} FROM model")
    return db


def query(function: str, shape: Shape) -> str:
    call = f"{function}('{shape.table}', 'y', '{shape.predictors}')"
    return f"SELECT {RESULTS[function]} FROM {call} {shape.options}"


def against_floor(rows: int, only: str) -> None:
    db = open_tables(rows)
    print(f"SQLite {sqlite3.sqlite_version}, {rows:,} rows; times as multiples of the four sums")
    print(f"{'':44}{'ms':>9}{'ratio':>7}{'limit':>7}{'':5}{'B/row':>6}")
    for function in RESULTS:
        for shape in [PLAIN, *DERIVED]:
            name = f"{function}, {shape.name}"
            if only not in name:
                continue
            sql = query(function, shape)
            sums = f"SELECT sum(y), sum(a), sum(b), sum(c) FROM {shape.table}"
            seconds, floor = best_times([lambda: run(db, sql), lambda: run(db, sums)])
            limit = LIMITS.get(function) if shape == PLAIN else None
            verdict = "OVER" if limit and seconds / floor > limit else ""
            print(f"{name:44}{seconds * 1000:9.1f}{seconds / floor:7.2f}{limit or '':>7}"
                  f"{verdict:>5}{peak_bytes(lambda: run(db, sql)) / rows:6.0f}", flush=True)


def time_in_r(rscript: str, fit: str, db: sqlite3.Connection, table: str) -> float | None:
    path = ROOT / "build" / "bench-regression.csv"
    cursor = db.execute(f"SELECT * FROM {table}")
    with open(path, "w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(column[0] for column in cursor.description)
        writer.writerows(cursor)
    command = [rscript, str(Path(__file__).with_suffix(".R")), fit, str(path)]
    answer = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return float(answer) if answer else None


def against_r(rows: int, only: str, rscript: str) -> None:
    db = open_tables(rows)
    print(f"\n{rows:,} rows; R's time as a multiple of ours")
    print(f"{'':44}{'ms':>9}{'R ms':>9}{'ratio':>7}")
    for function, fit in R_FITS.items():
        for shape in [PLAIN, SPOILED, LEVELED, GROUPED]:
            name = f"{function}, {shape.name}"
            if only not in name:
                continue
            theirs = time_in_r(rscript, fit, db, shape.table)
            if theirs is None:
                print("Skipped, because not installed: robustbase")
                return
            [ours] = best_times([lambda: run(db, query(function, shape))])
            print(f"{name:44}{ours * 1000:9.1f}{theirs * 1000:9.0f}{theirs / ours:7.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="time the cases whose name holds this")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--rscript", default="Rscript", help="the R to compare with")
    args = parser.parse_args()
    against_floor(args.rows, args.only)
    if args.no_peers:
        return
    if shutil.which(args.rscript):
        against_r(args.rows // 5, args.only, args.rscript)
    else:
        print("Skipped, because not installed: R")


if __name__ == "__main__":
    main()

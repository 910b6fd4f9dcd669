"""The longest that each long call takes to answer an interrupt."""

import argparse
import sqlite3
import threading
import time

from datasets import connect, database
from methods import METHODS, call

MOMENTS = 8  # at which each call is interrupted, spread over its run or its first seconds
LONGEST_WAIT = 6.0

QUERIES = [
    *(f"SELECT {rule}_fit(x) FROM normal" for rule in ["iqr", "mad", "adjbox", "gesd"]),
    "SELECT cooks_d(y, a, b, c) FROM model",
    "SELECT count(*) FROM outlier_cells('grouped', 'x') WHERE group_by = 'g' AND how = 'cap'",
    "SELECT count(*) FROM outlier_cells('grouped', 'x', 'adjbox') "
    "WHERE order_by = 'x' AND window_radius = 100000",
    "SELECT sum(cooks_d) FROM ols_influence('model', 'y', '*')",
    "SELECT * FROM robust_coefficients('model', 'y', '*')",
    "SELECT count(*) FROM outlier_cells('model', '*', 'context')",
    "SELECT count(*) FROM outlier_series('model', 'a', 'y')",
    "SELECT count(*) FROM outlier_events('model', 'a', 'y')",
    "SELECT sketch_fit(column_sketch(x)) FROM normal",
    "SELECT plot_scatter(a, y) FROM model",
    "SELECT outlier_report('model')",
]


def run_until(db: sqlite3.Connection, sql: str, seconds: float) -> float:
    """How long the query ran, when interrupted after some seconds."""
    timer = threading.Timer(seconds, db.interrupt)
    start = time.perf_counter()
    timer.start()
    try:
        db.execute(sql).fetchall()
    except sqlite3.OperationalError as error:
        if str(error) != "interrupted":
            raise
    timer.cancel()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    rows = parser.parse_args().rows
    db = connect(database(rows, {"normal", "model", "grouped", "points16"}))
    scores = [f"SELECT max(score) FROM {call(db, 'points16', method)}" for method in METHODS]
    print("\nLongest delay after an interrupt")
    for sql in QUERIES + scores:
        length = run_until(db, sql, LONGEST_WAIT)
        moments = [length * i / (MOMENTS + 1) for i in range(1, MOMENTS + 1)]
        delay = max(run_until(db, sql, moment) - moment for moment in moments)
        print(f"{delay * 1000:6.0f} ms  {sql if len(sql) < 88 else sql[:60] + '...' + sql[-25:]}")


if __name__ == "__main__":
    main()

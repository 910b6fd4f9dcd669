"""Times learning a profile, and checking against one, beside pandera on the same SQLite file."""

import argparse
import importlib.util
import random
import sqlite3
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from datasets import connect

BOUNDS = {"miles": (0, 100), "fare": (2, 400), "tax": (0, 40), "total": (2, 440), "tip": (0, 100)}
RULES = ["total = fare + tax", "tip <= fare"]


def write_trips(db: sqlite3.Connection, rows: int) -> None:
    """One fare in a thousand is 100 times too large."""
    rng = random.Random(1)

    def trip(row: int) -> tuple[float, ...]:
        miles = round(min(rng.lognormvariate(1, 0.7), 90), 1)
        fare = round(3 + miles * rng.uniform(2, 3), 2)
        tax = round(fare * rng.uniform(0.05, 0.1), 2)
        written = round(100 * fare) if row % 1000 == 500 else fare
        return miles, written, tax, round(fare + tax, 2), round(fare * rng.uniform(0, 0.3), 2)

    db.execute("BEGIN")
    db.execute(f"CREATE TABLE trips({', '.join(f'{name} REAL' for name in BOUNDS)})")
    db.executemany("INSERT INTO trips VALUES (?, ?, ?, ?, ?)", map(trip, range(rows)))
    db.execute("CREATE TABLE known(col, property, value)")
    for name, (low, high) in BOUNDS.items():
        db.execute("INSERT INTO known VALUES (?, 'low', ?), (?, 'high', ?)",
                   [name, low, name, high])
    db.executemany("INSERT INTO known VALUES (NULL, 'rule', ?)", [(rule,) for rule in RULES])
    db.commit()


def by_pandera(db: sqlite3.Connection) -> Callable[[], object]:
    import pandas
    import pandera.pandas as pandera

    schema = pandera.DataFrameSchema(
        {name: pandera.Column(float, pandera.Check.in_range(low, high))
         for name, (low, high) in BOUNDS.items()},
        checks=[pandera.Check(lambda t: (t.total - t.fare - t.tax).abs() < 0.016),
                pandera.Check(lambda t: t.tip <= t.fare)])

    def validate() -> object:
        try:
            return schema.validate(pandas.read_sql("SELECT * FROM trips", db), lazy=True)
        except pandera.errors.SchemaErrors as errors:
            return errors.failure_cases

    return validate


def trigger_seconds(db: sqlite3.Connection, inserts: int = 2000) -> float:
    """For each row that a trigger checks against a profile, as in sql/guard_by_profile.sql."""
    db.executescript(f"""
        CREATE TEMP TABLE past AS SELECT * FROM trips LIMIT {inserts};
        CREATE TEMP TABLE learnt AS SELECT * FROM outlier_profile('past');
        CREATE TEMP TABLE guarded AS SELECT * FROM trips WHERE 0;
        CREATE TEMP TABLE new_row AS SELECT * FROM trips WHERE 0;
        CREATE TEMP TABLE review(reason);
        CREATE TEMP TRIGGER guard AFTER INSERT ON guarded BEGIN
          INSERT INTO new_row SELECT * FROM guarded WHERE rowid = NEW.rowid;
          INSERT INTO review SELECT reason FROM outlier_check('new_row')
          WHERE using_profile = 'learnt';
          DELETE FROM new_row;
        END""")
    return least_seconds(lambda: db.execute("INSERT INTO guarded SELECT * FROM past")) / inserts


def least_seconds(job: Callable[[], object]) -> float:
    times: list[float] = []
    while len(times) < 5 and sum(times) < 3:
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--no-peers", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, closing(connect(Path(folder) / "t.db")) as db:
        write_trips(db, options.rows)

        def query(source: str) -> Callable[[], object]:
            return lambda: db.execute(f"SELECT * FROM {source}").fetchall()

        with_profile = "outlier_check('trips') WHERE using_profile = 'known'"
        jobs = {"outlier_profile": query("outlier_profile('trips')"),
                "outlier_check": query("outlier_check('trips')"),
                "with a profile": query(with_profile),
                "with only a profile": query(f"{with_profile} AND only_profile = 1")}
        if not options.no_peers and importlib.util.find_spec("pandera"):
            jobs["pandera"] = by_pandera(db)
        elif not options.no_peers:
            print("pandera is not installed, and is skipped")
        print(f"{options.rows:,} rows of five columns, in seconds of CPU")
        for name, job in jobs.items():
            print(f"  {name:24}{least_seconds(job):8.2f}")
        print(f"A trigger takes {1000 * trigger_seconds(db):.2f} ms for each row")


if __name__ == "__main__":
    main()

"""Seeded tables for the benchmark, built once for each size and kept in build/."""

import math
import os
import random
import sqlite3
import string
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
Rows = Iterator[tuple[object, ...]]


def gaussian(rng: random.Random, rows: int) -> Iterator[float]:
    return (rng.gauss(50, 10) for _ in range(rows))


def model_rows(rng: random.Random, rows: int) -> Rows:
    for _ in range(rows):
        a, b, c = gaussian(rng, 3)
        yield 3 + 2 * a - b + c / 2 + rng.gauss(0, 5), a, b, c


def points(rng: random.Random, rows: int, columns: int, clusters: int = 1) -> Rows:
    centres = [[rng.uniform(-10, 10) for _ in range(columns)] for _ in range(clusters)]
    return (tuple(rng.gauss(mean, 1) for mean in rng.choice(centres)) for _ in range(rows))


def numbered(count: int) -> str:
    return ", ".join(f"c{i} REAL" for i in range(count))


def series(rng: random.Random, rows: int) -> Rows:
    return ((i, 5 * math.sin(i / 20000) + x) for i, x in enumerate(gaussian(rng, rows)))


def dated(rng: random.Random, rows: int) -> Rows:
    minutes = rng.sample(range(rows), rows)
    start = datetime(2024, 1, 1)
    return ((str(start + timedelta(minutes=m)), x) for m, x in zip(minutes, gaussian(rng, rows)))


def mixed(rng: random.Random, rows: int) -> Rows:
    """Heavy tails, gaps, whole numbers, a drift and two modes, all at once."""
    for i in range(rows):
        x = round(rng.paretovariate(2) * 20 + 30 * i / rows, 2)
        yield (None if rng.random() < 0.03 else x, int(rng.expovariate(0.05)),
               rng.gauss(rng.choice([20, 80]), 8))


def log(rng: random.Random, rows: int) -> Rows:
    """Ten sensors with a daily cycle, and now and then a slip or a gap."""
    for i in range(rows):
        cycle = math.sin(i / 1440 * math.tau)
        cells: list[float | None] = [50 + k * cycle + rng.gauss(0, 2) for k in range(10)]
        if rng.random() < 0.01:
            cells[rng.randrange(10)] = rng.choice([None, -999, rng.uniform(2000, 9000)])
        yield 1_700_000_000 + 60 * i, *cells


def visits(rng: random.Random, rows: int) -> Rows:
    """A postcode that gives the town, a date, and numbers. One town in a hundred has a slip."""
    towns = ["".join(rng.choices(string.ascii_lowercase, k=9)).title() for _ in range(200)]
    start = datetime(2020, 1, 1)
    for _ in range(rows):
        postcode = rng.randrange(2000)
        town, slip = towns[postcode % 200], rng.randrange(900)
        day = start + timedelta(days=rng.randrange(1500))
        yield (f"P{1000 + postcode}", town[:slip] + town[slip + 1:], str(day.date()),
               *(round(x, 2) for x in gaussian(rng, 3)))


# name: (columns, rows for a given size). The tables of points have a fifth of the size.
TABLES: dict[str, tuple[str, Callable[[random.Random, int], Rows]]] = {
    "normal": ("x REAL", lambda r, n: zip(gaussian(r, n))),
    "sorted": ("x REAL", lambda r, n: zip(sorted(gaussian(r, n)))),
    "slips": ("x REAL", lambda r, n: ((round(x * (100 if r.random() < 0.001 else 1), 2),)
                                      for x in gaussian(r, n))),
    "tied": ("x INTEGER", lambda r, n: ((round(x / 5),) for x in gaussian(r, n))),
    "skewed": ("x REAL", lambda r, n: ((r.lognormvariate(0, 2),) for _ in range(n))),
    "text": ("x TEXT", lambda r, n: ((f"{x:.2f}",) for x in gaussian(r, n))),
    "long_text": ("x TEXT", lambda r, n: ((repr(x),) for x in gaussian(r, n))),
    "money": ("x TEXT", lambda r, n: ((f"${30 * x:,.2f}",) for x in gaussian(r, n))),
    "plain_money": ("x TEXT", lambda r, n: ((f"{30 * x:.2f}",) for x in gaussian(r, n))),
    "grouped": ("g INT, x REAL", lambda r, n: ((r.randrange(1000), x) for x in gaussian(r, n))),
    "tiny": ("g INT, x REAL", lambda r, n: ((i // 5, x) for i, x in enumerate(gaussian(r, n)))),
    "series": ("t INT, x REAL", series),
    "dated": ("t TEXT, x REAL", dated),
    "mixed": ("x REAL, a INTEGER, b REAL", mixed),
    "model": ("y REAL, a REAL, b REAL, c REAL", model_rows),
    "log": (f"t INTEGER PRIMARY KEY, {numbered(10)}", log),
    "visits": (f"postcode TEXT, town TEXT, day TEXT, {numbered(3)}",
               lambda r, n: visits(r, n // 5)),
    "wide": (numbered(100), lambda r, n: points(r, n // 10, 100)),
    "points": (numbered(4), lambda r, n: points(r, n // 5, 4)),
    "points16": (numbered(16), lambda r, n: points(r, n // 5, 16)),
    "clustered": (numbered(4), lambda r, n: points(r, n // 5, 4, clusters=10)),
}


def connect(path: Path | str) -> sqlite3.Connection:
    db = sqlite3.connect(path, isolation_level=None)
    db.enable_load_extension(True)
    db.load_extension(os.environ.get("OUTLIER_LIBRARY", str(ROOT / "outlier")))
    return db


def load_numbers(table: list[list[Any]]) -> sqlite3.Connection:
    """A database in memory that holds the rows as t, with the columns c0, c1, ..."""
    width = len(table[0])
    db = connect(":memory:")
    db.execute(f"CREATE TABLE t({numbered(width)})")
    db.executemany(f"INSERT INTO t VALUES({', '.join('?' * width)})", table)
    return db


def database(rows: int, tables: set[str]) -> Path:
    """The file for a size, with at least these tables in it."""
    path = ROOT / "build" / f"bench-{rows}.db"
    db = sqlite3.connect(path)
    for name in tables - {name for (name,) in db.execute("SELECT name FROM sqlite_master")}:
        columns, make = TABLES[name]
        marks = ", ".join("?" for _ in columns.split(","))
        with db:
            db.execute("BEGIN")
            db.execute(f"CREATE TABLE {name}({columns})")
            db.executemany(f"INSERT INTO {name} VALUES({marks})", make(random.Random(name), rows))
            if name == "tiny":  # so that GROUP BY times the function, not SQLite's sorter
                db.execute("CREATE INDEX tiny_by_group ON tiny(g, x)")
    db.close()
    return path

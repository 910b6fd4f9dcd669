"""The speed of outlier_series and outlier_events."""

import argparse
import math
import random
from collections.abc import Iterator

from datasets import connect
from timing import best_times

START = 1_700_000_000
HOUR = 3600
LIMITS = {"outlier_series": 25, "outlier_events": 35}  # for hourly rows, as multiples of a sum


def two_cycles(rng: random.Random, hour: float) -> float:
    weekend = hour // 24 % 7 >= 5
    return 100 + 20 * math.sin(2 * math.pi * hour / 24) - 10 * weekend + rng.gauss(0, 1)


def speed_rows(shape: str, rows: int) -> Iterator[tuple[int, int, float]]:
    """A sensor, a time and a value for each row."""
    rng = random.Random(shape)
    for i in range(rows):
        sensor, seconds = 0, i * HOUR
        if shape == "100 rows a sensor":
            sensor, seconds = i // 100, i % 100 * HOUR
        elif shape == "every second":
            seconds = i
        elif shape == "late by minutes":
            seconds += rng.randrange(600)
        elif shape == "one stray time" and i == 0:
            seconds = -100 * 8766 * HOUR
        yield sensor, START + seconds, two_cycles(rng, seconds / HOUR)


def print_speed(rows: int) -> None:
    print(f"{f'{rows:,} rows, against summing two columns':44}{'seconds':>8}{'ratio':>7} limit")
    for shape in ["hourly", "late by minutes", "one stray time", "every second",
                  "100 rows a sensor"]:
        db = connect(":memory:")
        db.execute("CREATE TABLE t(sensor INT, ts INT, x REAL)")
        db.executemany("INSERT INTO t VALUES(?, ?, ?)", speed_rows(shape, rows))
        call = "('t', 'ts', 'x')" + (" WHERE group_by = 'sensor'" if "sensor" in shape else "")
        floor, *timings = best_times([
            lambda: db.execute("SELECT sum(ts), sum(x) FROM t").fetchall(),
            lambda: db.execute(f"SELECT sum(is_outlier) FROM outlier_series{call}").fetchall(),
            lambda: db.execute(f"SELECT count(*) FROM outlier_events{call}").fetchall(),
        ])
        for (function, limit), seconds in zip(LIMITS.items(), timings):
            ratio = seconds / floor
            verdict = f"{limit:6}{' OVER' if ratio > limit else ''}" if shape == "hourly" else ""
            print(f"{function + ', ' + shape:44}{seconds:8.2f}{ratio:7.1f}{verdict}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    print_speed(parser.parse_args().rows)


if __name__ == "__main__":
    main()

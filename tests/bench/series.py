"""outlier_series and outlier_events: speed, and accuracy beside R's forecast and statsmodels.

The peers are told the periods. statsmodels has no detector, so it gets the rule of R's tsoutliers:
an outlier's remainder, from a robust MSTL, is three interquartile ranges past a quartile.
"""

import argparse
import math
import random
import sqlite3
import statistics
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from datasets import ROOT, connect, run_r_script
from peers import NotInstalled, need
from timing import best_times

R_DATABASE = ROOT / "build" / "series.db"
START = 1_700_000_000
HOUR = 3600
TRIALS = 5
LIMITS = {"outlier_series": 25, "outlier_events": 35}  # for hourly rows, as multiples of a sum


@dataclass
class Series:
    name: str
    periods: list[int]  # in rows; [1] for none
    times: list[float]
    values: list[float]
    truth: dict[int, float] = field(default_factory=dict)  # at the positions of planted errors


@dataclass
class Repair:
    seconds: float = 0
    replacements: dict[int, float] = field(default_factory=dict)  # by position


Tool = Callable[[list[Series]], list[Repair]]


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


def run_r(command: str) -> sqlite3.Connection:
    if not run_r_script("series.R", command, R_DATABASE):
        raise NotInstalled
    return sqlite3.connect(R_DATABASE)


def real_series() -> list[Series]:
    found: dict[str, Series] = {}
    for name, periods, t, x in run_r("export").execute("SELECT * FROM series ORDER BY name, t"):
        series = found.setdefault(name, Series(name, list(map(int, periods.split())), [], []))
        series.times.append(t)
        series.values.append(x)
    return list(found.values())


def clean_series(hours: int = 2000) -> list[Series]:
    """Generated series that have no outliers."""
    rng = random.Random("clean")
    kinds: dict[str, Callable[[int], float]] = {
        "two cycles": lambda i: two_cycles(rng, i),
        "level shift": lambda i: two_cycles(rng, i) + 30 * (i > hours / 3),
        "growing": lambda i: two_cycles(rng, i) * math.exp(3 * i / hours),
        "coarse": lambda i: round(two_cycles(rng, i) / 25),
        "daylight": lambda i: max(0, math.sin(2 * math.pi * i / 24)) * rng.uniform(500, 1000),
        "bursts": lambda i: rng.uniform(50, 500) if rng.random() < 0.05 else rng.random(),
    }
    times = [float(START + i * HOUR) for i in range(hours)]
    return [Series(name, [24, 168], times, [value(i) for i in range(hours)])
            for name, value in kinds.items()]


def with_errors(series: Series, run_length: int, rng: random.Random) -> Series:
    """Moves about 1% of the rows by 5 to 10 robust deviations of the change over one cycle."""
    lag = series.periods[-1]
    changes = [b - a for a, b in zip(series.values, series.values[lag:])]
    middle = statistics.median(changes)
    deviation = 1.4826 * statistics.median(abs(change - middle) for change in changes)
    values = list(series.values)
    truth = {}
    starts = range(1, len(values) - run_length, 2 * run_length + 1)
    for start in rng.sample(starts, max(1, len(values) // 100 // run_length)):
        error = rng.choice([-1, 1]) * rng.uniform(5, 10) * deviation
        for i in range(start, start + run_length):
            truth[i] = values[i]
            values[i] += error
    return replace(series, values=values, truth=truth)


def repair_with_outlier(trials: list[Series]) -> list[Repair]:
    repairs = []
    for series in trials:
        db = connect(":memory:")
        db.execute("CREATE TABLE t(ts, x)")
        db.executemany("INSERT INTO t VALUES(?, ?)", zip(series.times, series.values))
        sql = "SELECT row_id - 1, replacement FROM outlier_series('t', 'ts', 'x') WHERE is_outlier"
        start = time.perf_counter()
        replacements = dict(db.execute(sql))
        repairs.append(Repair(time.perf_counter() - start, replacements))
    return repairs


def repair_with_forecast(trials: list[Series]) -> list[Repair]:
    with sqlite3.connect(R_DATABASE) as db:
        db.executescript("DROP TABLE IF EXISTS trials; CREATE TABLE trials(trial, periods, x REAL)")
        for number, series in enumerate(trials):
            periods = " ".join(map(str, series.periods))
            rows = ((number, periods, x) for x in series.values)
            db.executemany("INSERT INTO trials VALUES(?, ?, ?)", rows)
    repairs = [Repair() for _ in trials]
    for number, position, value in run_r("clean").execute("SELECT * FROM repairs"):
        if position is None:
            repairs[number].seconds = value
        else:
            repairs[number].replacements[int(position)] = value
    return repairs


def mstl_remainder(series: Series) -> list[float]:
    x = need("numpy").array(series.values, float)
    if series.periods == [1]:
        return list(x - need("statsmodels.api").nonparametric.lowess(x, range(len(x)), 0.2)[:, 1])
    mstl = need("statsmodels.tsa.seasonal").MSTL
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return list(mstl(x, periods=series.periods, stl_kwargs={"robust": True}).fit().resid)


def repair_with_mstl(trials: list[Series]) -> list[Repair]:
    need("statsmodels.api")
    repairs = []
    for series in trials:
        start = time.perf_counter()
        remainder = mstl_remainder(series)
        q1, _, q3 = statistics.quantiles(remainder, method="inclusive")
        low, high = q1 - 3 * (q3 - q1), q3 + 3 * (q3 - q1)
        found = {i: series.values[i] - r for i, r in enumerate(remainder) if not low <= r <= high}
        repairs.append(Repair(time.perf_counter() - start, found))
    return repairs


TOOLS: dict[str, Tool] = {
    "outlier": repair_with_outlier, "tsoutliers": repair_with_forecast, "MSTL": repair_with_mstl,
}


def f1_and_error(results: list[tuple[Series, Repair]]) -> tuple[float, float]:
    """F1 over some trials; and the RMSE after the repair, over that of doing nothing."""
    hits = total = 0
    before = after = 0.0
    for series, repair in results:
        hits += len(repair.replacements.keys() & series.truth.keys())
        total += len(repair.replacements) + len(series.truth)
        for i, value in enumerate(series.values):
            truth = series.truth.get(i, value)
            before += (value - truth) ** 2
            after += (repair.replacements.get(i, value) - truth) ** 2
    return 2 * hits / total, math.sqrt(after / before)


def scores_by_series(tool: Tool, trials: list[Series]) -> tuple[list[float], list[float], float]:
    """Each series' F1 and error, and the seconds for all."""
    results = list(zip(trials, tool(trials)))
    scores = [f1_and_error(results[i:i + TRIALS]) for i in range(0, len(results), TRIALS)]
    seconds = sum(repair.seconds for _, repair in results)
    return [f1 for f1, _ in scores], [error for _, error in scores], seconds


def print_accuracy(tools: dict[str, Tool]) -> None:
    rng = random.Random("errors")
    originals = real_series()
    spikes = [with_errors(series, 1, rng) for series in originals for _ in range(TRIALS)]
    runs = [with_errors(series, 3, rng) for series in originals for _ in range(TRIALS)]
    clean = clean_series()
    print(f"\n{len(originals)} real series with planted errors, and {len(clean)} clean ones")
    print(f"{'':12}{'F1, spikes':>11}{'F1, runs':>10}{'error left: median':>20}{'worst':>7}"
          f"{'seconds':>9}{'clean: worst flags per 1,000':>30}")
    for name, tool in tools.items():
        try:
            f1s, errors, seconds = scores_by_series(tool, spikes)
            run_f1s = scores_by_series(tool, runs)[0]
            flags = max(len(repair.replacements) for repair in tool(clean))
        except NotInstalled:
            print(f"{name:12}skipped, because not installed")
            continue
        print(f"{name:12}{statistics.mean(f1s):11.2f}{statistics.mean(run_f1s):10.2f}"
              f"{statistics.median(errors):20.2f}{max(errors):7.2f}{seconds:9.3f}"
              f"{1000 * flags / len(clean[0].values):30.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--no-peers", action="store_true")
    args = parser.parse_args()
    print_speed(args.rows)
    try:
        print_accuracy({"outlier": repair_with_outlier} if args.no_peers else TOOLS)
    except NotInstalled:
        print("Skipped the real series, because not installed: R with forecast and RSQLite")


if __name__ == "__main__":
    main()

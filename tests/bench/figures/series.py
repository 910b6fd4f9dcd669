"""How well outlier_series, R's forecast and statsmodels repair errors planted in real series.

The peers are told the periods. statsmodels has no detector, so it gets the rule of R's tsoutliers:
an outlier's remainder, from a robust MSTL, is three interquartile ranges past a quartile.
"""

import math
import random
import sqlite3
import statistics
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial

from datasets import ROOT, connect
from figures import DATA, Figure
from peers import need
from series import HOUR, START, two_cycles

TRIALS = 5


@dataclass
class Series:
    name: str
    periods: list[int]  # in rows; [1] for none
    times: list[float]
    values: list[float]
    truth: dict[int, float] = field(default_factory=dict)  # at the positions of planted errors


Repair = dict[int, float]  # replacements by position
Tool = Callable[[list[Series]], list[Repair]]


def real_series() -> list[Series]:
    found: dict[str, Series] = {}
    db = sqlite3.connect(DATA / "series.db")
    for name, periods, t, x in db.execute("SELECT * FROM series ORDER BY name, t"):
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
        repairs.append(dict(db.execute(sql)))
    return repairs


def repair_with_forecast(trials: list[Series]) -> list[Repair]:
    path = DATA / "trials.db"
    with sqlite3.connect(path) as db:
        db.executescript("DROP TABLE IF EXISTS trials; CREATE TABLE trials(trial, periods, x REAL)")
        for number, series in enumerate(trials):
            periods = " ".join(map(str, series.periods))
            rows = ((number, periods, x) for x in series.values)
            db.executemany("INSERT INTO trials VALUES(?, ?, ?)", rows)
    subprocess.run(["Rscript", ROOT / "tests/bench/tsoutliers.R", path], check=True)
    repairs: list[Repair] = [{} for _ in trials]
    for number, position, value in db.execute("SELECT * FROM repairs"):
        repairs[number][int(position)] = value
    return repairs


def mstl_remainder(series: Series) -> list[float]:
    x = need("numpy").array(series.values, float)
    if series.periods == [1]:
        return list(x - need("statsmodels.api").nonparametric.lowess(x, range(len(x)), 0.2)[:, 1])
    mstl = need("statsmodels.tsa.seasonal").MSTL
    return list(mstl(x, periods=series.periods, stl_kwargs={"robust": True}).fit().resid)


def repair_with_mstl(trials: list[Series]) -> list[Repair]:
    need("statsmodels.api")
    repairs = []
    for series in trials:
        remainder = mstl_remainder(series)
        q1, _, q3 = statistics.quantiles(remainder, method="inclusive")
        low, high = q1 - 3 * (q3 - q1), q3 + 3 * (q3 - q1)
        found = {i: series.values[i] - r for i, r in enumerate(remainder) if not low <= r <= high}
        repairs.append(found)
    return repairs


def f1_and_error(results: list[tuple[Series, Repair]]) -> tuple[float, float]:
    """F1 over some trials; and the RMSE after the repair, over that of doing nothing."""
    hits = total = 0
    before = after = 0.0
    for series, repair in results:
        hits += len(repair.keys() & series.truth.keys())
        total += len(repair) + len(series.truth)
        for i, value in enumerate(series.values):
            truth = series.truth.get(i, value)
            before += (value - truth) ** 2
            after += (repair.get(i, value) - truth) ** 2
    return 2 * hits / total, math.sqrt(after / before)


@cache
def trials_by_run_length() -> dict[int, list[Series]]:
    rng = random.Random("errors")
    originals = real_series()
    return {length: [with_errors(series, length, rng)
                     for series in originals for _ in range(TRIALS)] for length in [1, 3]}


@cache
def scores_by_series(tool: Tool, run_length: int) -> list[tuple[float, float]]:
    trials = trials_by_run_length()[run_length]
    results = list(zip(trials, tool(trials)))
    return [f1_and_error(results[i:i + TRIALS]) for i in range(0, len(results), TRIALS)]


def mean_f1(tool: Tool, run_length: int) -> float:
    return statistics.fmean(f1 for f1, _ in scores_by_series(tool, run_length))


def error_left(tool: Tool, summary: Callable[[list[float]], float]) -> float:
    return summary([error for _, error in scores_by_series(tool, 1)])


def worst_clean_flags(tool: Tool) -> float:
    clean = clean_series()
    return 1000 * max(map(len, tool(clean))) / len(clean[0].values)


def f1_with_many_errors() -> float:
    """One reading in ten is ten times too large."""
    rng = random.Random("many")
    trials = []
    for series in real_series():
        truth = {i: x for i, x in enumerate(series.values) if rng.random() < 0.1}
        values = [10 * x if i in truth else x for i, x in enumerate(series.values)]
        trials.append(replace(series, values=values, truth=truth))
    return statistics.fmean(f1_and_error([pair])[0]
                            for pair in zip(trials, repair_with_outlier(trials)))


def newest_spikes_found() -> float:
    """Each spike is judged as the last of up to 200 readings."""
    shares = []
    for series in trials_by_run_length()[1]:
        windows = [replace(series, times=series.times[max(0, i - 199):i + 1],
                           values=series.values[max(0, i - 199):i + 1])
                   for i in list(series.truth)[:4] if i >= 24]
        found = [len(window.values) - 1 in repair
                 for window, repair in zip(windows, repair_with_outlier(windows))]
        shares += [statistics.fmean(found)] if found else []
    return statistics.fmean(shares)


def fill_error(length: int) -> float:
    """The RMSE of the fills of 5% of the rows, in gaps of one length, over a straight line's."""
    rng = random.Random("gaps")
    ratios = []
    for series in real_series():
        x, ours, straight = series.values, 0.0, 0.0
        for _ in range(TRIALS):
            places = range(1, len(x) - length, length + 1)
            starts = rng.sample(places, max(1, len(x) // 20 // length))
            start_of = {i: start for start in starts for i in range(start, start + length)}
            db = connect(":memory:")
            db.execute("CREATE TABLE t(ts, x)")
            db.executemany("INSERT INTO t VALUES(?, ?)",
                           ((t, None if i in start_of else x[i])
                            for i, t in enumerate(series.times)))
            for i, fill in db.execute("SELECT row_id - 1, replacement FROM "
                                      "outlier_series('t', 'ts', 'x') WHERE side = 'missing'"):
                before, after = start_of[i] - 1, start_of[i] + length
                line = x[before] + (x[after] - x[before]) * (i - before) / (after - before)
                ours += (fill - x[i]) ** 2
                straight += (line - x[i]) ** 2
        ratios.append(math.sqrt(ours / straight))
    return statistics.geometric_mean(ratios)


def figures_of(name: str, tool: Tool) -> list[Figure]:
    """The limits are those of outlier_series."""
    return [
        Figure(f"{name}: F1, spikes", partial(mean_f1, tool, 1), at_least=0.92),
        Figure(f"{name}: F1, runs", partial(mean_f1, tool, 3), at_least=0.91),
        Figure(f"{name}: error left, median", partial(error_left, tool, statistics.median),
               at_most=0.15),
        Figure(f"{name}: error left, worst", partial(error_left, tool, max), at_most=0.6),
        Figure(f"{name}: flags per 1,000 clean readings", partial(worst_clean_flags, tool),
               at_most=0.5),
    ]


FIGURES = figures_of("outlier_series", repair_with_outlier) + [
    Figure("F1, tenfold errors in a tenth of the rows", f1_with_many_errors, at_least=0.9),
    Figure("spikes found in the newest reading", newest_spikes_found, at_least=0.85),
    Figure("error of fills, single readings", partial(fill_error, 1), at_most=0.7),
    Figure("error of fills, gaps of six", partial(fill_error, 6), at_most=0.34),
]
PEERS = figures_of("tsoutliers", repair_with_forecast) + figures_of("MSTL", repair_with_mstl)

"""Other tools doing the same jobs.

SQLite's percentile(), pandas, statsmodels and R read the database file; DuckDB and polars work on
data that they already hold. A peer returns its best time for a job, or None if it has no such job.
"""

import importlib
import shutil
import sqlite3
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

from timing import best_times

Peer = Callable[[str, Path, str], float | None]


class NotInstalled(Exception):
    pass


def need(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise NotInstalled from error


def best(run: Callable[[], object]) -> float:
    return best_times([run], rounds=3)[0]


def read_frame(path: Path, table: str) -> Any:
    return need("pandas").read_sql(f"SELECT * FROM {table}", sqlite3.connect(path))


def outside_box(x: Any, q1: Any, q3: Any) -> Any:
    return (x < q1 - 1.5 * (q3 - q1)) | (x > q3 + 1.5 * (q3 - q1))


def sql_jobs(quantile: str, order: str) -> dict[str, str]:
    """The jobs in SQL, on a table `data`. `quantile` spells the quantile of x for a fraction."""
    q1, q3 = quantile.format(0.25), quantile.format(0.75)
    outside = "x < q1 - 1.5 * (q3 - q1) OR x > q3 + 1.5 * (q3 - q1)"

    def rolling(frame: str) -> str:
        return (f"SELECT count(*) FROM (SELECT x, {q1} OVER w AS q1, {q3} OVER w AS q3 FROM data "
                f"WINDOW w AS (ORDER BY {order} ROWS {frame})) WHERE {outside}")

    return {
        "quantile": f"SELECT {quantile.format(0.9)} FROM data",
        "quartiles": f"SELECT {q1}, {q3} FROM data",
        "outliers": f"SELECT count(*) FROM (SELECT {q1} AS q1, {q3} AS q3 FROM data) "
                    f"CROSS JOIN data WHERE {outside}",
        "grouped_outliers": f"SELECT count(*) FROM data JOIN (SELECT g, {q1} AS q1, {q3} AS q3 "
                            f"FROM data GROUP BY g) USING (g) WHERE {outside}",
        "trailing_iqr_100": rolling("100 PRECEDING"),
        "trailing_iqr_100000": rolling("100000 PRECEDING"),
        "centred_iqr_5000": rolling("BETWEEN 5000 PRECEDING AND 5000 FOLLOWING"),
    }


def percentile(job: str, path: Path, table: str) -> float | None:
    db = sqlite3.connect(path)
    if not db.execute("SELECT 1 FROM pragma_function_list WHERE name = 'percentile'").fetchall():
        raise NotInstalled
    sql = sql_jobs("percentile(x, 100 * {})", "rowid").get(job, "").replace("data", table)
    return best(lambda: db.execute(sql).fetchall()) if sql else None


def duckdb(job: str, path: Path, table: str) -> float | None:
    db = need("duckdb").connect()
    sql = {
        **sql_jobs("quantile_cont(x, {})", "rowid"),
        "sigma": "SELECT avg(x) - 3 * stddev(x) FROM data",
        "mad": "SELECT median(x) + 3 * 1.4826 * mad(x) FROM data",
        "trailing_sigma_10000": "SELECT count(*) FROM (SELECT abs(x - avg(x) OVER w) > 3 * "
        "stddev(x) OVER w AS far FROM data WINDOW w AS (ORDER BY rowid ROWS 10000 PRECEDING)) "
        "WHERE far",
        "hampel_50": "SELECT count(*) FROM (SELECT abs(x - median(x) OVER w) > 3 * 1.4826 * "
        "mad(x) OVER w AS far FROM data WINDOW w AS (ORDER BY t ROWS BETWEEN 50 PRECEDING AND "
        "50 FOLLOWING)) WHERE far",
    }.get(job)
    if sql is None:
        return None
    db.from_df(read_frame(path, table)).create("data")
    query = sql
    return best(lambda: db.execute(query).fetchall())


def pandas(job: str, path: Path, table: str) -> float | None:
    def box(x: Any, within: Any) -> Any:
        return outside_box(x, within.quantile(0.25), within.quantile(0.75))

    def grouped(d: Any) -> Any:
        return outside_box(d.x, *(d.groupby("g").x.transform("quantile", p) for p in (0.25, 0.75)))

    def sigma(x: Any, within: Any) -> Any:
        return (x - within.mean()).abs() > 3 * within.std()

    jobs: dict[str, Callable[[Any], object]] = {
        "quantile": lambda d: d.x.quantile(0.9),
        "quartiles": lambda d: d.x.quantile([0.25, 0.75]),
        "sigma": lambda d: d.x.mean() - 3 * d.x.std(),
        "mad": lambda d: (d.x - d.x.median()).abs().median(),
        "outliers": lambda d: box(d.x, d.x),
        "grouped_outliers": grouped,
        "trailing_iqr_100": lambda d: box(d.x, d.x.rolling(101, 1)),
        "trailing_iqr_100000": lambda d: box(d.x, d.x.rolling(100001, 1)),
        "trailing_sigma_10000": lambda d: sigma(d.x, d.x.rolling(10001, 1)),
        "centred_iqr_5000": lambda d: box(d.x, d.x.rolling(10001, 1, center=True)),
    }
    return best(lambda: jobs[job](read_frame(path, table))) if job in jobs else None


def polars(job: str, path: Path, table: str) -> float | None:
    x = need("polars").col("x")
    q1, q3 = x.quantile(0.25, "linear"), x.quantile(0.75, "linear")

    def rolling(size: int, center: bool = False) -> Any:
        return outside_box(x, *(x.rolling_quantile(p, "linear", size, min_samples=1, center=center)
                                for p in (0.25, 0.75)))

    expression = {
        "quantile": x.quantile(0.9, "linear"),
        "quartiles": q3 - q1,
        "sigma": x.mean() - 3 * x.std(),
        "mad": (x - x.median()).abs().median(),
        "outliers": outside_box(x, q1, q3),
        "grouped_outliers": outside_box(x, q1.over("g"), q3.over("g")),
        "trailing_iqr_100": rolling(101),
        "trailing_iqr_100000": rolling(100001),
        "trailing_sigma_10000": (x - x.rolling_mean(10001)).abs() > 3 * x.rolling_std(10001),
        "centred_iqr_5000": rolling(10001, center=True),
    }.get(job)
    if expression is None:
        return None
    frame = need("polars").read_database(f"SELECT * FROM {table}", sqlite3.connect(path))
    return best(lambda: frame.select(expression))


def statsmodels(job: str, path: Path, table: str) -> float | None:
    api = need("statsmodels.api")

    def run() -> object:
        frame = read_frame(path, table)
        fit = api.OLS(frame.y, api.add_constant(frame[["a", "b", "c"]])).fit()
        return fit.get_influence().cooks_distance if job == "influence" else fit

    return best(run) if job in ("ols", "influence") else None


def r(job: str, path: Path, table: str) -> float | None:
    if not shutil.which("Rscript"):
        raise NotInstalled
    command = ["Rscript", str(Path(__file__).with_name("peers.R")), job, str(path), table]
    answer = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    if answer == "absent":
        raise NotInstalled
    return float(answer) if answer else None


PEERS: dict[str, Peer] = {"percentile()": percentile, "pandas": pandas, "statsmodels": statsmodels,
                          "R": r, "DuckDB": duckdb, "polars": polars}

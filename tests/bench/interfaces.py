"""Every function in the reference, through the shell, C, Python and Node.js.

Each figure is the call's time over that of summing the same columns in the same host.
"""

import argparse
import re
import subprocess
from collections.abc import Callable
from pathlib import Path

from datasets import ROOT, connect, database
from methods import METHODS
from timing import best_times

RULES = ["auto", "iqr", "sigma", "mad", "quantile", "hinge", "adjbox", "gesd"]
STORED = ["mahalanobis", "mcd", "iforest", "kmeans", "knn"]
MEASURES = ["residual", "cooks_d", "dffits", "rstandard", "rstudent"]
FIT, MODEL = "(SELECT iqr_fit(x) FROM mixed)", "(SELECT ols_fit(x, a, b) FROM mixed)"
ONE, THREE = "SELECT sum(x) FROM mixed", "SELECT sum(x), sum(a), sum(b) FROM mixed"
Queries = dict[str, tuple[str, str]]


def aggregates(calls: list[str], floor: str) -> Queries:
    return {call: (f"SELECT length({call}) FROM mixed", floor) for call in calls}


def scalars(calls: list[str], floor: str) -> Queries:
    return {call.split("(")[0]: (f"SELECT count({call}) FROM mixed", floor) for call in calls}


def tables(calls: dict[str, str]) -> Queries:
    return {call: (f"SELECT count({column}) FROM {call}", THREE) for call, column in calls.items()}


QUERIES: Queries = {
    **aggregates(["quantile(x, 0.9)", "median(x)", "iqr(x)", "mad(x)", "sigma(x)"], ONE),
    **aggregates([f"{rule}_{name}(x)" for rule in RULES
                  for name in ["low", "high", "fit", "outlier", "outliers"]], ONE),
    **aggregates(["ols_fit(x, a, b)", "leverage(a, b)", "cooks_d(x, a, b)", "dffits(x, a, b)",
                  "plot_scatter(a, x, b > 99)", "plot_series(b, x, a, 500)"], THREE),
    **aggregates(["plot_box(x)", "plot_box_text(x)", "plot_index(rowid, x, 500)",
                  "plot_histogram(x)", "column_sketch(x)", "sketch_fit(column_sketch(x))"], ONE),
    **aggregates(["ols_sketch(x, a, b)", *(f"{method}_fit(x, a, b)" for method in STORED)], THREE),
    **scalars(["to_number(x)", "try_number(x)", f"is_outlier({FIT}, x)", f"outlier_score({FIT}, x)",
               f"impute({FIT}, x, 'cap')", f"impute_missing({FIT}, x, 'median')"], ONE),
    **scalars([f"ols_predict({MODEL}, a, b)", f"ols_leverage({MODEL}, a, b)",
               *(f"ols_{name}({MODEL}, x, a, b)" for name in MEASURES)], THREE),
    **tables({"outlier_summary('mixed')": "n", "outlier_cells('mixed', '*')": "row_id",
              "outlier_columns('mixed')": "n_distinct", "outlier_gaps('mixed', '*')": "replacement",
              "outlier_cells('mixed', '*', 'context')": "row_id",
              "outlier_series('mixed', 'rowid', 'x')": "side",
              "outlier_events('mixed', 'rowid', 'x')": "kind",
              "ols_coefficients('mixed', 'x', 'a, b')": "estimate",
              "robust_coefficients('mixed', 'x', 'a, b')": "estimate",
              "robust_residuals('mixed', 'x', 'a, b')": "score",
              "ols_influence('mixed', 'x', 'a, b')": "cooks_d",
              **{f"outlier_scores('mixed', '*', '{name}')": "score" for name in METHODS}}),
    "fit_json": (f"SELECT fit_json({FIT})", ONE),
    "plot_grid": ("SELECT length(plot_grid(s)) FROM (SELECT plot_box(x) AS s FROM mixed)", ONE),
    "outlier_report": ("SELECT length(outlier_report('mixed'))", THREE),
    "outlier_apply, outlier_undo": (
        "SELECT outlier_apply('mixed', 'mixed_plan'), outlier_undo('mixed', 'mixed_plan')", ONE),
    "outlier_sql": ("SELECT length(outlier_sql('mixed', 'mixed_plan'))", ONE),
    "outlier_copy": ("BEGIN; SELECT outlier_copy('mixed', 'copy', 'mixed_plan'); ROLLBACK", THREE),
    "outlier_quarantine": (
        "BEGIN; SELECT outlier_quarantine('mixed', 'mixed_plan', 'odd'); ROLLBACK", ONE),
}

# A host runs each script `repeats` times over, and gives the seconds that each took in all.
Host = Callable[[Path, list[str], int], list[float]]


def in_python(path: Path, scripts: list[str], repeats: int) -> list[float]:
    db = connect(path)
    return [best_times([lambda: db.executescript(f"{sql};" * repeats)], 1)[0] for sql in scripts]


def seconds_from(command: list[str], text: str, pattern: str) -> list[float]:
    output = subprocess.run(command, input=text, capture_output=True, text=True, check=True,
                            cwd=ROOT).stdout
    return [float(seconds) for seconds in re.findall(pattern, output, re.MULTILINE)]


def in_program(*command: str) -> Host:
    def host(path: Path, scripts: list[str], repeats: int) -> list[float]:
        lines = "".join(f"{sql};" * repeats + "\n" for sql in scripts)
        return seconds_from([*command, str(path)], lines, r"^(.+)$")

    return host


def in_shell(path: Path, scripts: list[str], repeats: int) -> list[float]:
    lines = ".load ./outlier\n.timer on\n" + "".join(f"{sql};" * repeats + "\n" for sql in scripts)
    return seconds_from(["sqlite3", "-bail", str(path)], lines, r"^Run Time: real (\S+)")


HOSTS: dict[str, Host] = {"shell": in_shell, "C": in_program("build/default/bench-host"),
                          "Python": in_python, "Node": in_program("node", "tests/bench/host.js")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="a regular expression for the names")
    parser.add_argument("--rows", type=int, default=1_000_000)
    args = parser.parse_args()
    path = database(args.rows, {"mixed"})
    connect(path).execute("CREATE TABLE IF NOT EXISTS mixed_plan AS "
                          "SELECT * FROM outlier_cells('mixed', 'x', 'quantile', 0.005)")
    queries = {name: pair for name, pair in QUERIES.items() if re.search(args.only, name)}
    scripts = [ONE, THREE] * 3 + [sql for sql, _ in queries.values()]
    repeats = max(1, min(500, 2_000_000 // args.rows))
    times = {name: host(path, scripts, repeats) for name, host in HOSTS.items()}
    print(f"{args.rows:,} rows".ljust(46) + "C, ms".rjust(10) + "".join(f"{n:>8}" for n in HOSTS))
    for i, (name, (_, floor)) in enumerate(queries.items(), 6):
        ratios = [seconds[i] / min(seconds[floor == THREE:6:2]) for seconds in times.values()]
        print(f"{name:46}{times['C'][i] / repeats * 1000:10.3f}"
              + "".join(f"{ratio:8.2f}" for ratio in ratios))


if __name__ == "__main__":
    main()

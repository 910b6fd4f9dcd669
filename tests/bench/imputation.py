"""outlier_gaps beside scikit-learn's imputers, and the rule 'context': accuracy and speed."""

import argparse
import random
import sqlite3
import statistics
import time
import warnings
from collections.abc import Callable
from contextlib import closing
from typing import Any

from datasets import ROOT, connect, numbered, run_r_script
from peers import NotInstalled, need
from timing import best_times

Table = list[list[Any]]
Place = tuple[int, int]  # a row and a column, from 0
Imputer = Callable[[Table], Table]

MISSING_SHARE = 0.1
WRONG_SHARE = 0.01
SEEDS = range(3)
PEERS = ["IterativeImputer", "KNNImputer", "iterated forests"]
GOALS = {"outlier_gaps": 25, "context": 100}  # times the cost of the sums


def load(table: Table) -> tuple[sqlite3.Connection, str]:
    """A database that holds the table as t, and the list of its columns."""
    width = len(table[0])
    db = connect(":memory:")
    db.execute(f"CREATE TABLE t({numbered(width)})")
    db.executemany(f"INSERT INTO t VALUES({', '.join('?' * width)})", table)
    return db, ", ".join(f"c{j}" for j in range(width))


def replacements(table: Table, call: str) -> dict[Place, float]:
    db, columns = load(table)
    with closing(db):
        cells = db.execute(f"SELECT row_id, col, replacement FROM {call}", [columns])
        return {(row - 1, int(col[1:])): value for row, col, value in cells}


def changed(table: Table, changes: dict[Place, Any]) -> Table:
    return [[changes.get((i, j), x) for j, x in enumerate(row)] for i, row in enumerate(table)]


def our_imputer(how: str) -> Imputer:
    return lambda table: changed(table, replacements(table, f"outlier_gaps('t', ?, '{how}')"))


def sklearn_fill(peer: str, x: Any) -> Any:
    need("sklearn.experimental.enable_iterative_imputer")
    impute = need("sklearn.impute")
    forest = need("sklearn.ensemble").ExtraTreesRegressor(30, random_state=0)
    imputers = {
        "IterativeImputer": impute.IterativeImputer(),
        "KNNImputer": impute.KNNImputer(),
        "iterated forests": impute.IterativeImputer(forest, max_iter=4),
    }
    scaler = need("sklearn.preprocessing").StandardScaler()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return scaler.inverse_transform(imputers[peer].fit_transform(scaler.fit_transform(x)))


def sklearn_imputer(peer: str) -> Imputer:
    return lambda table: list(sklearn_fill(peer, need("numpy").array(table, dtype=float)))


def blanked(table: Table, rng: random.Random) -> Table:
    return [[None if rng.random() < MISSING_SHARE else x for x in row] for row in table]


def fill_error(table: Table, holed: Table, filled: Table) -> float:
    """The RMSE of the fills over the column's standard deviation, averaged over the columns."""
    errors = []
    for j, column in enumerate(zip(*table)):
        squares = [(filled[i][j] - x) ** 2 for i, x in enumerate(column) if holed[i][j] is None]
        if squares:
            errors.append(statistics.fmean(squares) ** 0.5 / statistics.pstdev(column))
    return statistics.fmean(errors)


def print_fill_accuracy(tables: dict[str, Table], imputers: dict[str, Imputer]) -> None:
    def print_row(title: str, figures: list[float]) -> None:
        print(f"{title:10}" + "".join(f"{figure:18.3f}" for figure in figures), flush=True)

    print(f"\nError of the fills, in standard deviations, with {MISSING_SHARE:.0%} of cells blank")
    print(" " * 10 + "".join(f"{name:>18}" for name in imputers))
    seconds = dict.fromkeys(imputers, 0.0)
    results = []
    for title, table in tables.items():
        errors: dict[str, list[float]] = {name: [] for name in imputers}
        for seed in SEEDS:
            holed = blanked(table, random.Random(seed))
            for name, fill in imputers.items():
                start = time.perf_counter()
                filled = fill(holed)
                seconds[name] += time.perf_counter() - start
                errors[name].append(fill_error(table, holed, filled))
        results.append([statistics.fmean(found) for found in errors.values()])
        print_row(title, results[-1])
    print_row("mean", [statistics.fmean(column) for column in zip(*results)])
    print_row("seconds", list(seconds.values()))


def misplaced_values(table: Table, rng: random.Random) -> dict[Place, float]:
    """Gives some cells the value of another row, 1.5 or more standard deviations away."""
    sds = [statistics.pstdev(column) for column in zip(*table)]
    changes: dict[Place, float] = {}
    while len(changes) < WRONG_SHARE * len(table) * len(sds):
        i, j = rng.randrange(len(table)), rng.randrange(len(sds))
        value = rng.choice(table)[j]
        if abs(value - table[i][j]) >= 1.5 * sds[j]:
            changes[i, j] = value
    return changes


def print_context_accuracy(tables: dict[str, Table]) -> None:
    call = "outlier_cells('t', ?, 'context')"
    print(f"\n'context': F1 with {WRONG_SHARE:.0%} of cells wrong, and flags per 1,000 with none")
    results = []
    for title, table in tables.items():
        hits = listed = 0
        for seed in SEEDS:
            planted = misplaced_values(table, random.Random(seed))
            found = replacements(changed(table, planted), call)
            hits += len(found.keys() & planted.keys())
            listed += len(found) + len(planted)
        flags = 1000 * len(replacements(table, call)) / (len(table) * len(table[0]))
        results.append((2 * hits / listed, flags))
        print(f"{title:10}{results[-1][0]:8.2f}{flags:8.1f}", flush=True)
    f1, flags = (statistics.fmean(column) for column in zip(*results))
    print(f"{'mean':10}{f1:8.2f}{flags:8.1f}")


def public_tables() -> dict[str, Table]:
    path = ROOT / "build" / "imputation.db"
    if not run_r_script("imputation.R", path):
        print("Skipped the public data, because not installed: R with MASS, mlbench and RSQLite")
        return {}
    with closing(sqlite3.connect(path)) as db:
        names = [name for (name,) in db.execute("SELECT name FROM sqlite_master")]
        return {name: list(map(list, db.execute(f"SELECT * FROM {name}"))) for name in names}


def related_columns(rows: int, width: int) -> Table:
    """Each column is a mixture of the same three factors, with noise and gaps."""
    rng = random.Random(0)
    loadings = [[rng.gauss(0, 1) for _ in range(3)] for _ in range(width)]
    table = []
    for _ in range(rows):
        x, y, z = (rng.gauss(0, 1) for _ in range(3))
        table.append([rng.gauss(20 + a * x + b * y + c * z, 0.3) for a, b, c in loadings])
    return blanked(table, rng)


def print_speed(rows: int, width: int, with_peer: bool) -> None:
    table = related_columns(rows, width)
    db, columns = load(table)
    queries = {
        "the sums": f"SELECT {', '.join(f'sum(c{j})' for j in range(width))} FROM t",
        "outlier_gaps": f"SELECT sum(replacement) FROM outlier_gaps('t', '{columns}')",
        "context": f"SELECT sum(replacement) FROM outlier_cells('t', '{columns}', 'context')",
    }

    def runner(sql: str) -> Callable[[], object]:
        return lambda: db.execute(sql).fetchall()

    runs = {name: runner(sql) for name, sql in queries.items()}
    if with_peer:
        x = need("numpy").array(table, dtype=float)
        runs["IterativeImputer"] = lambda: sklearn_fill("IterativeImputer", x)
    seconds = dict(zip(runs, best_times(list(runs.values()))))
    print(f"\n{f'{rows:,} rows of {width}':22}{'seconds':>9}{'over the sums':>15}")
    for name, taken in seconds.items():
        goal = f"  goal {GOALS[name]}" if name in GOALS and (rows, width) == (200_000, 8) else ""
        print(f"{name:22}{taken:9.3f}{taken / seconds['the sums']:15.1f}{goal}", flush=True)
    if with_peer:
        ratio = seconds["IterativeImputer"] / seconds["outlier_gaps"]
        print(f"outlier_gaps is {ratio:.1f} times as fast as IterativeImputer")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    parser.add_argument("--no-peers", action="store_true")
    args = parser.parse_args()
    try:
        need("sklearn")
    except NotInstalled:
        print("Skipped, because not installed: scikit-learn")
        args.no_peers = True
    print_speed(args.rows // 4, 8, with_peer=not args.no_peers)
    print_speed(args.rows, 8, with_peer=False)
    print_speed(args.rows // 10, 100, with_peer=False)
    imputers = {how: our_imputer(how) for how in ["model", "median"]}
    if not args.no_peers:
        imputers |= {peer: sklearn_imputer(peer) for peer in PEERS}
    tables = public_tables()
    if tables:
        print_fill_accuracy(tables, imputers)
        print_context_accuracy(tables)


if __name__ == "__main__":
    main()

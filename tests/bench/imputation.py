"""The speed of outlier_gaps, beside scikit-learn's imputer, 'context' and outlier_check."""

import argparse
import random
import warnings
from collections.abc import Callable
from typing import Any

from datasets import load_numbers
from peers import NotInstalled, need
from timing import best_times

Table = list[list[Any]]

MISSING_SHARE = 0.1
GOALS = {"outlier_gaps": 25, "context": 100, "outlier_check": 50}  # times the cost of the sums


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


def blanked(table: Table, rng: random.Random) -> Table:
    return [[None if rng.random() < MISSING_SHARE else x for x in row] for row in table]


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
    db = load_numbers(table)
    columns = ", ".join(f"c{j}" for j in range(width))
    queries = {
        "the sums": f"SELECT {', '.join(f'sum(c{j})' for j in range(width))} FROM t",
        "outlier_gaps": f"SELECT sum(replacement) FROM outlier_gaps('t', '{columns}')",
        "context": f"SELECT sum(replacement) FROM outlier_cells('t', '{columns}', 'context')",
        "outlier_check": "SELECT count(reason) FROM outlier_check('t')",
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


if __name__ == "__main__":
    main()

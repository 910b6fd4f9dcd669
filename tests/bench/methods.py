"""The speed of outlier_scores, beside scikit-learn."""

import argparse
import sqlite3
import warnings
from collections.abc import Callable
from typing import Any

from datasets import connect, database
from peers import NotInstalled, need
from timing import best_times

METHODS = ["trimmed", "mahalanobis", "mcd", "iforest", "lof", "dbscan", "kmeans", "knn"]
GOALS = {"iforest": 2, "lof": 3, "dbscan": 3, "mcd": 10, "kmeans": 1}  # times as fast, 4 columns


def columns_of(db: sqlite3.Connection, table: str) -> str:
    names = db.execute("SELECT name FROM pragma_table_info(?) WHERE name GLOB 'c*'", [table])
    return ", ".join(name for (name,) in names)


def call(db: sqlite3.Connection, table: str, method: str) -> str:
    return f"outlier_scores('{table}', '{columns_of(db, table)}', '{method}')"


def standardized(db: sqlite3.Connection, table: str) -> Any:
    rows = db.execute(f"SELECT {columns_of(db, table)} FROM {table}").fetchall()
    x = need("numpy").array(rows)
    return (x - x.mean(0)) / x.std(0, ddof=1)


def large_cluster_distances(x: Any, seed: int) -> Any:
    numpy = need("numpy")
    model = need("sklearn.cluster").KMeans(8, random_state=seed).fit(x)
    sizes = numpy.bincount(model.labels_)
    order = numpy.argsort(-sizes)
    large = order[:numpy.searchsorted(sizes[order].cumsum(), 0.9 * len(x)) + 1]
    return model.transform(x)[:, large].min(1)


def sampled_neighbor_distances(x: Any, seed: int) -> Any:
    sample = need("numpy").random.default_rng(seed).permutation(len(x))[:256]
    search = need("sklearn.neighbors").NearestNeighbors(n_neighbors=20).fit(x[sample])
    return search.kneighbors(x)[0].mean(1)


def sklearn_scores(method: str, x: Any, seed: int, eps: float = 0) -> Any:
    covariance = need("sklearn.covariance")
    scorers: dict[str, Callable[[], Any]] = {
        "mahalanobis": lambda: covariance.EmpiricalCovariance().fit(x).mahalanobis(x),
        "mcd": lambda: covariance.MinCovDet(random_state=seed).fit(x).mahalanobis(x),
        "iforest": lambda: -need("sklearn.ensemble").IsolationForest(random_state=seed)
        .fit(x).score_samples(x),
        "lof": lambda: -need("sklearn.neighbors").LocalOutlierFactor().fit(x)
        .negative_outlier_factor_,
        "dbscan": lambda: need("sklearn.cluster").DBSCAN(eps, min_samples=2 * x.shape[1])
        .fit_predict(x),
        "kmeans": lambda: large_cluster_distances(x, seed),
        "knn": lambda: sampled_neighbor_distances(x, seed),
    }
    return scorers[method]()


def print_speed(rows: int, tables: list[str], with_peer: bool) -> None:
    db = connect(database(rows, set(tables)))
    print(f"\n{rows // 5:,} rows{'seconds':>25}{'flagged':>9}{'scikit-learn':>14}{'ratio':>7} goal")
    for table in tables:
        sums = ", ".join(f"sum({name})" for name in columns_of(db, table).split(", "))
        [reading] = best_times([lambda: db.execute(f"SELECT {sums} FROM {table}").fetchall()])
        print(f"{'the sums, ' + table:28}{reading:9.3f}")
        for method in METHODS:
            sql = f"SELECT avg(is_outlier), iqr_high(score, 3) FROM {call(db, table, method)}"
            answers: list[tuple[float, float]] = []
            runs: list[Callable[[], object]] = [lambda: answers.extend(db.execute(sql))]
            # scikit-learn's DBSCAN holds every neighbourhood: tens of gigabytes in these cases.
            is_too_large = method == "dbscan" and (table == "points16" or rows > 10**6)
            if with_peer and method != "trimmed" and not is_too_large:
                x = standardized(db, table)
                runs.append(lambda: sklearn_scores(method, x, 0, eps=answers[0][1]))
            ours, *theirs = best_times(runs)
            peer = f"{theirs[0]:14.2f}{theirs[0] / ours:7.1f}" if theirs else ""
            goal = GOALS.get(method, "") if theirs and table == "points" else ""
            print(f"{method + ', ' + table:28}{ours:9.3f}{answers[0][0]:9.2%}{peer}{goal:>5}",
                  flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=["points", "clustered", "points16"])
    parser.add_argument("--rows", type=int, default=200_000)
    parser.add_argument("--no-peers", action="store_true")
    args = parser.parse_args()
    warnings.simplefilter("ignore")  # the peers warn of ties and of slow convergence
    try:
        need("sklearn")
    except NotInstalled:
        print("Skipped, because not installed: scikit-learn")
        args.no_peers = True
    print_speed(5 * args.rows, args.tables, not args.no_peers)


if __name__ == "__main__":
    main()

"""outlier_scores beside scikit-learn and PyOD: speed, false alarms and ROC AUC."""

import argparse
import sqlite3
import statistics
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

from datasets import ROOT, connect, database, run_r_script
from peers import NotInstalled, need
from timing import best_times

METHODS = ["mahalanobis", "mcd", "iforest", "lof", "dbscan", "kmeans", "knn"]
GOALS = {"iforest": 2, "lof": 3, "dbscan": 3, "mcd": 10, "kmeans": 1}  # times as fast, 4 columns
SEEDS = range(3)

# For each method, PyOD's module and class, and whether that takes a seed. Its KNN searches all the
# rows, where ours searches a sample. We have nothing like the last two.
PYOD = {
    "mcd": ("mcd", "MCD", True),
    "iforest": ("iforest", "IForest", True),
    "lof": ("lof", "LOF", False),
    "kmeans": ("cblof", "CBLOF", True),
    "knn": ("knn", "KNN", False),
    "copod": ("copod", "COPOD", False),
    "ecod": ("ecod", "ECOD", False),
}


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


def pyod_scores(method: str, x: Any, seed: int) -> Any:
    module, name, takes_seed = PYOD[method]
    options = {"random_state": seed} if takes_seed else {}
    return getattr(need(f"pyod.models.{module}"), name)(**options).fit(x).decision_scores_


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
            if with_peer and not (method == "dbscan" and (table == "points16" or rows > 10**6)):
                x = standardized(db, table)
                runs.append(lambda: sklearn_scores(method, x, 0, eps=answers[0][1]))
            ours, *theirs = best_times(runs)
            peer = f"{theirs[0]:14.2f}{theirs[0] / ours:7.1f}" if theirs else ""
            goal = GOALS.get(method, "") if theirs and table == "points" else ""
            print(f"{method + ', ' + table:28}{ours:9.3f}{answers[0][0]:9.2%}{peer}{goal:>5}",
                  flush=True)


def our_scores(db: sqlite3.Connection, table: str, method: str, seed: int) -> list[float]:
    sql = f"SELECT score FROM {call(db, table, method)} WHERE random_state = {seed}"
    return [score for (score,) in db.execute(sql)]


def auc_and_seconds(scores: Callable[[int], Any], labels: list[int]) -> tuple[float, float]:
    """The mean AUC and the least time over the seeds."""
    aucs, seconds = [], []
    for seed in SEEDS:
        start = time.perf_counter()
        found = scores(seed)
        seconds.append(time.perf_counter() - start)
        aucs.append(float(need("sklearn.metrics").roc_auc_score(labels, found)))
    return statistics.mean(aucs), min(seconds)


def print_accuracy_row(title: str, scorers: list[Callable[[int], Any]],
                       labels: list[list[int]]) -> None:
    try:
        aucs, seconds = zip(*map(auc_and_seconds, scorers, labels))
    except NotInstalled:
        print(f"{title:26}skipped, because not installed")
        return
    each = "".join(f"{auc:9.3f}" for auc in aucs)
    print(f"{title:26}{each}{statistics.mean(aucs):9.3f}{sum(seconds):9.3f}", flush=True)


def print_accuracy() -> None:
    path = ROOT / "build" / "labelled.db"
    if not run_r_script("labelled.R", path):
        print("Skipped the labelled data, because not installed: R with mlbench and RSQLite")
        return
    db = connect(path)
    tables = [name for (name,) in db.execute("SELECT name FROM sqlite_master ORDER BY name")]
    labels = [[label for (label,) in db.execute(f"SELECT outlier FROM {t}")] for t in tables]
    arrays = [standardized(db, table) for table in tables]
    print(f"\n{f'Mean ROC AUC of {len(SEEDS)} seeds':26}"
          + "".join(f"{name[:8]:>9}" for name in [*tables, "mean", "seconds"]))
    for method in ["mahalanobis", *PYOD]:
        if method in METHODS:
            print_accuracy_row(method, [partial(our_scores, db, t, method) for t in tables], labels)
            print_accuracy_row(f"{method}, scikit-learn",
                               [partial(sklearn_scores, method, x) for x in arrays], labels)
        if method in PYOD:
            print_accuracy_row(f"{method}, PyOD",
                               [partial(pyod_scores, method, x) for x in arrays], labels)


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
    if not args.no_peers:
        print_accuracy()


if __name__ == "__main__":
    main()

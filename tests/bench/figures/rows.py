"""How well outlier_scores, scikit-learn and PyOD rank the rows of labelled tables."""

import random
import sqlite3
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import partial
from statistics import fmean
from typing import Any

from datasets import connect, load_numbers, points
from figures import DATA, Figure, open_table, table_names
from methods import call, sklearn_scores, standardized
from peers import need

Scorer = Callable[[sqlite3.Connection, str, str, int], Any]  # of a table, a method and a seed

SEEDS = range(3)
LEAST_AUC = {"mcd": 0.83, "knn": 0.82, "kmeans": 0.8, "trimmed": 0.79,
             "mahalanobis": 0.79, "iforest": 0.75, "lof": 0.72}
MOST_FLAGS = {"trimmed": 1.2, "mahalanobis": 1.2, "mcd": 1.2, "iforest": 7, "lof": 4, "dbscan": 6,
              "kmeans": 2, "knn": 4.5}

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


def our_scores(db: sqlite3.Connection, table: str, method: str, seed: int) -> list[float]:
    sql = f"SELECT score FROM {call(db, table, method)} WHERE random_state = {seed}"
    return [score for (score,) in db.execute(sql)]


def pyod_scores(method: str, x: Any, seed: int) -> Any:
    module, name, takes_seed = PYOD[method]
    options = {"random_state": seed} if takes_seed else {}
    return getattr(need(f"pyod.models.{module}"), name)(**options).fit(x).decision_scores_


def peer(scores: Callable[[str, Any, int], Any]) -> Scorer:
    return lambda db, table, method, seed: scores(method, standardized(db, table), seed)


def roc_auc(scores: list[float], labels: list[int]) -> float:
    """The chance that an outlier scores above an ordinary row. A tie counts as half."""
    usual = sorted(score for score, label in zip(scores, labels) if not label)
    return fmean((bisect_left(usual, score) + bisect_right(usual, score)) / 2 / len(usual)
                 for score, label in zip(scores, labels) if label)


def mean_auc(scorer: Scorer, method: str) -> float:
    db = connect(DATA / "labelled.db")
    aucs = []
    for (table,) in db.execute("SELECT name FROM sqlite_master").fetchall():
        labels = [label for (label,) in db.execute(f"SELECT outlier FROM {table}")]
        aucs += [roc_auc(scorer(db, table, method, seed), labels) for seed in SEEDS]
    return fmean(aucs)


def flags_in_cloud(method: str) -> float:
    db = load_numbers([list(row) for row in points(random.Random(0), 50_000, 4)])
    return float(db.execute(f"SELECT 1000 * avg(is_outlier) FROM {call(db, 't', method)}")
                 .fetchone()[0])


def share_found(rows: int, planted: int, shift: float) -> float:
    """In many Gaussian tables of three columns, whose first rows are moved along one."""
    rng = random.Random(0)
    db = load_numbers([[table, *(rng.gauss(mean, 1) for mean in [shift * (i < planted), 0, 0])]
                       for table in range(500) for i in range(rows)])
    query = """SELECT avg(is_outlier) FROM outlier_scores('t', 'c1, c2, c3', 'trimmed')
               WHERE group_by = 'c0' AND (row_id - 1) % ? < ?"""
    return float(db.execute(query, [rows, planted]).fetchone()[0])


def percent_of_real_rows(method: str) -> float:
    shares = []
    for name in table_names(40):
        db = open_table(name)
        query = "SELECT count(*) FROM outlier_columns('t') WHERE kind = 'measurement'"
        if 0 < db.execute(query).fetchone()[0] <= 100:
            query = "SELECT avg(is_outlier) FROM outlier_scores('t', '*', ?)"
            shares += [share for (share,) in db.execute(query, [method]) if share is not None]
    return 100 * fmean(shares)


FIGURES = [Figure(f"{method}: ROC AUC", partial(mean_auc, our_scores, method), at_least=least)
           for method, least in LEAST_AUC.items()]
FIGURES += [Figure(f"{method}: flags per 1,000 Gaussian rows", partial(flags_in_cloud, method),
                   at_most=most) for method, most in MOST_FLAGS.items()]
FIGURES += [
    Figure("trimmed: found of 15 rows in 100", partial(share_found, 100, 15, 12), at_least=0.98),
    Figure("trimmed: found of 1 row in 15", partial(share_found, 15, 1, 10), at_least=0.7),
    Figure("trimmed: % of real rows", partial(percent_of_real_rows, "trimmed"), at_most=2.5),
    Figure("mahalanobis: % of real rows", partial(percent_of_real_rows, "mahalanobis"),
           at_most=1.7),
]
PEERS = [Figure(f"scikit-learn's {method}", partial(mean_auc, peer(sklearn_scores), method))
         for method in LEAST_AUC if method != "trimmed"]
PEERS += [Figure(f"PyOD's {method}", partial(mean_auc, peer(pyod_scores), method))
          for method in PYOD]

"""How well outlier_scores, scikit-learn and PyOD rank the rows of labelled tables."""

import random
import sqlite3
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import partial
from statistics import fmean
from typing import Any

from datasets import connect, load_numbers, points
from figures import DATA, Figure
from methods import call, sklearn_scores, standardized
from peers import need

Scorer = Callable[[sqlite3.Connection, str, str, int], Any]  # of a table, a method and a seed

SEEDS = range(3)
LEAST_AUC = {"mcd": 0.83, "knn": 0.82, "kmeans": 0.8, "mahalanobis": 0.79, "iforest": 0.75,
             "lof": 0.72}
MOST_FLAGS = {"mahalanobis": 1.2, "mcd": 1.2, "iforest": 10, "lof": 10, "dbscan": 10, "kmeans": 10,
              "knn": 10}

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


FIGURES = [Figure(f"{method}: ROC AUC", partial(mean_auc, our_scores, method), at_least=least)
           for method, least in LEAST_AUC.items()]
FIGURES += [Figure(f"{method}: flags per 1,000 Gaussian rows", partial(flags_in_cloud, method),
                   at_most=most) for method, most in MOST_FLAGS.items()]
PEERS = [Figure(f"scikit-learn's {method}", partial(mean_auc, peer(sklearn_scores), method))
         for method in LEAST_AUC]
PEERS += [Figure(f"PyOD's {method}", partial(mean_auc, peer(pyod_scores), method))
          for method in PYOD]

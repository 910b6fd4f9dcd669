"""How near outlier_gaps, and scikit-learn's imputers, come to cells that were blanked."""

import random
import statistics
from functools import cache, partial

from datasets import load_numbers
from figures import Figure, Table, changed, listed, numbers
from imputation import blanked, sklearn_fill
from peers import need

SEEDS = range(3)
NAMES = ["MASS_Boston", "MASS_Cars93", "MASS_cpus", "MASS_crabs", "datasets_quakes",
         "datasets_swiss", "mlbench_Glass", "mlbench_Ozone", "mlbench_Vehicle", "mlbench_Vowel"]
SKLEARN = ["iterated forests", "IterativeImputer", "KNNImputer"]


def complete_rows(name: str) -> Table:
    return [row for row in numbers(name) if None not in row]


def all_columns(table: Table) -> str:
    return ", ".join(f"c{j}" for j in range(len(table[0])))


def fill(tool: str, table: Table) -> Table:
    if tool in SKLEARN:
        return list(sklearn_fill(tool, need("numpy").array(table, dtype=float)))
    call = f"outlier_gaps('t', '{all_columns(table)}', '{tool}')"
    return changed(table, listed(load_numbers(table), call))


def fill_error(table: Table, holed: Table, filled: Table) -> float:
    """The RMSE of the fills over the column's standard deviation, averaged over the columns."""
    errors = []
    for j, column in enumerate(zip(*table)):
        squares = [(filled[i][j] - x) ** 2 for i, x in enumerate(column) if holed[i][j] is None]
        if squares:
            errors.append(statistics.fmean(squares) ** 0.5 / statistics.pstdev(column))
    return statistics.fmean(errors)


@cache
def table_error(tool: str, name: str) -> float:
    table = complete_rows(name)
    trials = (blanked(table, random.Random(seed)) for seed in SEEDS)
    return statistics.fmean(fill_error(table, holed, fill(tool, holed)) for holed in trials)


def mean_error(tool: str) -> float:
    return statistics.fmean(table_error(tool, name) for name in NAMES)


FIGURES = [
    Figure("model: mean error", partial(mean_error, "model"), at_most=0.445),
    Figure("model: on Boston", partial(table_error, "model", "MASS_Boston"), at_most=0.41),
    Figure("model: on Glass", partial(table_error, "model", "mlbench_Glass"), at_most=0.6),
    Figure("median: mean error", partial(mean_error, "median"), at_most=1.01),
    Figure("median: on Boston", partial(table_error, "median", "MASS_Boston"), at_most=1.05),
]
PEERS = [Figure(f"{tool}: mean error", partial(mean_error, tool)) for tool in SKLEARN] + [
    Figure(f"{tool}: on {name}", partial(table_error, tool, name))
    for name in NAMES for tool in ["model", *SKLEARN]]

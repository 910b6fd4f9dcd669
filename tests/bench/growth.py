"""Times each job at two sizes, ten times apart. Linear work takes about ten times as long."""

import argparse
import time
from collections.abc import Callable
from dataclasses import dataclass

from datasets import connect
from timing import peak_bytes

ROUNDS = 3


@dataclass(frozen=True)
class Job:
    name: str
    size: int  # the smaller one
    setup: Callable[[int], str]
    sql: str


def table(rows: int, definition: str = "t(k, g, x)") -> str:
    """Ten rows to a group, of which one is an outlier."""
    return f"""
        CREATE TABLE {definition};
        WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < {rows})
        INSERT INTO t SELECT 'key ' || i, i / 10, CASE i % 10 WHEN 0 THEN 900 ELSE i % 7 END FROM n;
    """


def planned(definition: str, then: str = "") -> Callable[[int], str]:
    plan = "CREATE TABLE plan AS SELECT * FROM outlier_cells('t', 'x', 'iqr');"
    return lambda rows: table(rows, definition) + plan + then


def wide(columns: int) -> str:
    """100 rows, of which a tenth are outliers in every column."""
    values = ", ".join(f"x AS c{i}" for i in range(columns))
    return table(100) + f"""
        CREATE TABLE wide AS SELECT {values} FROM t;
        CREATE TABLE plan AS SELECT * FROM outlier_cells('wide', '*', 'iqr');
    """


def labels(rows: int, *columns: str) -> str:
    """Columns that are expressions of the row's number, i."""
    named = ", ".join(f"{column} AS c{j}" for j, column in enumerate(columns))
    return f"""
        CREATE TABLE t AS
        WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < {rows})
        SELECT {named} FROM n;
    """


def distinct_labels(count: int) -> str:
    """Two labels in three have four rows, and the third has one."""
    return labels(3 * count, "printf('label %x', (i / 9 * 3 + i % 9 / 4) * 2654435761 % 99999989)")


def categories(columns: int) -> str:
    return labels(10_000, *(f"'level ' || char(97 + i / {j + 1} % 7)" for j in range(columns)))


def long_labels(size: int) -> str:
    return labels(200, f"printf('%.{size}c', 'a') || (i % 50)")


CHECK = "SELECT count(*) FROM outlier_check('t')"
APPLY = "SELECT outlier_apply('t', 'plan')"
EARLIER_WRITE = "BEGIN; UPDATE t SET g = g + 1;"
LOGGING = """
    CREATE TABLE log(k NOT NULL);
    CREATE TRIGGER logging AFTER UPDATE OF x ON t BEGIN INSERT INTO log VALUES (old.k); END;
"""
THRESHOLDS = ", ".join(str(i / 1000) for i in range(1, 101))

JOBS = [
    Job("a join on outlier_summary's grp", 20_000, table,
        "SELECT count(*) FROM t CROSS JOIN outlier_summary('t', 'x') AS s "
        "WHERE s.group_by = 'g' AND s.grp = t.g"),
    Job("apply", 50_000, planned("t(k, g, x)"), APPLY),
    Job("apply after an earlier write", 50_000, planned("t(k, g, x)", EARLIER_WRITE), APPLY),
    Job("the same, with a trigger and constraints", 50_000,
        planned("t(k UNIQUE, g, x NOT NULL)", LOGGING + EARLIER_WRITE), APPLY),
    Job("quarantine after an earlier write", 50_000, planned("t(k, g, x)", EARLIER_WRITE),
        "SELECT outlier_quarantine('t', 'plan', 'moved')"),
    Job("apply, by a key with its own collation", 50_000,
        planned("t(k, g, x, PRIMARY KEY (k COLLATE NOCASE)) WITHOUT ROWID"), APPLY),
    Job("apply, by the number of columns", 190, wide, "SELECT outlier_apply('wide', 'plan')"),
    Job("outlier_copy", 50_000, planned("t(k, g, x)"), "SELECT outlier_copy('t', 'copy', 'plan')"),
    Job("outlier_check, by distinct labels", 10_000, distinct_labels, CHECK),
    Job("outlier_check, by columns of categories", 10, categories, CHECK),
    Job("outlier_check, by bytes in a cell", 10_000, long_labels, CHECK),
    Job("an IN list of 100 thresholds", 50_000, table,
        "SELECT count(*) FROM outlier_scores('t', 'g, x', 'mahalanobis') "
        f"WHERE score_threshold IN ({THRESHOLDS})"),
]


def measure(job: Job, size: int) -> tuple[float, int]:
    """The least processor time, and the peak memory. Each round gets a new database in memory."""
    best = float("inf")
    for _ in range(ROUNDS):
        db = connect(":memory:")
        db.executescript(job.setup(size))
        start = time.process_time()
        memory = peak_bytes(lambda: db.execute(job.sql).fetchall())
        best = min(best, time.process_time() - start)
        db.close()
    return best, memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="time the jobs whose name holds this")
    only = parser.parse_args().only
    print(f"{'':44}{'size':>8}{'ms':>8}{'at 10x':>8}{'growth':>8}{'MB':>7}")
    for job in JOBS:
        if only in job.name:
            small, _ = measure(job, job.size)
            large, memory = measure(job, 10 * job.size)
            print(f"{job.name:44}{job.size:8}{small * 1000:8.1f}{large * 1000:8.1f}"
                  f"{large / small:8.1f}{memory / 1e6:7.1f}", flush=True)


if __name__ == "__main__":
    main()

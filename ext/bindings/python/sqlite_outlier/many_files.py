"""Fit one column across many SQLite files, and list each file's outliers by that fit.

Each file is one task for a concurrent.futures executor. Only sketches, the fit and the outliers
travel, so the executor's workers need this package, and the files at the same paths.
"""

import os
import sqlite3
import uuid
from collections import deque
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, Iterable, Iterator, NamedTuple, Optional, Sequence, Union

from .connection import Cell, FilePath, connect, quoted

__all__ = ["FileError", "Outlier", "fit_files", "list_outliers"]

_Rows = list[tuple[Any, ...]]
_Outcome = Union[tuple[str, _Rows], "FileError"]

# Bounds the results that wait in memory, however many files there are.
_MOST_TASKS_AT_ONCE = 1024


class FileError(sqlite3.DatabaseError):
    """A file is missing or corrupt, or its column cannot be read."""

    def __init__(self, path: str, reason: str) -> None:
        super().__init__(path, reason)
        self.path = path
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}"


class Outlier(NamedTuple):
    """A row of outlier_cells(), with the file that it came from."""

    path: str
    row_id: Cell
    value: Cell
    side: str
    score: Optional[float]
    replacement: Cell


def fit_files(
    paths: Iterable[FilePath],
    table: str,
    column: str,
    *,
    rule: str = "auto",
    k: Optional[float] = None,
    executor: Optional[Executor] = None,
) -> bytes:
    """The fit of a column over all the files. Without an executor, local threads read them."""
    # A column that is not qualified would be taken for a string if the table lacked it.
    sql = f"SELECT column_sketch(source.{quoted(column)}) FROM {quoted(table)} AS source"
    # An empty name opens a temporary database, which spills to disk if the sketches are many.
    with closing(connect("")) as conn:
        conn.execute("SELECT sketch_fit(NULL, ?, ?)", (rule, k))  # refuses a bad rule at once
        conn.execute("CREATE TABLE sketches(sketch)")
        for _, rows in _query_files(paths, sql, (), executor):
            conn.executemany("INSERT INTO sketches VALUES (?)", rows)
        merge = "SELECT sketch_fit(sketch_merge(sketch), ?, ?) FROM sketches"
        fit: Optional[bytes] = conn.execute(merge, (rule, k)).fetchone()[0]
    if fit is None:
        raise ValueError(f"no file has a number in {table}.{column}, so there is nothing to fit")
    return fit


def list_outliers(
    paths: Iterable[FilePath],
    table: str,
    column: str,
    fit: bytes,
    *,
    executor: Optional[Executor] = None,
) -> list[Outlier]:
    """The cells of a column that lie outside a fit's fences, file by file in the order given."""
    sql = (
        "SELECT row_id, value, side, score, replacement FROM outlier_cells(?, ?) "
        "WHERE using_fit = ?"
    )
    found = _query_files(paths, sql, (quoted(table), quoted(column), fit), executor)
    return [Outlier(path, *row) for path, rows in found for row in rows]


def _query_file(
    path: str, uri: str, sql: str, parameters: Sequence[Cell], _task_id: str
) -> _Outcome:
    """Runs in a worker. The id keeps Dask from reusing a result from before the file changed.

    An error is returned, because Dask would log the traceback of one that was raised.
    """
    try:
        with closing(connect(uri, uri=True)) as conn:
            return path, conn.execute(sql, parameters).fetchall()
    except sqlite3.Error as error:
        return FileError(path, str(error))


def _next_rows(waiting: deque[Future[_Outcome]], executor_is_ours: bool) -> tuple[str, _Rows]:
    outcome = waiting.popleft().result()
    if not isinstance(outcome, FileError):
        return outcome
    # Dask prints a traceback for a task that is cancelled as it ends, or that outlives its client.
    if not executor_is_ours:
        wait(waiting)
    raise outcome


def _query_files(
    paths: Iterable[FilePath], sql: str, parameters: Sequence[Cell], executor: Optional[Executor]
) -> Iterator[tuple[str, _Rows]]:
    """Each file's rows, in the order of the paths, so that no result depends on timing."""
    if isinstance(paths, (str, os.PathLike)):
        raise TypeError(f"paths must be a list of files; for one file, pass [{paths!r}]")
    waiting: deque[Future[_Outcome]] = deque()
    executor_is_ours = executor is None
    with ExitStack() as stack:
        if executor is None:
            # A forked process would inherit SQLite's record of the locks that this one holds.
            executor = ThreadPoolExecutor(os.cpu_count())
            stack.callback(executor.shutdown, cancel_futures=True)
        for given in paths:
            path = os.fspath(given)
            # Absolute, since a worker may have another working directory.
            uri = Path(path).absolute().as_uri() + "?mode=ro"
            task_id = uuid.uuid4().hex
            waiting.append(executor.submit(_query_file, path, uri, sql, parameters, task_id))
            if len(waiting) == _MOST_TASKS_AT_ONCE:
                yield _next_rows(waiting, executor_is_ours)
        while waiting:
            yield _next_rows(waiting, executor_is_ours)

"""The figures that `make accuracy` measures, and the public tables that they are measured on.

Each module here lists its own as FIGURES, and may list other tools' as PEERS. A measurement that
gives several figures is a function with @cache.
"""

import math
import sqlite3
from collections.abc import Callable, Set
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from datasets import ROOT, connect

# `make accuracy` writes each of these with the R script of its name.
DATA = ROOT / "build" / "accuracy"
TABLES = DATA / "tables.db"

Table = list[list[Any]]
Place = tuple[int, int]  # a row and a column, from 0


@dataclass(frozen=True)
class Figure:
    title: str
    measure: Callable[[], float]
    at_least: float = -math.inf
    at_most: float = math.inf

    def limits(self) -> str:
        limits = {"at least": self.at_least, "at most": self.at_most}
        return ", ".join(f"{word} {x:g}" for word, x in limits.items() if math.isfinite(x))


def table_names(fewest_rows: int = 150) -> list[str]:
    """Real tables, such as MASS_Boston."""
    with closing(sqlite3.connect(TABLES)) as db:
        names = [name for (name,) in db.execute("SELECT name FROM sqlite_master ORDER BY name")]
        return [name for name in names
                if db.execute(f'SELECT max(rowid) FROM "{name}"').fetchone()[0] >= fewest_rows]


def open_table(name: str, most_rows: int = -1) -> sqlite3.Connection:
    """A database in memory, with the extension, whose table t is a copy of a table's first rows."""
    db = connect(":memory:")
    db.execute("ATTACH ? AS public", [str(TABLES)])
    db.execute(f'CREATE TABLE t AS SELECT * FROM public."{name}" LIMIT ?', [most_rows])
    db.execute("DETACH public")
    return db


def numbers(name: str) -> Table:
    """The numeric columns of a table."""
    with closing(open_table(name)) as db:
        query = "SELECT name FROM pragma_table_info('t') WHERE type <> 'TEXT'"
        columns = ", ".join(f'"{column}"' for (column,) in db.execute(query))
        return list(map(list, db.execute(f"SELECT {columns} FROM t"))) if columns else []


def changed(table: Table, changes: dict[Place, Any]) -> Table:
    copy = [list(row) for row in table]
    for (i, j), x in changes.items():
        copy[i][j] = x
    return copy


def listed(db: sqlite3.Connection, call: str) -> dict[Place, float]:
    """The replacements that a table function gives for a table from load_numbers()."""
    cells = db.execute(f"SELECT row_id, col, replacement FROM {call}")
    return {(row - 1, int(col[1:])): value for row, col, value in cells}


def f1(found: Set[object], planted: Set[object]) -> float:
    return 2 * len(found & planted) / (len(found) + len(planted))

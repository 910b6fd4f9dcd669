"""Rows from a frame or a file, held in a private database for the extension to read."""

import json
import sqlite3
from collections.abc import Hashable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, Optional

from .connection import Cell, connect, quoted
from .profiles import PROFILE_FIELDS, Profile

Options = Mapping[str, Any]

_OWN_TABLES = {"plan", "writes", "profile"}

# Those that name columns, by one label or a list of them.
_COLUMN_OPTIONS = {"columns", "group_by", "order_by", "exclude_columns", "predictors", "categories"}


class Finding(NamedTuple):
    """A row of outlier_check, with the column by its position."""

    row_id: Optional[int]
    grp: Cell
    col: Optional[int]
    value: Cell
    cause: str
    confidence: float
    suggestion: Cell
    is_sure: int
    reason: str


def _distinct_names(labels: Sequence[Hashable]) -> list[str]:
    """Names that SQL can tell apart. Each keeps its words, by which ids and times are known."""
    names, taken = [], {"_rowid_"}
    for position, label in enumerate(labels):
        name = str(label).replace("\0", " ").strip() or f"column {position + 1}"
        while name.lower() in taken:
            name += "_"
        taken.add(name.lower())
        names.append(name)
    return names


def as_list(value: Any) -> list[Any]:
    is_list = isinstance(value, Iterable) and not isinstance(value, (str, bytes))
    return list(value) if is_list else [value]


class Table:
    """Each row is its row_id and then its cells. Use it with contextlib.closing()."""

    def __init__(self, name: str, labels: Sequence[Hashable], rows: Iterable[Sequence[Cell]]):
        self.labels = list(labels)
        self.names = _distinct_names(labels)
        self._source = quoted(name + "_" if name.lower() in _OWN_TABLES else name)
        self._has_profile = self._knows_decimal_mark = False
        self._conn = connect(check_same_thread=False)
        columns = ", ".join(map(quoted, self.names))
        try:
            with self._conn:
                self._conn.execute(f"CREATE TABLE {self._source}({columns})")
                self._conn.execute(f"CREATE TABLE profile({', '.join(PROFILE_FIELDS)})")
                marks = ", ?" * len(self.names)
                insert = f"INSERT INTO {self._source}(_rowid_, {columns}) VALUES (?{marks})"
                self.row_count = self._conn.executemany(insert, rows).rowcount
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._conn.close()

    def _query(self, sql: str, *parameters: Cell) -> list[Any]:
        """Runs on a thread of its own, so that this one is free to notice Ctrl-C."""
        with ThreadPoolExecutor(1) as thread:
            rows = thread.submit(lambda: self._conn.execute(sql, parameters).fetchall())
            try:
                return rows.result()
            except KeyboardInterrupt:
                self._conn.interrupt()
                raise

    def _column_list(self, given: Any) -> str:
        if isinstance(given, Hashable) and given in self.labels:
            given = [given]
        elif isinstance(given, str):  # a list as SQL takes it
            return given
        labels = as_list(given)
        for label in labels:
            if label not in self.labels:
                raise KeyError(f"there is no column {label!r}")
        named = [name for name, label in zip(self.names, self.labels) if label in labels]
        return ", ".join(map(quoted, named))

    def use_profile(self, profile: Profile) -> None:
        """For every later call."""
        rows = ([row.get(field) for field in PROFILE_FIELDS] for row in profile)
        with self._conn:
            self._conn.executemany("INSERT INTO profile VALUES (?, ?, ?, ?, ?)", rows)
        self._has_profile = True
        self._knows_decimal_mark |= any(row.get("property") == "decimal_mark" for row in profile)

    def _in_sql(self, options: Options) -> dict[str, Cell]:
        """The options that are set, as the extension takes them."""
        settings: dict[str, Cell] = {"using_profile": "profile"} if self._has_profile else {}
        for name, value in options.items():
            if value is None or name == "using_profile":
                continue
            if name in _COLUMN_OPTIONS:
                value = self._column_list(value) or None
            elif name == "missing_values" and not isinstance(value, str):
                value = ", ".join(quoted(str(word)) for word in as_list(value)) or None
            settings[name] = value
        return settings

    def options_of(self, function: str) -> dict[str, str]:
        """The hidden column for each option of a table function. An argument loses its `arg_`."""
        hidden = self._query("SELECT name FROM pragma_table_xinfo(?) WHERE hidden", function)
        set_here = ("arg_source", "key_column", "rowid", "oid", "_rowid_")
        return {name.removeprefix("arg_"): name for name, in hidden if name not in set_here}

    def _call(self, statement: str, function: str, options: Options) -> list[Any]:
        """Runs a statement that lacks only its FROM."""
        known = self.options_of(function)
        for name in options:
            if name not in known:
                raise TypeError(f"there is no option {name!r}; there are {', '.join(known)}")
        settings = self._in_sql(options)
        if "columns" in known:
            settings.setdefault("columns", "*")
        conditions = "".join(f" AND {known[name]} IS ?" for name in settings)
        sql = f"{statement} FROM {function} WHERE arg_source = ?{conditions}"
        return self._query(sql, self._source, *settings.values())

    def make_plan(self, function: str, options: Options) -> None:
        self._knows_decimal_mark |= options.get("decimal_mark") is not None
        self._call("CREATE TABLE plan AS SELECT *", function, options)

    def accept(self, label: Hashable, cause: str) -> None:
        """Takes a column's doubts of one cause for sure. With no suggestion, a cell is blanked."""
        if label not in self.labels:
            raise KeyError(f"there is no column {label!r}")
        for name in (name for name, other in zip(self.names, self.labels) if other == label):
            self._query(
                "UPDATE plan SET replacement = suggestion, is_sure = 1"
                " WHERE col = ? AND cause = ? AND row_id NOTNULL", name, cause
            )

    def learn_profile(self, options: Options) -> Profile:
        rows = self._call("SELECT " + ", ".join(PROFILE_FIELDS), "outlier_profile", options)
        return [dict(zip(PROFILE_FIELDS, row)) for row in rows]

    def findings(self) -> list[Finding]:
        """Those of a plan from outlier_check."""
        positions = {name: position for position, name in enumerate(self.names)}
        rows = self._query(f"SELECT {', '.join(Finding._fields)} FROM plan")
        return [Finding(row_id, grp, positions.get(col), *rest) for row_id, grp, col, *rest in rows]

    def _apply(self) -> None:
        """outlier_apply blanks no cell that alone shows a decimal mark, so it is given no blanks if
        the caller knows the mark."""
        writes = "replacement NOTNULL" if self._knows_decimal_mark else "1"
        self._query(f"CREATE TABLE writes AS SELECT * FROM plan WHERE {writes}")
        try:
            self._query("SELECT outlier_apply(?, 'writes')", self._source)
        except sqlite3.OperationalError as error:
            if "no longer read" not in str(error):
                raise
            cause = str(error).removeprefix("outlier_apply: ").rpartition("; give")[0]
            raise sqlite3.OperationalError(f"{cause}; set the option decimal_mark") from None

    def apply_plan(self) -> dict[int, dict[int, Cell]]:
        """The new cells, by column and row_id. In text, a number is written as the others are."""
        self._apply()
        changes = {}
        for col, in self._query("SELECT DISTINCT col FROM plan WHERE col NOTNULL"):
            cell = f"CASE WHEN plan.replacement NOTNULL THEN source.{quoted(col)} END"
            rows = self._query(
                f"SELECT plan.row_id, {cell} FROM plan"
                f" JOIN {self._source} AS source ON source._rowid_ = plan.row_id"
                f" WHERE plan.col = ? AND {cell} IS NOT plan.value",
                col,
            )
            if rows:
                changes[self.names.index(col)] = dict(rows)
        return changes

    def report(self, options: Options, *, of_plan: bool) -> str:
        settings = self._in_sql(options)
        columns = settings.pop("columns", None)
        if of_plan:
            settings["plan"] = "plan"
        sql = "SELECT outlier_report(?, ?, ?)"
        return str(self._query(sql, self._source, columns, json.dumps(settings))[0][0])

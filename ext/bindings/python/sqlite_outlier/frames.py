"""Checking, repairing and filling a pandas or polars frame. Neither is imported unless given."""

import os
import sys
from collections.abc import Hashable, Iterable
from contextlib import closing
from importlib import import_module
from typing import Any, TypeVar

from .connection import Cell
from .profiles import PROFILE_FIELDS, Profile, read_profile
from .table import Finding, Options, Table, as_list
from .values import as_cells, as_values

Frame = TypeVar("Frame")
Accepted = Iterable[tuple[Hashable, str]]

_FINDING_TYPES = {"cause": str, "confidence": float, "is_sure": bool, "reason": str}


def _library_of(frame: Any) -> Any:
    for name in ("pandas", "polars"):
        if name in sys.modules and isinstance(frame, sys.modules[name].DataFrame):
            return import_module(f"._{name}", __package__)
    raise TypeError(f"expected a DataFrame of pandas or polars, not {type(frame).__name__}")


def _given_profile(given: Any) -> Profile:
    if isinstance(given, (str, os.PathLike)):
        return read_profile(given)
    if given is None or isinstance(given, list):
        return given or []
    columns = dict(_library_of(given).columns_of(given))
    return [dict(zip(columns, row)) for row in zip(*map(as_cells, columns.values()))]


class _FrameTable(Table):
    """A row_id is a position. Levels of the index that order or group the rows are columns too."""

    def __init__(self, frame: Any, options: Options):
        self.library = _library_of(frame)
        columns = self.library.columns_of(frame)
        if not columns:
            raise ValueError("the frame has no columns")
        named = [label for option in ("order_by", "group_by") if options.get(option) is not None
                 for label in as_list(options[option])]
        columns += self.library.index_levels_of(frame, named)
        known = _given_profile(options.get("using_profile"))
        self.values = [values for _, values in columns]
        rows = zip(range(len(frame)), *map(as_cells, self.values))
        super().__init__("frame", [label for label, _ in columns], rows)
        has_kind = {row.get("col") for row in known if row.get("property") == "kind"}
        names = [self.names[position] for position in self.library.categorical_positions(frame)]
        kinds = [{"col": name, "property": "kind", "value": "category"}
                 for name in names if name not in has_kind]
        if known or kinds:
            self.use_profile([*known, *kinds])

    def suggestions(self, findings: list[Finding]) -> list[Any]:
        """Each as a value like those of its column."""
        cells: dict[int, dict[int, Cell]] = {}
        for finding in findings:
            if finding.row_id is not None and finding.col is not None:
                cells.setdefault(finding.col, {})[finding.row_id] = finding.suggestion
        values: dict[Any, Any] = {col: as_values(cells[col], self.values[col]) for col in cells}
        return [values.get(finding.col, {}).get(finding.row_id) for finding in findings]

    def value_of(self, finding: Finding) -> Any:
        if finding.row_id is None or finding.col is None:
            return None
        return self.values[finding.col][finding.row_id]


def check(frame: Frame, **options: Any) -> Frame:
    """The findings, as a frame of the same kind. The options are those of outlier_check."""
    with closing(_FrameTable(frame, options)) as table:
        table.make_plan("outlier_check", options)
        findings = table.findings()
    columns = {name: [getattr(finding, name) for finding in findings] for name in Finding._fields}
    columns["col"] = [None if col is None else table.labels[col] for col in columns["col"]]
    columns["is_sure"] = list(map(bool, columns["is_sure"]))
    columns["value"] = list(map(table.value_of, findings))
    columns["suggestion"] = table.suggestions(findings)
    if options.get("group_by") is None:
        del columns["grp"]
    found = table.library.new_frame(columns, _FINDING_TYPES)
    result: Frame = table.library.under_row_labels(found, frame)
    return result


def _apply(frame: Any, function: str, options: Options, accept: Accepted = ()) -> Any:
    with closing(_FrameTable(frame, options)) as table:
        table.make_plan(function, options)
        for label, cause in accept:
            table.accept(label, cause)
        new_cells = table.apply_plan()
    changes = {col: as_values(cells, table.values[col])
               for col, cells in new_cells.items() if col < frame.shape[1]}
    return table.library.with_changes(frame, changes)


def clean(frame: Frame, *, accept: Accepted = (), **options: Any) -> Frame:
    """A new frame with the sure repairs made. The options are those of outlier_check.

    `accept` has pairs of a column and a cause, whose doubts get their suggestion or a blank.
    """
    result: Frame = _apply(frame, "outlier_check", options, accept)
    return result


def fill(frame: Frame, **options: Any) -> Frame:
    """A new frame with estimates in the gaps. The options are those of outlier_gaps."""
    result: Frame = _apply(frame, "outlier_gaps", options)
    return result


def profile(frame: Frame, **options: Any) -> Frame:
    """What outlier_profile learns, as a frame to edit and to pass as `using_profile`."""
    with closing(_FrameTable(frame, options)) as table:
        rows = table.learn_profile(options)
    columns = {field: [row[field] for row in rows] for field in PROFILE_FIELDS}
    result: Frame = table.library.new_frame(columns, {})
    return result

"""What frames.py needs of a pandas frame."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy
import pandas


def _values(column: Any) -> list[Any]:
    is_narrow = column.dtype.kind == "f" and column.dtype != "float64"
    values = column.to_numpy(na_value=numpy.nan) if is_narrow else column.tolist()
    return [None if is_missing else value for value, is_missing in zip(values, column.isna())]


def columns_of(frame: Any) -> list[tuple[Hashable, list[Any]]]:
    return [(label, _values(column)) for label, column in frame.items()]


def categorical_positions(frame: Any) -> list[int]:
    return [i for i, dtype in enumerate(frame.dtypes) if isinstance(dtype, pandas.CategoricalDtype)]


def index_levels_of(frame: Any, wanted: list[Any]) -> list[tuple[Hashable, list[Any]]]:
    names = [name for name in frame.index.names if name in wanted and name not in frame.columns]
    return [(name, _values(frame.index.get_level_values(name))) for name in names]


def new_frame(columns: Mapping[str, list[Any]], types: Mapping[str, type]) -> Any:
    dtypes = {name: "object" if types.get(name, str) is str else types[name] for name in columns}
    return pandas.DataFrame({name: pandas.Series(columns[name], dtype=dtypes[name])
                             for name in columns})


def under_row_labels(findings: Any, frame: Any) -> Any:
    rows = findings["row_id"].tolist()
    if None in rows:
        labels = [None if row is None else frame.index[row] for row in rows]
        findings.index = pandas.Index(labels, dtype=object, tupleize_cols=False)
    else:
        findings.index = frame.index.take(rows)
    findings["row_id"] = findings.index.to_flat_index()
    return findings


def _dtype_to_hold(dtype: Any, values: list[Any]) -> Any:
    present = [value for value in values if value is not None]
    if isinstance(dtype, pandas.CategoricalDtype):
        added = [value for value in dict.fromkeys(present) if value not in dtype.categories]
        categories = [*dtype.categories, *added] if added else dtype.categories
        return pandas.CategoricalDtype(categories, dtype.ordered)
    is_numpy = isinstance(dtype, numpy.dtype)
    if dtype.kind in "iu":
        limits = numpy.iinfo(dtype if is_numpy else dtype.numpy_dtype)
        if any(value != int(value) for value in present):
            return "float64" if is_numpy else "Float64"
        if not all(limits.min <= value <= limits.max for value in present):
            return "Int64"
    if is_numpy and dtype.kind in "iub" and len(present) < len(values):
        return pandas.array(numpy.zeros(0, dtype)).dtype  # its nullable twin
    return dtype


def with_changes(frame: Any, changes: Mapping[int, Mapping[int, Any]]) -> Any:
    result = frame.copy()
    for position, new_values in changes.items():
        column = frame.iloc[:, position]
        dtype = _dtype_to_hold(column.dtype, list(new_values.values()))
        added = pandas.Series(list(new_values.values()), dtype=dtype)
        both = pandas.concat([column.astype(dtype), added], ignore_index=True).astype(dtype)
        sources = numpy.arange(len(column))
        sources[list(new_values)] = range(len(column), len(both))
        result.isetitem(position, both.take(sources).set_axis(frame.index))
    return result

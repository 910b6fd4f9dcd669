"""What frames.py needs of a polars frame."""

from collections.abc import Hashable, Mapping
from typing import Any

import polars


def _values(column: Any) -> list[Any]:
    if column.dtype == polars.Float32:  # whose 3.6 prints as such, but widens to 3.5999999046
        column = column.cast(polars.String).cast(polars.Float64)
    return list(column.to_list())


def columns_of(frame: Any) -> list[tuple[Hashable, list[Any]]]:
    return [(column.name, _values(column)) for column in frame.iter_columns()]


def categorical_positions(frame: Any) -> list[int]:
    return [i for i, dtype in enumerate(frame.dtypes) if dtype in (polars.Categorical, polars.Enum)]


def index_levels_of(frame: Any, wanted: list[Any]) -> list[tuple[Hashable, list[Any]]]:
    return []


def _new_series(name: str, values: list[Any], dtype: Any) -> Any:
    """A column has one type, so values of several types become text."""
    if dtype is not None:
        return polars.Series(name, values, dtype)
    types = {type(value) for value in values if value is not None}
    if types and (types <= {int, float} or len(types) == 1):
        return polars.Series(name, values, strict=False)
    return polars.Series(name, [None if value is None else str(value) for value in values], str)


def new_frame(columns: Mapping[str, list[Any]], types: Mapping[str, type]) -> Any:
    return polars.DataFrame([_new_series(name, columns[name], types.get(name)) for name in columns])


def under_row_labels(findings: Any, frame: Any) -> Any:
    return findings.cast({"row_id": polars.Int64})


def _dtype_to_hold(dtype: Any, values: list[Any]) -> Any:
    present = [value for value in values if value is not None]
    if not dtype.is_integer():
        return dtype
    if any(value != int(value) for value in present):
        return polars.Float64
    is_in_range = polars.Series(present, dtype=dtype, strict=False).null_count() == 0
    return dtype if is_in_range else polars.Int64


def with_changes(frame: Any, changes: Mapping[int, Mapping[int, Any]]) -> Any:
    result = frame.clone()
    for position, new_values in changes.items():
        column = frame.to_series(position)
        dtype = _dtype_to_hold(column.dtype, list(new_values.values()))
        added = polars.Series(column.name, list(new_values.values()), strict=False).cast(dtype)
        both = polars.concat([column.cast(dtype), added])
        sources = polars.int_range(len(column), eager=True)
        sources.scatter(list(new_values), list(range(len(column), len(both))))
        result.replace_column(position, both.gather(sources))
    return result

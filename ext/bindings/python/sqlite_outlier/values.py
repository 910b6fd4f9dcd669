"""A frame's values as SQLite's cells, and back."""

import math
from collections.abc import Mapping, Sequence
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

from .connection import Cell


def _as_cell(value: Any) -> Cell:
    if value is None or isinstance(value, (str, bytes)) or type(value) is float:
        return value
    if isinstance(value, bool):
        return str(value)  # a label, where 0 and 1 would be a measurement
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, Integral):
        return int(value) if -(2**63) <= int(value) < 2**63 else str(value)
    if isinstance(value, Decimal):
        is_whole = value.is_finite() and value == value.to_integral_value()
        return _as_cell(int(value)) if is_whole else float(value)
    if isinstance(value, Real):
        # The 3.6 of a NumPy float32 prints as such, but widens to 3.5999999046.
        return float(str(value)) if hasattr(value, "dtype") else float(value)
    return str(value)  # which for a date or a time is ISO 8601


def as_cells(values: Sequence[Any]) -> list[Cell]:
    """A column of values, in which None is missing.

    pandas keeps whole numbers as floats if one is missing, but they are still counts or ids.
    """
    cells = [_as_cell(value) for value in values]
    floats = (cell for cell in cells if isinstance(cell, float) and not math.isnan(cell))
    if not all(cell.is_integer() and abs(cell) <= 2**53 for cell in floats):
        return cells
    return [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in cells]


def _as_time(text: str, model: date) -> date:
    time = datetime.fromisoformat(text.replace("Z", "+00:00"))
    if not isinstance(model, datetime):
        return time.date()
    if model.tzinfo is None:
        return time.replace(tzinfo=None)
    return time.replace(tzinfo=time.tzinfo or timezone.utc).astimezone(model.tzinfo)


def _as_value(cell: Cell, model: Any, decimal_places: int) -> Any:
    """A cell as a value of the same type as `model`, if that type can hold it."""
    if isinstance(cell, str) and isinstance(model, date):
        return _as_time(cell, model)
    if not isinstance(cell, (int, float)):
        return cell
    if isinstance(model, timedelta):
        return timedelta(seconds=cell)
    if isinstance(model, Decimal):
        return Decimal(f"{cell:.{decimal_places}f}" if decimal_places else str(cell))
    return float(cell) if isinstance(model, Real) and not isinstance(model, Integral) else cell


def _count_places(value: Any) -> int:
    is_decimal = isinstance(value, Decimal) and value.is_finite()
    return max(-int(value.as_tuple().exponent), 0) if is_decimal else 0


def as_values(new_cells: Mapping[int, Cell], values: Sequence[Any]) -> dict[int, Any]:
    """New cells for some rows of a column, as values like its others.

    A label that the column has already becomes the very same object, whatever its type.
    """
    present = [value for value in values if value is not None]
    labels: dict[Cell, Any] = {}
    if any(isinstance(cell, str) for cell in new_cells.values()):
        labels = {str(value): value for value in present}
    places = max(map(_count_places, present), default=0)
    new_values = {}
    for row, cell in new_cells.items():
        model = values[row] if values[row] is not None or not present else present[0]
        new_values[row] = labels[cell] if cell in labels else _as_value(cell, model, places)
    return new_values

"""A profile outside SQLite: a list of rows, each a dict, which a file holds as JSON."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from .connection import Cell, FilePath

PROFILE_FIELDS = ("col", "property", "value", "becomes", "reason")

Profile = Sequence[Mapping[str, Cell]]


def read_profile(path: FilePath) -> Profile:
    try:
        rows = json.loads(Path(path).read_bytes())
    except ValueError as error:
        raise ValueError(f"the profile {path} is not JSON: {error}") from None
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise ValueError(f"the profile {path} must be a list of objects")
    for number, row in enumerate(rows, 1):
        for name, value in row.items():
            if name not in PROFILE_FIELDS or isinstance(value, (list, dict)):
                raise ValueError(
                    f"row {number} of the profile {path} has a bad {name!r}; a row may have one "
                    f"text or number for each of {', '.join(PROFILE_FIELDS)}"
                )
    return rows


def profile_as_json(profile: Profile) -> str:
    """A line for each row, so that it is easy to edit."""
    rows = ({name: value for name, value in row.items() if value is not None} for row in profile)
    return "[\n" + ",\n".join("  " + json.dumps(row, ensure_ascii=False) for row in rows) + "\n]\n"

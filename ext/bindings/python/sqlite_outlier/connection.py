"""Connections that have the extension."""

import os
import sqlite3
from pathlib import Path
from typing import Any, Union

FilePath = Union[str, "os.PathLike[str]"]
Cell = Union[int, float, str, bytes, None]


def loadable_path() -> str:
    """The library's file, for anything that loads SQLite extensions."""
    return str(next(Path(__file__).resolve().parent.glob("outlier.*")))


def load(conn: Any) -> None:
    """Adds the functions to a connection of sqlite3 or APSW.

    Extension loading is left on or off as it was.
    """
    if hasattr(conn, "enable_load_extension"):
        enable, load_extension = conn.enable_load_extension, conn.load_extension
    elif hasattr(conn, "enableloadextension"):  # older versions of APSW
        enable, load_extension = conn.enableloadextension, conn.loadextension
    else:
        raise sqlite3.NotSupportedError(
            "sqlite_outlier: this Python's sqlite3 module was built without extension loading; "
            "use one that has it, such as Debian's, Homebrew's or conda-forge's"
        )
    try:
        load_extension(loadable_path())
        return
    except Exception:  # each driver has its own for "loading is off"; any other will come again
        enable(True)
    try:
        load_extension(loadable_path())
    finally:
        enable(False)


def connect(path: FilePath = ":memory:", **options: Any) -> sqlite3.Connection:
    """As sqlite3.connect(), with the extension loaded."""
    conn: sqlite3.Connection = sqlite3.connect(path, **options)
    try:
        load(conn)
    except BaseException:
        conn.close()
        raise
    return conn


def quoted(name: str) -> str:
    """A name, for SQL or for the extension's lists of columns."""
    return '"' + name.replace('"', '""') + '"'

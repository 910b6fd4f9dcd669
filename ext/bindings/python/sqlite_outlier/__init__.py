"""Find, repair and plot outliers from SQL: call load() on a sqlite3 connection."""

import sqlite3
from pathlib import Path

__all__ = ["load", "loadable_path"]


def loadable_path() -> str:
    """The library's file, for anything that loads SQLite extensions."""
    return str(next(Path(__file__).resolve().parent.glob("outlier.*")))


def load(conn: sqlite3.Connection) -> None:
    """Adds the functions to a connection, and leaves extension loading on or off as it was."""
    if not hasattr(conn, "enable_load_extension"):
        raise sqlite3.NotSupportedError(
            "sqlite_outlier: this Python's sqlite3 module was built without extension loading; "
            "use one that has it, such as Debian's, Homebrew's or conda-forge's"
        )
    try:
        conn.load_extension(loadable_path())
    except sqlite3.OperationalError:  # loading is off; any other failure will come again
        conn.enable_load_extension(True)
        try:
            conn.load_extension(loadable_path())
        finally:
            conn.enable_load_extension(False)

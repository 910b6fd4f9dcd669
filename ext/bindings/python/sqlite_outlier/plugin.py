"""Loads the extension into the connections of Datasette and of sqlite-utils."""

import sqlite3
import warnings

from pluggy import HookimplMarker

from .connection import load


def prepare_connection(conn: sqlite3.Connection) -> None:
    try:
        load(conn)
    except sqlite3.NotSupportedError as error:  # the host has other uses, and must still start
        warnings.warn(str(error))


for host in ("datasette", "sqlite_utils"):
    HookimplMarker(host)(prepare_connection)

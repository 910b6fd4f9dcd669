"""Find and repair what is wrong in a table: from SQL, or in a pandas or polars frame."""

from .connection import connect, load, loadable_path

__all__ = ["connect", "load", "loadable_path"]

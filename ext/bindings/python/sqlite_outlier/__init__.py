"""Find and repair what is wrong in a table: from SQL, or in a pandas or polars frame."""

from .connection import connect, load, loadable_path
from .frames import check, clean, fill, profile

__all__ = ["check", "clean", "connect", "fill", "load", "loadable_path", "profile"]

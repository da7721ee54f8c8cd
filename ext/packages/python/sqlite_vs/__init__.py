"""Concept learning inside SQLite: load(db) adds the vs_* SQL functions."""

import sqlite3
from importlib.metadata import version
from pathlib import Path

__all__ = ["load", "loadable_path"]
__version__ = version("sqlite-vs")


def loadable_path() -> str:
    """Return the path of the library, for any host that loads extensions."""
    return str(Path(__file__).with_name("vs.so"))


def load(db: sqlite3.Connection) -> None:
    """Load the extension into a connection.

    Extension loading is left switched off, so SQL cannot load other code.
    """
    can_load = hasattr(db, "load_extension")
    if isinstance(db, sqlite3.Connection) and not can_load:
        raise sqlite3.NotSupportedError(
            "this Python was built without SQLite extension loading; use "
            "another, such as Debian's, Homebrew's or conda-forge's"
        )
    db.enable_load_extension(True)
    try:
        db.load_extension(loadable_path())
    finally:
        db.enable_load_extension(False)

"""Finds the library and loads it. This needs only the standard library."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any


def loadable_path() -> str:
    """Return the path of the library, for any host that loads extensions."""
    suffix = "dylib" if sys.platform == "darwin" else "so"
    return str(Path(__file__).with_name(f"vs.{suffix}"))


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


@contextmanager
def connect() -> Iterator[sqlite3.Connection]:
    """Open an empty database. The extension's refusals are ValueErrors."""
    with closing(sqlite3.connect(":memory:")) as db:
        load(db)
        try:
            yield db
        except sqlite3.OperationalError as error:
            raise ValueError(str(error)) from None


def select(expression: str, *parameters: object) -> Any:
    """Return the value of an SQL expression that reads no table."""
    with connect() as db:
        return db.execute(f"SELECT {expression}", parameters).fetchone()[0]

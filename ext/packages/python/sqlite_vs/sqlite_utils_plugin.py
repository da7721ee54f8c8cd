"""Loads the extension into every connection that sqlite-utils opens."""

import sqlite3

from sqlite_utils import hookimpl

from . import load


@hookimpl  # type: ignore
def prepare_connection(conn: sqlite3.Connection) -> None:
    load(conn)

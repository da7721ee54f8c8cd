"""Copies a DataFrame into SQLite, and reads a query's rows as one."""

import datetime
import decimal
import json
import sqlite3
from collections.abc import Iterable
from typing import Any

import numpy
import pandas

TABLE = "data"
# Each statement inserts about this many values, which is faster than a row at
# a time. SQLite takes up to 32,766.
VALUES_PER_INSERT = 1000


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def unused_name(name: str, taken: Iterable[str]) -> str:
    """Lengthen a name until SQL tells it from those that are taken."""
    folded = {other.strip().lower() for other in taken}
    while name.strip().lower() in folded:
        name += "_"
    return name


def declare(declaration: str, **options: object) -> str:
    """Write the options that are not None, and then the declaration."""
    words = [f"{k}={v}" for k, v in options.items() if v is not None]
    return ", ".join(words + [declaration] if declaration.strip() else words)


def sql_value(value: Any) -> object:
    """Return any cell as a value that SQLite stores."""
    if isinstance(value, (numpy.datetime64, numpy.timedelta64)):
        value = pandas.Series([value])[0]
    elif isinstance(value, numpy.generic):
        value = value.item()
    if value is None or value is pandas.NA or value is pandas.NaT:
        return None
    if isinstance(value, int):
        return int(value) if -(2**63) <= value < 2**63 else str(value)
    if isinstance(value, (float, decimal.Decimal)):
        return float(value)
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "milliseconds").replace(".000", "")
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    if isinstance(value, (dict, list)):
        return json.dumps(value, default=str, ensure_ascii=False)
    return value if isinstance(value, bytes) else str(value)


def sql_values(column: pandas.Series) -> Any:
    """Return a column as an array of such values. SQLite reads NaN as NULL."""
    values = column.to_numpy()
    if isinstance(column.dtype, numpy.dtype):
        if values.dtype.kind == "c":
            raise ValueError(f"Complex data not supported: {column.name}")
        if values.dtype.kind in "if":
            return values
    if pandas.api.types.infer_dtype(values, skipna=False) == "string":
        return values
    # Python holds that 1, 1.0 and True are one value, and so does SQLite.
    try:
        codes, distinct = pandas.factorize(column)
    except TypeError:  # Dicts and lists have no hash.
        codes, distinct = numpy.arange(len(column)), column
    # The code of a missing value is -1.
    return numpy.array([*map(sql_value, distinct), None], object)[codes]


def store(db: sqlite3.Connection, columns: list[tuple[str, Any]]) -> None:
    """Make the table TABLE from pairs of a name and a Series."""
    width = len(columns)
    cells = numpy.empty((len(columns[0][1]), width), object)
    for place, (_, column) in enumerate(columns):
        cells[:, place] = sql_values(column)
    names = ", ".join(quoted(name) for name, _ in columns)
    db.execute(f"CREATE TABLE {TABLE}({names})")
    row = "(" + ",".join("?" * width) + ")"
    batch = max(1, VALUES_PER_INSERT // width)
    for start in range(0, len(cells), batch):
        rows = cells[start:start + batch]
        insert = f"INSERT INTO {TABLE} VALUES " + ",".join([row] * len(rows))
        db.execute(insert, rows.ravel().tolist())


def read(
    db: sqlite3.Connection, query: str, *parameters: object
) -> pandas.DataFrame:
    cursor = db.execute(query, parameters)
    names = [column[0] for column in cursor.description]
    return pandas.DataFrame(cursor.fetchall(), columns=names)

"""vs_segments for a DataFrame."""

import pandas

from . import _frames
from ._library import connect


def segments(
    frame: pandas.DataFrame,
    label: str,
    positive: object = None,
    declaration: str = "",
    **options: object,
) -> pandas.DataFrame:
    """List where a label is unusually common, or a measurement is high.

    `label` is a column, or a comparison such as "price > 300000". `positive`
    is the value that means yes. The options are those of vs_segments, such as
    max_conditions=2 or direction="low". The result has its columns, and has
    no rows if nothing stands out.
    """
    if frame.empty:
        raise ValueError("segments: the frame is empty")
    with connect() as db:
        _frames.store(db, [(str(name), c) for name, c in frame.items()])
        return _frames.read(
            db,
            "SELECT * FROM vs_segments(?, ?, ?, ?)",
            _frames.TABLE,
            str(label),
            _frames.sql_value(positive),
            _frames.declare(declaration, **options),
        )

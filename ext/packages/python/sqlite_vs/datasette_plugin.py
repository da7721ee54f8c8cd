"""Loads the extension into Datasette, and shows its pictures and models."""

from __future__ import annotations

import base64
import re
import sqlite3
from typing import Any

from datasette import hookimpl
from markupsafe import Markup

from ._library import load, select

MODEL_START = b"VSMD"
PICTURE_START = re.compile(
    r"<svg xmlns='http://www\.w3\.org/2000/svg' [^<>]* role='img' [^<>]*>\n"
    r"<title>"
)
# Markup.format escapes what it puts in.
IMAGE = Markup(
    '<img alt="A picture of a model" src="data:image/svg+xml;base64,{}">'
)
MODEL = Markup(
    '<details style="white-space: normal"><summary>Model, {:,} bytes</summary>'
    '<pre style="width: max-content">{}</pre>{}</details>'
)


def image(svg: str) -> Any:
    """Anyone may have written the text, and in an <img> it can do nothing."""
    return IMAGE.format(base64.b64encode(svg.encode()).decode())


@hookimpl  # type: ignore
def prepare_connection(conn: sqlite3.Connection) -> None:
    load(conn)


@hookimpl  # type: ignore
def render_cell(value: object) -> Any:
    if isinstance(value, str) and PICTURE_START.match(value):
        return image(value)
    if isinstance(value, bytes) and value.startswith(MODEL_START):
        try:
            report = select("vs_describe(?)", value)
            picture = select("vs_svg(?)", value)
        except ValueError:  # Datasette shows a damaged model as any blob.
            return None
        return MODEL.format(len(value), report, image(picture))
    return None

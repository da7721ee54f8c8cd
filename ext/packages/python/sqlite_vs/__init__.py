"""Concept learning inside SQLite: load(db) adds the vs_* SQL functions.

RuleClassifier and segments take DataFrames, and need the extra `learn`.
"""

from importlib import import_module
from importlib.metadata import version
from typing import TYPE_CHECKING

from ._library import load, loadable_path

if TYPE_CHECKING:
    from ._classifier import RuleClassifier as RuleClassifier  # noqa: F401
    from ._segments import segments as segments  # noqa: F401

__all__ = ["load", "loadable_path"]
__version__ = version("sqlite-vs")

_MODULES = {"RuleClassifier": "._classifier", "segments": "._segments"}


def __getattr__(name: str) -> object:
    """Import pandas and scikit-learn only for the names that need them."""
    if name not in _MODULES:
        raise AttributeError(f"module 'sqlite_vs' has no attribute {name!r}")
    try:
        return getattr(import_module(_MODULES[name], __name__), name)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"sqlite_vs.{name} needs {error.name}; install it with "
            "`pip install pandas scikit-learn`",
            name=error.name,
        ) from error

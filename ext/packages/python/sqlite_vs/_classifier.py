"""A scikit-learn estimator. The extension does all of the learning."""

from __future__ import annotations

import json
import sqlite3
from typing import Any

import numpy
import pandas
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import validation
from sklearn.utils.multiclass import check_classification_targets

from . import _frames
from ._library import connect, select

# Each sorts after its opposite, so it is the second of two classes.
WORDS_FOR_YES = {"1", "1.0", "true", "t", "yes", "y"}


def as_frame(X: Any) -> pandas.DataFrame:
    if isinstance(X, pandas.DataFrame) and not X.empty:
        return X
    # Lists become objects, lest one word turn all the numbers into text.
    dtype = object if isinstance(X, (list, tuple)) else None
    # scikit-learn 1.6 renamed this option.
    is_new = hasattr(validation, "validate_data")
    finite = "ensure_all_finite" if is_new else "force_all_finite"
    array = validation.check_array(X, dtype=dtype, **{finite: False})
    return pandas.DataFrame(array)


def encode(y: Any) -> tuple[Any, Any]:
    """Return the sorted classes, and each row's place among them."""
    if y is None:
        raise ValueError(
            "fit requires y to be passed, but the target y is None"
        )
    codes, classes = pandas.factorize(
        validation.column_or_1d(y, warn=True), sort=True
    )
    if (codes < 0).any():
        raise ValueError("y contains NaN or None; drop those rows")
    if len(classes) < 2:
        raise ValueError("y has only one class, so nothing sets rows apart")
    if classes.dtype == object:
        classes = pandas.Series(classes).infer_objects().to_numpy()
    # Each class goes in twice, or many would look like a measurement.
    check_classification_targets(classes.repeat(2))
    return classes, codes


def check_labels(db: sqlite3.Connection, model: bytes, classes: int) -> None:
    """Refuse labels that the extension reads otherwise than Python does."""
    missing, distinct = db.execute(
        "SELECT total(label IS NULL), count(DISTINCT label) "
        "FROM vs_classify(?, ?)",
        (model, _frames.TABLE),
    ).fetchone()
    if missing:
        raise ValueError(
            f"{missing:.0f} labels in y read as missing, as blank text does; "
            "drop those rows, or rename the class"
        )
    if distinct < classes:
        raise ValueError(
            "y has classes that differ only by case, spaces or the spelling "
            "of a number; give them one name, or names that differ more"
        )


class RuleClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Learns a few readable rules from text, numbers, dates and blanks.

    Parameters
    ----------
    max_rules, max_conditions, min_rows, positive_weight
        The extension's options for rules. None leaves its default.
    positive
        Which of two classes the rules describe. By default it is 1, True or
        yes if there is such a class, and otherwise the rarer one.
    declaration
        Kinds of columns and further options, such as "zip category".

    Attributes
    ----------
    classes_
        The classes, in the order of the columns of predict_proba.
    positive_
        The class that the rules describe, or None if there are over two.
    rules_
        A DataFrame with the columns of vs_rules.
    model_
        The model as bytes, for every vs_* function.
    """

    def __init__(
        self,
        *,
        max_rules: int | None = None,
        max_conditions: int | None = None,
        min_rows: int | None = None,
        positive_weight: float | str | None = None,
        positive: object = None,
        declaration: str = "",
    ) -> None:
        self.max_rules = max_rules
        self.max_conditions = max_conditions
        self.min_rows = min_rows
        self.positive_weight = positive_weight
        self.positive = positive
        self.declaration = declaration

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> RuleClassifier:
        """Learn the rules. A weight is a row's importance, not a count."""
        columns = self._columns(X, reset=True)
        classes, codes = encode(y)
        validation.check_consistent_length(columns[0][1], codes)
        positive = self._choose_positive(classes, codes)

        names = [name for name, _ in columns]
        label = _frames.unused_name(str(getattr(y, "name", "") or "y"), names)
        labels = pandas.Categorical.from_codes(codes, classes)
        columns.append((label, pandas.Series(labels)))
        options = self.get_params()
        del options["positive"]
        if len(classes) > 2:
            options["classes"] = "on"
        if sample_weight is not None:
            weight = _frames.unused_name("sample_weight", [*names, label])
            weights = numpy.asarray(sample_weight, float)
            if weights.shape != codes.shape:
                raise ValueError("sample_weight needs one number for each row")
            if not weights.any():
                raise ValueError("every sample weight is zero")
            columns.append((weight, pandas.Series(weights)))
            others = f", {self.declaration}" if self.declaration else ""
            options["declaration"] = f"{weight} weight{others}"
        # A version space's vote is no probability, so this is always rules.
        declaration = _frames.declare(family="rules", **options)
        yes = _frames.sql_value(positive)

        with connect() as db:
            _frames.store(db, columns)
            (model,) = db.execute(
                "SELECT vs_fit(?, ?, ?, ?)",
                (_frames.TABLE, label, yes, declaration),
            ).fetchone()
            check_labels(db, model, len(classes))
            rules = _frames.read(db, "SELECT * FROM vs_rules(?)", model)
        self.classes_, self.positive_ = classes, positive
        self.model_: bytes = model
        self.rules_ = rules
        return self

    def predict(self, X: Any) -> Any:
        """Return each row's class by the rules, as to_sql() would."""
        validation.check_is_fitted(self, "model_")
        answers = self._classify(X, "predict")
        if self.positive_ is None:
            places = {
                _frames.sql_value(name): place
                for place, name in enumerate(self.classes_)
            }
        else:
            yes = list(self.classes_).index(self.positive_)
            places = {1: yes, 0: 1 - yes}
        return self.classes_[[places[answer] for answer in answers]]

    def predict_proba(self, X: Any) -> Any:
        """Return each row's probability of each of classes_."""
        validation.check_is_fitted(self, "model_")
        if self.positive_ is not None:
            votes = numpy.array(self._classify(X, "vote"))[:, None]
            is_yes = self.classes_ == self.positive_
            return numpy.where(is_yes, votes, 1 - votes)
        texts = pandas.Series(self._classify(X, "votes"))
        codes, distinct = pandas.factorize(texts)
        return numpy.array([self._read_votes(t) for t in distinct])[codes]

    def to_sql(self, form: str = "rule", dialect: str = "sqlite") -> str:
        """Return the rules as SQL that needs no extension.

        For two classes it is a condition that holds for positive_, and for
        more it is a CASE that gives the class. The arguments are vs_sql's.
        """
        validation.check_is_fitted(self, "model_")
        return str(select("vs_sql(?, ?, ?)", self.model_, form, dialect))

    def describe(self) -> str:
        """Return the model's report, in plain words."""
        validation.check_is_fitted(self, "model_")
        return str(select("vs_describe(?)", self.model_))

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """In a notebook, a fitted model shows as its picture."""
        if not hasattr(self, "model_"):
            return super()._repr_mimebundle_(**options)
        picture = select("vs_svg(?)", self.model_)
        return {"text/plain": repr(self), "image/svg+xml": picture}

    @property
    def _repr_html_(self) -> Any:
        """Notebooks prefer HTML, so scikit-learn's would hide the picture."""
        if hasattr(self, "model_"):
            raise AttributeError("a fitted RuleClassifier shows as SVG")
        return super()._repr_html_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        return tags

    def _more_tags(self) -> dict[str, object]:
        """The same tags, as scikit-learn asks for them before 1.6."""
        return {"allow_nan": True, "X_types": ["2darray", "string"]}

    def _columns(self, X: Any, reset: bool) -> list[tuple[str, Any]]:
        """Check X as scikit-learn does, and name each of its columns."""
        frame = as_frame(X)
        if hasattr(validation, "validate_data"):
            validation.validate_data(
                self, frame, reset=reset, skip_check_array=True
            )
        else:
            self._check_feature_names(frame, reset=reset)
            self._check_n_features(frame, reset=reset)
        numbered = [f"x{place}" for place in range(frame.shape[1])]
        names = getattr(self, "feature_names_in_", numbered)
        return [(name, c) for name, (_, c) in zip(names, frame.items())]

    def _choose_positive(self, classes: Any, codes: Any) -> object:
        if self.positive is not None:
            if len(classes) > 2 or self.positive not in list(classes):
                raise ValueError(
                    f"positive={self.positive!r} must be one of two classes, "
                    f"and y has {classes.tolist()[:10]}; for one class "
                    "against the rest, fit on y == that class"
                )
            return classes[list(classes).index(self.positive)]
        if len(classes) > 2:
            return None
        is_yes = str(classes[1]).strip().lower() in WORDS_FOR_YES
        return classes[1 if is_yes or codes.mean() <= 0.5 else 0]

    def _classify(self, X: Any, column: str) -> list[Any]:
        """Return one column of vs_classify."""
        columns = self._columns(X, reset=False)
        query = "SELECT {} FROM vs_classify(?, ?)"
        arguments = self.model_, _frames.TABLE
        with connect() as db:
            _frames.store(db, columns)
            answers = [a for a, in db.execute(query.format(column), arguments)]
            if None in answers:
                row = answers.index(None)
                why = query.format("reason") + f" LIMIT 1 OFFSET {row}"
                (reason,) = db.execute(why, arguments).fetchone()
                raise ValueError(f"X.iloc[{row}] has no answer. {reason}")
        return answers

    def _read_votes(self, text: str) -> list[float]:
        """Order a JSON object of votes as classes_. Its keys are all text."""
        votes = json.loads(text)
        names = [_frames.sql_value(name) for name in self.classes_]
        if isinstance(names[0], str):
            votes = {name.strip(): vote for name, vote in votes.items()}
            names = [str(name).strip() for name in names]
        else:
            votes = {json.loads(name): vote for name, vote in votes.items()}
        # The model does not know a class whose rows all had no weight.
        return [votes.get(name, 0.0) for name in names]

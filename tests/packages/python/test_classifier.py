"""RuleClassifier, on frames whose labels follow rules that are known."""

import datetime
import decimal
import inspect
import pickle
import sqlite3
import unittest
import warnings
from contextlib import closing
from typing import Any
from xml.etree import ElementTree

import numpy
import pandas
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.utils import estimator_checks

import sqlite_vs
from sqlite_vs import RuleClassifier

# The checks of scikit-learn that do not apply, each with the reason.
EXCEPTIONS = {
    "check_sample_weight_equivalence_on_dense_data": (
        "a weight is a row's importance, and not a number of copies of it"
    ),
}


def accounts(seed: int, rows: int = 600) -> pandas.DataFrame:
    random = numpy.random.default_rng(seed)
    return pandas.DataFrame(
        {
            "plan": random.choice(["basic", "o'team", "large"], rows),
            'the "logins"': random.integers(0, 10, rows),
            "region": random.choice(numpy.array(["east", "west", None]), rows),
            "fee": random.choice([9.5, 19.0, 49.0, numpy.nan], rows),
        }
    )


def leaves(frame: pandas.DataFrame) -> pandas.Series:
    idle = (frame["plan"] == "o'team") & (frame['the "logins"'] < 4)
    return idle | frame["fee"].isna()


def by_sql(expression: str, frame: pandas.DataFrame) -> list[Any]:
    """Evaluate an expression on each row, without the extension."""
    with closing(sqlite3.connect(":memory:")) as db:
        frame.to_sql("t", db, index=False)
        return [value for value, in db.execute(f"SELECT {expression} FROM t")]


X, NEW = accounts(1), accounts(2)


class TwoClasses(unittest.TestCase):
    def test_finds_the_rules_among_text_and_missing_values(self) -> None:
        model = RuleClassifier().fit(X, leaves(X))
        self.assertEqual(list(model.predict(NEW)), list(leaves(NEW)))
        self.assertEqual(sorted(model.rules_["conditions"]), [1, 2])
        chosen = by_sql(f"({model.to_sql()}) IS TRUE", NEW)
        self.assertEqual(chosen, list(leaves(NEW)))

    def test_gives_classes_back_as_they_came(self) -> None:
        pairs = ("stay", "go"), (7, -1), (False, True), (0.0, 1.0), ("0", "1")
        for no, yes in pairs:
            y = leaves(X).map({True: yes, False: no})
            for labels in y, y.astype("category"), y.convert_dtypes(), list(y):
                model = RuleClassifier().fit(X, labels)
                self.assertEqual(model.positive_, yes)
                self.assertEqual(list(model.predict(X)), list(y))
                likeliest = model.classes_[model.predict_proba(X).argmax(1)]
                self.assertEqual(list(likeliest), list(y))

    def test_rules_are_for_yes_or_for_the_class_asked_for(self) -> None:
        self.assertTrue(RuleClassifier().fit(X, ~leaves(X)).positive_)
        model = RuleClassifier(positive=False).fit(X, leaves(X))
        chosen = by_sql(f"({model.to_sql()}) IS TRUE", NEW)
        self.assertEqual(chosen, list(~leaves(NEW)))

    def test_reads_every_dtype(self) -> None:
        steps = pandas.Series(numpy.arange(200) % 10)
        days = pandas.Timestamp("2024-03-01") + pandas.to_timedelta(steps, "D")
        columns = [
            days,
            days.dt.tz_localize("UTC"),
            days.dt.date,
            days - datetime.datetime(2024, 1, 1),
            steps.astype("Int64"),
            steps.astype("uint8"),
            steps.astype("float32"),
            steps.astype("category"),
            steps.astype("string"),
            steps.map(decimal.Decimal),
            (steps > 6).astype("boolean"),
        ]
        for column in columns:
            with self.subTest(column.dtype):
                frame = column.where(steps > 0).to_frame("x")
                model = RuleClassifier().fit(frame, steps > 6)
                self.assertEqual(model.score(frame, steps > 6), 1)
                self.assertEqual(list(model.rules_["conditions"]), [1])

    def test_a_column_may_have_the_name_of_the_label(self) -> None:
        y = leaves(X).rename("PLAN")
        self.assertEqual(RuleClassifier().fit(X, y).score(X, y), 1)

    def test_weights_settle_which_rows_matter(self) -> None:
        first = numpy.arange(len(X)) < 300
        y = numpy.where(first, X["plan"] == "basic", X["plan"] == "large")
        model = RuleClassifier().fit(X, y, numpy.where(first, 1, 0.01))
        self.assertEqual(model.score(NEW, NEW["plan"] == "basic"), 1)

    def test_works_in_model_selection(self) -> None:
        scores = cross_val_score(RuleClassifier(), X, leaves(X), cv=3)
        self.assertEqual(list(scores), [1, 1, 1])
        areas = cross_val_score(
            RuleClassifier(), X, leaves(X), scoring="roc_auc", cv=3
        )
        self.assertEqual(list(areas), [1, 1, 1])
        search = GridSearchCV(RuleClassifier(), {"max_rules": [1, 2]}, cv=3)
        search.fit(X, leaves(X))
        self.assertEqual(search.best_params_, {"max_rules": 2})

    def test_survives_pickling_and_serves_in_sql(self) -> None:
        model = pickle.loads(pickle.dumps(RuleClassifier().fit(X, leaves(X))))
        self.assertEqual(model.score(NEW, leaves(NEW)), 1)
        with closing(sqlite3.connect(":memory:")) as db:
            sqlite_vs.load(db)
            report = db.execute("SELECT vs_describe(?)", [model.model_])
            self.assertEqual(report.fetchone(), (model.describe(),))

    def test_shows_as_a_picture_once_fitted(self) -> None:
        model = RuleClassifier().fit(X, leaves(X))
        svg = model._repr_mimebundle_()["image/svg+xml"]
        words = "".join(ElementTree.XML(svg).itertext())
        self.assertIn("fee is missing", words)
        self.assertFalse(hasattr(model, "_repr_html_"))
        self.assertIn("text/html", clone(model)._repr_mimebundle_())

    def test_refusals_name_their_cause(self) -> None:
        y = leaves(X)
        cases: list[tuple[str, Any, dict[str, Any]]] = [
            ("NaN or None", y.astype(object).where(X.index > 0), {}),
            ("one class", y & False, {}),
            ("only by case", numpy.where(y, "a", "A"), {}),
            ("only by case", numpy.array(["1", "1.0", "2"])[X.index % 3], {}),
            ("read as missing", numpy.where(y, "a", " "), {}),
            ("Unknown label type", X.index / 7, {}),
            ("one of two classes", y, {"positive": "gone"}),
            ("vs_fit: .*nowhere", y, {"declaration": "nowhere ignore"}),
        ]
        for message, labels, options in cases:
            with self.subTest(message):
                with self.assertRaisesRegex(ValueError, message):
                    RuleClassifier(**options).fit(X, labels)
        with self.assertRaisesRegex(ValueError, "read as missing"):
            RuleClassifier().fit(X, numpy.where(y, "a", "?"), X.index % 3)
        with self.assertRaises(NotFittedError):
            RuleClassifier().to_sql()

    def test_a_value_that_cannot_be_read_is_named(self) -> None:
        model = RuleClassifier().fit(X, leaves(X))
        odd = NEW.assign(plan="o'team", fee=9.5, **{'the "logins"': "few"})
        with self.assertRaisesRegex(ValueError, "few"):
            model.predict(odd)


class SeveralClasses(unittest.TestCase):
    def test_predicts_votes_and_exports_each_class(self) -> None:
        for names in ["b", "NA", "c"], [30, 4, -1], ["30", "4", "-1"]:
            classes = numpy.array(names)
            y, expected = (
                classes[numpy.where(leaves(f), 0, 1 + (f["plan"] == "large"))]
                for f in (X, NEW)
            )
            model = RuleClassifier().fit(X, y)
            self.assertIsNone(model.positive_)
            self.assertEqual(list(model.predict(NEW)), list(expected))
            self.assertEqual(by_sql(model.to_sql(), NEW), list(expected))
            votes = model.predict_proba(NEW)
            numpy.testing.assert_allclose(votes.sum(1), 1)
            likeliest = model.classes_[votes.argmax(1)]
            self.assertEqual(list(likeliest), list(expected))

    def test_dates_can_be_classes(self) -> None:
        days = X["plan"].map({"basic": 0, "o'team": 1, "large": 40})
        y = pandas.Timestamp("2024-03-01") + pandas.to_timedelta(days, "D")
        model = RuleClassifier().fit(X, y)
        self.assertTrue((model.predict(X) == y).all())
        likeliest = model.classes_[model.predict_proba(X).argmax(1)]
        self.assertTrue((likeliest == y).all())

    def test_shows_every_class_in_its_picture(self) -> None:
        tiers = {"basic": "tin", "o'team": "silver", "large": "gold"}
        model = RuleClassifier().fit(X, X["plan"].map(tiers))
        svg = model._repr_mimebundle_()["image/svg+xml"]
        words = "".join(ElementTree.XML(svg).itertext())
        for name in model.classes_:
            self.assertIn(name, words)
            self.assertIn(name, model.describe())


class Conventions(unittest.TestCase):
    def test_passes_the_checks_of_scikit_learn(self) -> None:
        check_estimator = estimator_checks.check_estimator
        if "generate_only" in inspect.signature(check_estimator).parameters:
            checks = check_estimator(RuleClassifier(), generate_only=True)
        else:
            generate = estimator_checks.estimator_checks_generator
            checks = generate(RuleClassifier())
        for estimator, check in checks:
            name = getattr(check, "func", check).__name__
            if name not in EXCEPTIONS:
                with self.subTest(name), warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    check(estimator)

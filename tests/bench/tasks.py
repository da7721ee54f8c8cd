"""Measures vs_fit on a folder of tasks, beside a scikit-learn tree.

    python3 tests/bench/tasks.py DIR [TASK ...]

DIR/tasks.tsv has the columns task, train, test, label and positive; train and
test name CSV files in DIR. A task without a test file is cross-validated over
the five folds of `rowid % 5`. The MONK problems have their columns declared as
categories, as their authors meant them. DIR/baselines.tsv, if there is one,
holds other learners' figures: set, peer, accuracy, f1 and conditions.

Fails if exported SQL and the functions disagree on any row, of the text or of
a typed copy.
"""

import csv
import os
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, geometric_mean
from typing import Any

import pandas
from sklearn.tree import DecisionTreeClassifier

ROOT = Path(__file__).resolve().parents[2]
LIBRARY = ROOT / os.environ.get("VS_BUILD", "build") / "vs"
FOLDS = 5
TIMED_RUNS = 3


@dataclass
class Task:
    task: str
    train: str
    test: str
    label: str
    positive: str


@dataclass
class Score:
    accuracy: float
    f1: float
    conditions: float
    rows: float = 0
    decided: float = 0
    decided_rightly: float = 0


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def read_tsv(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def import_csv(db: sqlite3.Connection, path: Path, table: str) -> list[str]:
    """Makes `table`, all text as .import leaves it, and `typed_table`."""
    with path.open(newline="", encoding="utf-8") as file:
        header, *rows = (row for row in csv.reader(file) if row)
    copies = (table, "TEXT", "?"), (
        f"typed_{table}",
        "NUMERIC",
        "nullif(?, '')",
    )
    for name, affinity, value in copies:
        columns = ", ".join(f"{quoted(c)} {affinity}" for c in header)
        values = ", ".join([value] * len(header))
        db.execute(f"CREATE TABLE {name}({columns})")
        db.executemany(f"INSERT INTO {name} VALUES ({values})", rows)
    return header


class Trial:
    """One task, loaded into a database of its own."""

    def __init__(self, folder: Path, task: Task) -> None:
        self.task = task
        self.db = sqlite3.connect(":memory:")
        self.db.enable_load_extension(True)
        self.db.load_extension(str(LIBRARY))
        header = import_csv(self.db, folder / task.train, "train")
        if task.test:
            import_csv(self.db, folder / task.test, "test")
        categories = [
            f"{quoted(name)} category" for name in header if name != task.label
        ]
        self.declaration = (
            ", ".join(categories) if task.task.startswith("monk") else ""
        )

    def one(self, sql: str, *parameters: Any) -> Any:
        return self.db.execute(sql, parameters).fetchone()[0]

    def fit(self, source: str) -> bytes:
        task = self.task
        return bytes(
            self.one(
                "SELECT vs_fit(?, ?, ?, ?)",
                source,
                task.label,
                task.positive,
                self.declaration,
            )
        )

    def splits(self) -> Iterator[tuple[str, str]]:
        if self.task.test:
            yield "train", "test"
            return
        for fold in range(FOLDS):
            rows = f"SELECT * FROM train WHERE rowid % {FOLDS}"
            yield f"{rows} <> {fold}", f"{rows} = {fold}"

    def score_split(self, train: str, test: str) -> Score:
        model = self.fit(train)
        accuracy, f1, rows, decided, rightly = self.db.execute(
            """SELECT accuracy, ifnull(f1, 0),
                      true_positives + false_positives
                          + false_negatives + true_negatives,
                      decided, ifnull(decided_accuracy, 0)
               FROM vs_evaluate(?, ?)""",
            (model, test),
        ).fetchone()
        conditions = self.one(
            "SELECT total(conditions) FROM vs_rules(?)", model
        )
        return Score(
            accuracy,
            f1,
            conditions,
            rows,
            rows * decided,
            rows * decided * rightly,
        )

    def score(self) -> Score:
        folds = [
            vars(self.score_split(*split)).values() for split in self.splits()
        ]
        return Score(*map(fmean, zip(*folds)))

    def disagreements(self) -> int:
        """The rows on which exported SQL differs from the functions."""
        count = 0
        for prefix in "", "typed_":
            model = self.fit(prefix + "train")
            table = prefix + ("test" if self.task.test else "train")
            rule, covers = (
                self.one("SELECT vs_sql(?, ?)", model, f)
                for f in ("rule", "covers")
            )
            exported = self.db.execute(
                f"SELECT ({rule}) IS TRUE, {covers}"
                f" FROM {table} ORDER BY rowid"
            ).fetchall()
            called = self.db.execute(
                "SELECT predict, covers FROM vs_classify(?, ?) ORDER BY id",
                (model, table),
            )
            count += sum(a != b for a, b in zip(exported, called, strict=True))
        return count

    def fit_tree(self) -> None:
        """The usual way: a data frame, indicator columns and a tree."""
        frame = pandas.read_sql("SELECT * FROM typed_train", self.db)
        labels = frame.pop(self.task.label).astype(str) == self.task.positive
        DecisionTreeClassifier(random_state=0).fit(
            pandas.get_dummies(frame).fillna(-1e9), labels
        )

    def times(self) -> list[float]:
        """The least CPU seconds of vs_fit and the tree, which take turns."""
        ways: list[Callable[[], object]] = [
            lambda: self.fit("typed_train"),
            self.fit_tree,
        ]
        runs = [[cpu_seconds(way) for way in ways] for _ in range(TIMED_RUNS)]
        return [min(times) for times in zip(*runs)]


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def quality(name: str, scores: list[Score]) -> str:
    return (
        f"{name:<16} {100 * fmean(s.accuracy for s in scores):8.2f}"
        f" {100 * fmean(s.f1 for s in scores):6.2f}"
        f" {geometric_mean(max(s.conditions, 1) for s in scores):10.1f}"
    )


def verdicts(scores: list[Score]) -> str:
    right = [s.decided_rightly / s.decided for s in scores if s.decided]
    return f" {100 * fmean(s.decided / s.rows for s in scores):8.1f}" + (
        f" {100 * fmean(right):6.1f}" if right else f" {'-':>6}"
    )


def print_baselines(path: Path, names: set[str]) -> None:
    peers: dict[str, list[Score]] = {}
    for row in read_tsv(path):
        if row["set"] in names:
            figures = (
                float(row[key]) for key in ("accuracy", "f1", "conditions")
            )
            peers.setdefault(row["peer"], []).append(Score(*figures))
    for peer, scores in peers.items():
        print(quality(peer, scores))


def main(folder: Path, wanted: list[str]) -> int:
    tasks = [Task(**row) for row in read_tsv(folder / "tasks.tsv")]
    tasks = [task for task in tasks if not wanted or task.task in wanted]
    print(
        "task             accuracy     f1 conditions  decided  right"
        "  vs_fit ms  tree ms  ratio"
    )
    scores, disagreements = [], 0
    for task in tasks:
        trial = Trial(folder, task)
        scores.append(trial.score())
        disagreements += trial.disagreements()
        ours, tree = trial.times()
        print(
            quality(task.task, scores[-1:]) + verdicts(scores[-1:]),
            f"{1000 * ours:10.1f} {1000 * tree:8.1f} {tree / ours:5.1f}x",
            flush=True,
        )
    print(quality("mean", scores) + verdicts(scores))
    if (folder / "baselines.tsv").exists():
        print_baselines(
            folder / "baselines.tsv", {task.task for task in tasks}
        )
    print(f"Rows on which exported SQL disagrees: {disagreements}")
    return 1 if disagreements else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))

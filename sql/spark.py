"""Learn from data beyond one machine, and classify it there.

    spark-submit sql/spark.py /path/to/vs.so orders.parquet returned [rules]

For an exact model, each partition learns with the extension, which every
worker needs at the same path, and vs_merge reduces the models. Rules are
learnt on the driver, from a sample that the cluster draws. Either way, the
exported SQL then runs on all the rows in Spark.
"""
import sqlite3
import sys
from contextlib import closing
from typing import Any, Iterable, Sequence

from pyspark.sql import DataFrame, SparkSession, functions

SAMPLE_ROWS = 400_000


def quote(name: str) -> str:
    """A column's name, as both SQLite and Spark read it."""
    return "`" + name.replace("`", "``") + "`"


def ask(library: str, query: str, parameters: Sequence[Any],
        rows: Iterable[Sequence[Any]] = (), columns: str = "c") -> Any:
    """The value of a query, which may read `rows` as the table part."""
    # With no name, the database spills to disk when a partition is big.
    with closing(sqlite3.connect("")) as db:
        db.enable_load_extension(True)
        db.load_extension(library)
        db.execute(f"CREATE TABLE part({columns})")
        marks = "?" + ", ?" * columns.count(",")
        db.executemany(f"INSERT INTO part VALUES ({marks})", rows)
        return db.execute(query, parameters).fetchone()[0]


def learn(library: str, frame: DataFrame, declaration: str) -> bytes:
    """The model of a frame that has the label, then the declared columns."""
    columns = ", ".join(f"c{i}" for i in range(len(frame.columns)))
    query = f"SELECT vs_learn(?, {columns}) FROM part"
    model: bytes = frame.rdd.mapPartitions(
        lambda rows: [ask(library, query, [declaration], rows, columns)]
    ).treeReduce(lambda a, b: ask(library, "SELECT vs_merge(?, ?)", [a, b]))
    return model


def fit_rules(library: str, frame: DataFrame, label: str,
              size: int = SAMPLE_ROWS) -> bytes:
    """Rules for a yes-or-no label, from a sample of about `size` rows."""
    frame = frame.where(f"{quote(label)} IS NOT NULL")
    counts = {row[0]: row[1]
              for row in frame.groupBy(quote(label)).count().collect()}
    # A rare class is kept whole, and the other takes the room that is left.
    quota = max(size // 2, size - min(counts.values()))
    shares = {value: min(quota / count, 1.0)
              for value, count in counts.items()}
    sample = frame.sampleBy(quote(label), shares, seed=0)
    place = frame.columns.index(label)
    rows = ((*row, 1 / shares[row[place]]) for row in sample.toLocalIterator())
    names = [*frame.columns, "vs_stands_for"]
    columns = ", ".join(f"c{i}" for i in range(len(names)))
    named = ", ".join(f"c{i} AS {quote(name)}" for i, name in enumerate(names))
    # As a count, the weight would claim evidence that the sample lacks.
    model: bytes = ask(
        library, "SELECT vs_fit(?, ?, NULL, 'vs_stands_for weight')",
        [f"SELECT {named} FROM part", label], rows, columns)
    return model


def check(library: str, frame: DataFrame, label: str,
          model: bytes) -> DataFrame:
    """The number of rows with each label and each prediction."""
    rule = ask(library, "SELECT vs_sql(?, 'rule', 'spark')", [model])
    predicted = functions.expr(f"CASE WHEN {rule} THEN 1 ELSE 0 END")
    return frame.groupBy(quote(label), predicted.alias("predicted")).count()


def classify(library: str, frame: DataFrame, model: bytes) -> DataFrame:
    """The frame with a column `covers`: 1, 0, or NULL if undecided."""
    covers = ask(library, "SELECT vs_sql(?, 'covers', 'spark')", [model])
    return frame.withColumn("covers", functions.expr(covers))


def main(library: str, path: str, label: str, family: str = "exact") -> None:
    frame = SparkSession.builder.getOrCreate().read.parquet(path)
    # SQLite has no NaN: it learns one as NULL, so Spark has to see it so too.
    frame = frame.replace(float("nan"), None)
    if family == "rules":
        model = fit_rules(library, frame, label)
        counts = check(library, frame, label, model)
    else:
        names = [quote(name) for name in frame.columns if name != label]
        model = learn(library, frame.select(quote(label), *names),
                      ", ".join(names))
        counts = classify(library, frame, model).groupBy("covers").count()
    print(ask(library, "SELECT vs_sql(?, 'rule', 'spark')", [model]))
    counts.show()


if __name__ == "__main__":
    main(*sys.argv[1:])

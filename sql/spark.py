"""Learn an exact model from data beyond one machine, and classify it there.

    spark-submit sql/spark.py /path/to/vs.so orders.parquet returned

Each partition learns with the extension, which every worker needs at the same
path. vs_merge reduces the models, and the exported SQL classifies in Spark.
"""
import sqlite3
import sys
from contextlib import closing
from typing import Any, Iterable, Sequence

from pyspark.sql import DataFrame, SparkSession, functions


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


def classify(library: str, frame: DataFrame, model: bytes) -> DataFrame:
    """The frame with a column `covers`: 1, 0, or NULL if undecided."""
    covers = ask(library, "SELECT vs_sql(?, 'covers', 'spark')", [model])
    return frame.withColumn("covers", functions.expr(covers))


def main(library: str, path: str, label: str) -> None:
    frame = SparkSession.builder.getOrCreate().read.parquet(path)
    # SQLite has no NaN: it learns one as NULL, so Spark has to see it so too.
    frame = frame.replace(float("nan"), None)
    names = [name for name in frame.columns if name != label]
    quoted = ["`" + name.replace("`", "``") + "`" for name in [label, *names]]
    model = learn(library, frame.select(quoted), ", ".join(quoted[1:]))
    print(ask(library, "SELECT vs_sql(?, 'rule', 'spark')", [model]))
    classify(library, frame, model).groupBy("covers").count().show()


if __name__ == "__main__":
    main(*sys.argv[1:])

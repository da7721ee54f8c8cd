"""Each engine loads a table, and evaluates expressions on all its rows."""
import csv
import subprocess
import tempfile
from pathlib import Path


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def select(expressions):
    results = ", ".join(f"{expression} AS r{i}"
                        for i, expression in enumerate(expressions))
    return f"SELECT {results} FROM t ORDER BY row_number_"


class Shell:
    """An engine with a command line, which reads and prints CSV."""

    def __init__(self):
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name)

    def run(self, script):
        done = subprocess.run(self.command(), input=script, encoding="utf-8",
                              capture_output=True, check=False)
        if done.returncode:
            raise RuntimeError(f"{self.dialect}: {done.stderr[:2000]}")
        return done.stdout

    def cell(self, value):
        if isinstance(value, bytes):
            value = self.blob(value)
        return "" if value is None else quoted(str(value))

    def load(self, table, target="t"):
        file = self.path / "t.csv"
        file.write_text("".join(",".join(map(self.cell, [i, *row])) + "\n"
                                for i, row in enumerate(table.copies)),
                        encoding="utf-8")
        types = {"integer": "bigint", "real": "float8", "blob": "bytea"}
        columns = ", ".join(f"{quoted(name)} {types.get(kind, kind)}"
                            for name, kind in zip(table.columns, table.types))
        self.run(f"DROP TABLE IF EXISTS {target}; "
                 f"CREATE TABLE {target}(row_number_ int, {columns});\n"
                 f"{self.copy.format(target, file)}\n")

    def evaluate(self, expressions):
        lines = self.run(select(expressions) + ";\n").splitlines()
        return [[int(cell) if cell else None for cell in row]
                for row in csv.reader(lines)]

    def close(self):
        self.folder.cleanup()


class PostgreSQL(Shell):
    dialect = "postgresql"
    copy = "\\copy {} FROM '{}' WITH (FORMAT csv)"

    def command(self):
        # Neither setting may change what an expression gives.
        return ["psql", "-Xqt", "--csv", "-v", "ON_ERROR_STOP=1", "-c",
                "SET DateStyle = 'SQL, DMY'; SET TimeZone = 'Asia/Tokyo'",
                "-f", "-"]

    def blob(self, value):
        return "\\x" + value.hex()


class DuckDB(Shell):
    dialect = "duckdb"
    copy = ("COPY {} FROM '{}' (AUTO_DETECT false, HEADER false, "
            "ESCAPE '\"', ALLOW_QUOTED_NULLS false);")

    def command(self):
        return ["duckdb", "-init", "/dev/null", "-bail", "-csv", "-noheader",
                "-nullvalue", "", "-cmd",
                "SET threads = 1; SET autoinstall_known_extensions = false",
                self.path / "engine.duckdb"]

    def blob(self, value):
        return "".join(f"\\x{byte:02x}" for byte in value)


class Spark:
    dialect = "spark"

    def __init__(self):
        from pyspark.sql import SparkSession
        self.folder = tempfile.TemporaryDirectory()
        self.session = SparkSession.builder.master("local[1]").config(map={
            "spark.driver.host": "127.0.0.1",
            "spark.driver.memory": "2g",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.log.level": "ERROR",
            "spark.sql.ansi.enabled": "true",
            "spark.sql.shuffle.partitions": "1",
            "spark.sql.warehouse.dir": self.folder.name,
            # Compiling each expression takes longer than these tables do.
            "spark.sql.codegen.wholeStage": "false",
            "spark.sql.codegen.factoryMode": "NO_CODEGEN",
        }).getOrCreate()

    def load(self, table, target="t"):
        types = {"integer": "bigint", "real": "double", "blob": "binary",
                 "text": "string", "timestamp": "timestamp_ntz"}
        columns = ", ".join(
            f"`{name.replace('`', '``')}` {types.get(kind, kind)}"
            for name, kind in zip(table.columns, table.types))
        self.session.createDataFrame(
            [[i, *row] for i, row in enumerate(table.copies)],
            f"row_number_ int, {columns}"
        ).localCheckpoint().createOrReplaceTempView(target)

    def evaluate(self, expressions):
        return self.session.sql(select(expressions)).collect()

    def close(self):
        self.session.stop()
        self.folder.cleanup()

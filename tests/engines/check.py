"""Compares exported SQL with vs_predict and vs_covers. Started by run.sh."""
import contextlib
import csv
import datetime
import io
import os
import random
import sqlite3
import sys
from pathlib import Path

import engines
import shop
import tables

LIBRARY = sys.argv[1]
EXPRESSIONS_PER_QUERY = 20

db = sqlite3.connect(":memory:")
db.enable_load_extension(True)
db.load_extension(LIBRARY)


def one(query, *parameters):
    return db.execute(query, parameters).fetchone()[0]


def store(table):
    columns = "".join(f", c{i}" for i in range(len(table.columns)))
    db.execute("DROP TABLE IF EXISTS t")
    db.execute(f"CREATE TABLE t(label, training{columns})")
    db.executemany(
        f"INSERT INTO t VALUES (?, ?{', ?' * len(table.columns)})",
        ([table.labels and table.labels[i], i in table.training, *row]
         for i, row in enumerate(table.rows)))


def models(table):
    """Yields models, each with its arguments."""
    chance = random.Random(2)
    every = range(len(table.columns))

    def learn(function, chosen, label, where, *parameters, option=""):
        declaration = ", ".join(
            f"{engines.quoted(table.columns[c])} {table.kinds[c]}"
            for c in chosen)
        arguments = ", ".join(f"c{c}" for c in chosen)
        return one(f"SELECT {function}(?, {label.format(arguments)}, "
                   f"{arguments}) FROM t WHERE {where}",
                   declaration + option, *parameters), arguments

    def planted_classes(chosen):
        """Each column has a concept, and a row's class counts those."""
        concepts = [planted("vs_learn", [c]) for c in chosen]
        label = " + ".join(f"vs_predict(?, {name})" for _, name in concepts)
        return learn("vs_learn_rules", chosen, label, "training",
                     *(model for model, _ in concepts), option=", classes=on")

    def planted(function, chosen):
        """The concept is what a few rows share, or its opposite."""
        few = ", ".join(str(row + 1) for row in chance.sample(
            table.training, chance.randint(1, 4)))
        concept, _ = learn("vs_learn", chosen, "1", f"rowid IN ({few})")
        label = "vs_predict(?, {})"
        if function == "vs_learn_rules" and chance.random() < 0.5:
            label = "NOT " + label
        return learn(function, chosen, label, "training", concept)

    if table.name == "derived":
        for concept in tables.DERIVED_CONCEPTS:
            for truth in "IS TRUE", "IS NOT TRUE":
                yield learn("vs_learn_rules", every, f"({concept}) {truth}",
                            "training")
        return
    if table.labels:
        yield learn("vs_learn_rules", every, "label", "1")
    else:
        for column in every:
            for function in ["vs_learn"] * 3 + ["vs_learn_rules"] * 2:
                yield planted(function, [column])
    for _ in range(4 if table.labels else 15):
        yield planted("vs_learn", chance.sample(every, min(3, len(every))))
    for _ in range(0 if table.labels else 6):
        yield planted_classes(chance.sample(every, min(2, len(every))))


def fitted(table):
    """The same, for a few concepts on each column that vs_fit reads."""
    for c, name in enumerate(table.columns):
        source = (f"SELECT c{c} AS {engines.quoted(name)}, {{}} AS label "
                  f"FROM t WHERE training")
        few = f"c{c} IN (SELECT c{c} FROM t WHERE rowid IN ({{}}))"
        for label in few.format(2), few.format("3, 4, 5"), "NOT " + few.format(
                "2, 4"):
            yield one("SELECT vs_fit(?, 'label')",
                      source.format(label)), f"c{c}"


def is_binary(model):
    return one("SELECT vs_info(?) ->> 'family'", model) != "classes"


def cases(table):
    """Yields a model, a form, and what the extension says about each row."""
    store(table)
    for model, arguments in (models if table.kinds else fitted)(table):
        test = " IS 1" if is_binary(model) else ""
        for form, call in (("rule", "vs_predict(?, {})" + test),
                           ("covers", "vs_covers(?, {})")):
            query = f"SELECT {call.format(arguments)} FROM t ORDER BY rowid"
            yield model, form, [row[0] for row in db.execute(query, [model])]


def disagreements(engine, table, some_cases):
    texts = [one("SELECT vs_sql(?, ?, ?)", model, form, engine.dialect)
             for model, form, _ in some_cases]
    results = engine.evaluate(
        [f"CASE WHEN {text} THEN 1 ELSE 0 END"
         if case[1] == "rule" and is_binary(case[0]) else text
         for case, text in zip(some_cases, texts)])
    for text, case, got in zip(texts, some_cases, zip(*results, strict=True),
                               strict=True):
        for row, expected, actual in zip(table.copies, case[2], got,
                                         strict=True):
            if actual != expected:
                yield f"{text[:1000]}\n  is {actual}, not {expected}, on {row}"
                break


def check_recipe(session):
    """Merged partitions give the bytes and verdicts of one vs_learn."""
    import spark as recipe
    chance = random.Random(3)
    rows = [(chance.choice(["oak", "ash", None]), chance.uniform(0, 9),
             chance.random() < 0.5) for _ in range(3000)]
    rows = [(wood == "oak" and size > 4 if i < 200 else None, wood, size, dry)
            for i, (wood, size, dry) in enumerate(rows)]
    frame = session.createDataFrame(
        rows, "good boolean, wood string, size double, dry boolean")
    model = recipe.learn(LIBRARY, frame.repartition(5), "wood, size, dry")
    assert model == recipe.ask(
        LIBRARY, "SELECT vs_learn('wood, size, dry', a, b, c, d) FROM part",
        [], rows, "a, b, c, d")
    for row in recipe.classify(LIBRARY, frame, model).collect():
        assert row.covers == one("SELECT vs_covers(?, ?, ?, ?)", model,
                                 *row[1:4])
    path = session.conf.get("spark.sql.warehouse.dir") + "/planks"
    session.createDataFrame(
        [(True, 1.0, datetime.date(2024, 1, 1)), (False, float("nan"), None),
         (True, 3.0, datetime.date(2024, 2, 1))],
        "good boolean, `a.b` double, cut date").write.parquet(path)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        recipe.main(LIBRARY, path, "good")
    assert "|1|2|" in printed.getvalue().replace(" ", ""), printed.getvalue()
    print("the PySpark recipe agrees with vs_learn and vs_covers")


def check_rules_recipe(session):
    """Rules from a sample find two rare cases, and are checked on all rows."""
    import spark as recipe
    frame = session.range(20000).selectExpr(
        "id % 100 AS `a.b`", "string(id % 7) || 'x' AS kind",
        "id % 100 = 99 AND id % 7 = 1 OR id % 100 = 0 AND id % 7 = 2 AS bad")
    yeses = sum((i % 100, i % 7) in ((99, 1), (0, 2)) for i in range(20000))
    model = recipe.fit_rules(LIBRARY, frame, "bad", 8000)
    assert one("SELECT vs_info(?) ->> 'positives'", model) == yeses
    assert one("SELECT vs_info(?) ->> 'examples'", model) < 9000
    counts = recipe.check(LIBRARY, frame, "bad", model).collect()
    assert sorted(map(tuple, counts)) == [
        (False, 0, 20000 - yeses), (True, 1, yeses)], counts
    print("the PySpark recipe's rules hold on all the rows")


def all_tables():
    yield tables.awkward()
    yield tables.untidy()
    yield tables.derived()
    if not os.environ.get("DATA"):
        return
    folder = Path(os.environ["DATA"])
    wanted = os.environ.get("TASKS", "").split()
    with open(folder / "tasks.tsv", newline="", encoding="utf-8") as file:
        for task in csv.DictReader(file, delimiter="\t"):
            if not wanted or task["task"] in wanted:
                yield from tables.from_task(folder, task)


def check(engine, table, all_cases, per_query=EXPRESSIONS_PER_QUERY):
    engine.load(table)
    found = [
        text for at in range(0, len(all_cases), per_query)
        for text in disagreements(engine, table,
                                  all_cases[at:at + per_query])]
    print(*found, f"{engine.dialect}, {table.name}: {len(found)} of "
          f"{len(all_cases)} expressions disagree on {len(table.rows)} rows",
          sep="\n", flush=True)
    return not found


def main():
    wanted = os.environ.get("ENGINES", "").split()
    with contextlib.ExitStack() as stack:
        running = [stack.enter_context(contextlib.closing(engine()))
                   for engine in (engines.PostgreSQL, engines.DuckDB,
                                  engines.Spark)
                   if not wanted or engine.dialect in wanted]
        agree = True
        for table in all_tables():
            all_cases = list(cases(table))
            for engine in running:
                agree &= check(engine, table, all_cases)
        *related, source = shop.all_tables()
        all_cases = list(shop.cases(db, [*related, source]))
        for engine in running:
            for table in related:
                engine.load(table, table.name)
            # Spark is slow to plan many subqueries at once.
            agree &= check(engine, source, all_cases, per_query=1)
        if running[-1].dialect == "spark":
            check_recipe(running[-1].session)
            check_rules_recipe(running[-1].session)
    return 0 if agree else 1


sys.exit(main())

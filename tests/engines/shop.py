"""Rules on related tables, whose subqueries each engine must agree on."""
import datetime
import random

from tables import Table

# Spark takes minutes over an expression with many more.
MOST_SUBQUERIES = 6
OWN = "FROM orders WHERE CAST(buyer AS int) = t.id"
CONCEPTS = [
    f"EXISTS (SELECT 1 {OWN} AND lower(trim(status)) = 'lost')",
    f"(SELECT count(*) {OWN}) BETWEEN 2 AND 3",
    f"(SELECT total(amount) {OWN}) >= 1.2",
    f"(SELECT avg(amount) {OWN} AND gift) < 0.5",
    f"(SELECT avg(gift) {OWN}) > 0.5",
    f"(SELECT max(amount) {OWN}) < 0.7",
    f"(SELECT count(*) {OWN} AND placed <= asked "
    "AND placed > date(asked, '-90 days')) >= 2",
    "(SELECT wet FROM zones WHERE code = lower(zone))",
    "(SELECT size > 4 FROM zones WHERE code = lower(zone))",
    "(SELECT count(*) >= 3 FROM t AS u WHERE u.boss = t.id)",
    "EXISTS (SELECT 1 FROM orders JOIN items USING (sku) "
    "WHERE CAST(buyer AS int) = t.id AND aisle = 'toys')",
]
SCHEMA = """
    DROP TABLE IF EXISTS t;
    CREATE TABLE zones(code TEXT, wet INTEGER, size INTEGER);
    CREATE TABLE items(sku TEXT, aisle TEXT);
    CREATE TABLE orders(buyer TEXT REFERENCES t(id),
                        sku TEXT REFERENCES items(sku), placed TEXT,
                        status TEXT, amount REAL, gift INTEGER);
    CREATE TABLE t(id INTEGER, boss INTEGER REFERENCES t(id),
                   zone TEXT REFERENCES zones(code), asked TEXT, label);"""


def all_tables():
    """The keys differ in type or case, or are blank, from table to table."""
    chance = random.Random(4)
    pick, below = chance.choice, chance.randrange

    def day(first):
        return datetime.date(2024, 1, 1) + datetime.timedelta(
            chance.randint(first, 200))

    def table(name, columns, types, copies):
        rows = [[str(cell) if isinstance(cell, datetime.date) else cell
                 for cell in row] for row in copies]
        return Table(name, columns.split(), None, types.split(), rows, copies,
                     None, None)

    yield table("zones", "code wet size", "text boolean integer",
                [[f"z{i}", i % 3 == 0, i * 7 % 10] for i in range(30)])
    yield table("items", "sku aisle", "text text",
                [[f"s{i}" if i else "", pick(["toys", "food", "ink", "tea"])]
                 for i in range(30)])
    yield table("orders", "buyer sku placed status amount gift",
                "text text date text real boolean",
                [[pick([f"{below(300)}", f"{below(300)}.0"] * 9 + [""]),
                  pick([f"s{below(30)}"] * 9 + [""]),
                  pick([day(0)] * 19 + [None]),
                  pick(["sent", "sent", "Lost", "lost ", "open", None]),
                  pick([below(10) / 10] * 9 + [None]), pick([True, False])]
                 for _ in range(1100)])
    yield table("t", "id boss zone asked", "integer integer text date",
                [[i, pick([below(100), None] + [below(100)] * 8),
                  f"{pick('zZ')}{below(32)}", day(150)] for i in range(300)])


def cases(db, tables):
    """Yields a model, a form, and what the extension says about each row."""
    db.executescript(SCHEMA)
    for table in tables:
        db.executemany(
            f"INSERT INTO {table.name}({', '.join(table.columns)}) "
            f"VALUES ({', '.join('?' * len(table.columns))})", table.rows)
    for concept in CONCEPTS:
        db.execute(f"UPDATE t SET label = ({concept}) IS 1")
        options = "follow=2" + ", as_of=asked" * ("asked" in concept)
        model, = db.execute("SELECT vs_fit('t', 'label', NULL, ?)",
                            [options + ", max_conditions=2"]).fetchone()
        answers = db.execute("SELECT predict IS 1, covers FROM "
                             "vs_classify(?, 't') ORDER BY id", [model])
        for form, column in zip(["rule", "covers"], zip(*answers)):
            assert any(column), concept
            text, = db.execute("SELECT vs_sql(?, ?)", [model, form]).fetchone()
            if text.count("SELECT") <= MOST_SUBQUERIES:
                yield model, form, column

"""The tables on which the dialects are checked."""
import csv
import datetime
import math
import random
from collections import namedtuple

# `rows` are as SQLite holds them, and `copies` as the engines do, in columns
# of `types`. Models are learnt from the rows numbered in `training`, by vs_fit
# if there are no `kinds`.
Table = namedtuple("Table", "name columns kinds types rows copies labels "
                            "training")

MARKERS = ["", "?", "NA", "N/A", "NAN", "NULL"]
WORDS = ["it's", "a\\b", "\\", "${env:HOME}", "100%", '"x"', "é", "É", "a ",
         "a", "A", "line\nbreak", "😀", "\u00a0", "--", "'; SELECT 1", "NA"]
REALS = [0.1, 0.1 + 0.2, 0.3, 71.434666, -2.5, 1e-7, 5e-324, 1e300, 3.0, 0.0,
         123456789.12345679, math.nextafter(71.434666, 99), 1 / 3]
LONGS = [2**53, 2**53 + 1, 2**53 + 2, 2**63 - 1, 2**63 - 2, -2**63, 7, -1]
NUMERALS = ["9", "10", " 10 ", "1e1", "+5", "-0.5", ".5", "5.", "0", "\t7\n",
            "71.434666", "0.10000000000000001", "0.1", "2E-3"]
GAPS = [None, "", "  ", "NA", "n/a", "?", "null", " NaN ", "\t"]
DAYS = ["2024-01-31", "2024-02-29", "1969-12-31", "2024-03-01", "1500-06-01"]
TIMES = ["2024-01-31", "2024/01/31", " 2024-01-31 08:30", "2024-01-31T08:30Z",
         "2024-01-31T08:30:00.0004", "2024-01-31 08:30:00.0006z",
         "2024-01-31T14:00+05:30", "2024-01-31 05:00:00 -03:30",
         "2024-01-30 24:00", "2024-01-31 08:00-00:30", "1969-12-31 23:59:59"]


def same(values):
    return [(value, value) for value in values]


# A name, a kind, the engines' type, and pairs of SQLite's value and theirs.
AWKWARD = [
    ("select", "", "text", same(WORDS + GAPS)),
    ("len (cm)", "", "real", same(REALS + [None])),
    ('say "hi"', "range", "real", same([-math.inf, math.inf, 1.5, -3.0])),
    ("back`tick", "set", "text", same(WORDS + [None, ""])),
    ("Größe", "nocase", "text",
     same(["é", "É", " Oak", "OAK\t", "oak", "\u212a", "k", "\u00a0k", "1",
           "1.0", "", None])),
    ("a.b", "", "integer", same(LONGS + [None])),
    ("long text", "range", "text",
     same([str(n) for n in LONGS] + ["1e30", "-1e30", "0.5", ""])),
    ("user", "", "text", same(NUMERALS + GAPS)),
    ("back\\slash", "set", "text",
     same(NUMERALS[:9] + ["007", "7", "5more", "0x1f", "inf", "1_0", "", None,
                          "\u0663"])),
    ("100%c", "category", "text", same(["1", "1.0", "01", "one", "NA", ""])),
    ("MixedCase", "", "boolean", [(1, True), (0, False), (None, None)]),
    ("share", "", "real", same([0.0, 0.25, 0.6, 1.0])),
    ("imported", "", "real",
     [("9", 9.0), ("10", 10.0), ("2.5", 2.5), ("", None), (1e-7, 1e-7)]),
    ("date", "date", "text", same(DAYS + [None])),
    ("day", "date", "date",
     [(day, datetime.date.fromisoformat(day)) for day in DAYS[:4]]
     + [(None, None)]),
    ("some days", "date", "text", same(DAYS + GAPS)),
    ("time", "date", "text", same(TIMES + GAPS)),
    ("size", "ordered(S, M, 'X L', 10)", "text",
     same(["S", "M", "X L", "10", None])),
    ("rank", "tree(low(1, 2), high(3, many))", "integer", same([1, 2, 3])),
    ("bytes", "set", "blob", same([b"\0\xff", b"'", b"ab", None])),
]


def awkward():
    """Its first rows show every value, so that the rest are stored alike."""
    chance = random.Random(1)
    columns, kinds, types, pools = zip(*AWKWARD)
    pairs = [[pool[i] if i < len(pool) else chance.choice(pool)
              for pool in pools] for i in range(600)]
    rows, copies = ([[pair[side] for pair in row] for row in pairs]
                    for side in (0, 1))
    return Table("awkward", columns, kinds, types, rows, copies, None,
                 range(150))


def stamps(*forms):
    """Moments in some strftime() forms, the first of which is learnt from."""
    start = datetime.datetime(2023, 12, 20)
    moments = [start + datetime.timedelta(hours=41.5 * i) for i in range(20)]
    texts = [[moment.strftime(form) for moment in moments] for form in forms]
    return same(texts[0]), same(sum(texts, []) + GAPS + ["soon", "#N/A"])


def amounts(*forms):
    """The same for numbers, in format() forms."""
    texts = [[form.format(i) for i in range(1, 21)] for form in forms]
    return same(texts[0]), same(sum(texts, []) + GAPS + ["many", "-"])


MOMENTS = [datetime.datetime(2024, 1, 1 + i, i, 30) for i in range(20)]
CASES = ["monthly", "día", "Да", "a la carte", "yearly", "it's"]

# A name, the engines' type, and pairs as above: clean ones, then later ones.
UNTIDY = [
    ("euros", "text", *amounts("{}.250,5 €", "{}250,75", "{}.250", "€ {}0")),
    ("dollars", "text", *amounts("(${},250.5)", "-${}250", "-{},250", "{},5")),
    ("mass", "text", *amounts("{}\u00a0250 kg", "{}251kg", " {}250\t")),
    ("padded", "text", *amounts("0{}.5", "{}.5", "00{}")),
    ("infinite", "text", same(["inf", "-Infinity", "1", "2", "3", "4.5"]),
     same(["inf", "-inf", "Infinity", "3", "NaN", "9"])),
    ("iso", "text", *stamps("%Y-%m-%d", "%Y/%m/%d %H:%M", " %Y-%m-%dT%H:%MZ")),
    ("zoned", "text", *stamps("%F %T+02", "%F %T-0330", "%F %T UTC", "%F")),
    ("dmy", "text", *stamps("%d.%m.%Y", "%e/%-m/%Y %H:%M", "%F", "31.02.%Y")),
    ("mdy", "text", *stamps("%-m/%-d/%Y %-I:%M %p", "%m/%d/%Y %k:%M", "%F")),
    ("named", "text", *stamps("%d-%b-%y", "%d %B %y", "%d%b%y")),
    ("worded", "text", *stamps("%b %d, %Y", "%B %dth %Y")),
    ("month", "text", *stamps("%Y-%m", "%Y/%m", "%F")),
    ("clock", "text", *stamps("%H:%M", "%-I:%M %p", "%k:%M:%S.5", "25:%M")),
    ("created_at", "integer", *[same(range(17 * 10**8, 18 * 10**8, step))
                                for step in (10**7, 2500000)]),
    ("stamp", "timestamp", *[[(str(at), at) for at in MOMENTS]] * 2),
    ("day", "date", *[[(str(at.date()), at.date()) for at in MOMENTS]] * 2),
    ("word", "text", same(CASES), same(
        [f" {word}\t".upper() for word in CASES] + CASES + GAPS)),
    ("colour", "text", *[same(["0e12", "0e99", "ff00", "1000", "1e03"])] * 2),
    ("bit", "boolean", *[[("1", True), ("0", False)]] * 2),
    ("letter", "boolean", *[[("t", True), ("f", False)]] * 2),
    ("truth", "boolean", *[[("True", True), ("False", False)]] * 2),
]


def untidy():
    """vs_fit learns from clean rows, and untidy ones follow."""
    columns, types, clean, later = zip(*UNTIDY)
    pairs = [[pool[i % len(pool)] for pool in (clean if i < 120 else later)]
             for i in range(240)]
    rows, copies = ([[pair[side] for pair in row] for row in pairs]
                    for side in (0, 1))
    return Table("untidy", columns, None, types, rows, copies, None,
                 range(120))


NOTES = ["Disk FULL", "disk 12345 ok", " it's $5 {x} ", "ok 12 d\u0130sk", "",
         "no disk\nleft 987", None, "Ошибка disk", "ошибка 1"]
OBJECTS = ["{}", "", None] * 4 + [
    f'{{"a b": {{"n": {n}}}, "on": {on}, "5%": {word}}}'
    for n in ("3", "12.5", '"7"', "[1]") for on in ("true", "false", "null")
    for word in ('"x"', '" X"', '"[y]"', '{"x": 1}')]
HOURS = [datetime.datetime(1969, 6, 1) + datetime.timedelta(hours=173 * i)
         for i in range(97)]
CODES = ["ams", "AMS ", "lhr", "7", "7.0", "007", "jfk", None, "NA"]

# A name, a kind, the engines' type, and pairs as above.
DERIVED = [
    ("note", "text", "text", same(NOTES)),
    ("object", "json", "text", same(OBJECTS)),
    ("start", "date", "timestamp",
     [(str(at), at) for at in HOURS] + [(None, None)] * 5),
    ("end", "date", "text", same([str(at) for at in HOURS[::3]] + GAPS[:4])),
    ("price", "range", "real", same([*map(float, range(20)), None])),
    ("cost", "range", "text", same([*map(str, range(20)), "", "NA"])),
    ("home", "nocase", "text", same(CODES)),
    ("host", "nocase", "text", same(CODES)),
]
# In SQLite, on those columns as c0, c1 and so on.
DERIVED_CONCEPTS = [
    "c0 LIKE '%disk%'", "c0 LIKE 'disk%'", "c0 LIKE '%it''s%' OR c0 LIKE 'О%'",
    "c0 GLOB '*[0-9][0-9][0-9]*'", "length(trim(c0)) > 11",
    "nullif(c1, '') ->> '$.\"a b\".n' IN (3, '7')", "nullif(c1, '') ->> 'on'",
    "lower(trim(nullif(c1, '') ->> '$.\"5%\"')) = 'x'",
    "strftime('%w', c2) IN ('0', '6')", "strftime('%m', c3) IN ('01', '07')",
    "strftime('%H', c2) >= '18'", "julianday(c3) - julianday(c2) > 30",
    "c4 < nullif(c5, '') + 0", "lower(trim(c6)) = lower(trim(c7))"]


def derived():
    chance = random.Random(4)
    columns, kinds, types, pools = zip(*DERIVED)
    pairs = [[chance.choice(pool) for pool in pools] for _ in range(400)]
    rows, copies = ([[pair[side] for pair in row] for row in pairs]
                    for side in (0, 1))
    return Table("derived", columns, kinds, types, rows, copies, None,
                 range(300))


def typed(cells):
    """A column's type and values, with NULL for whatever is missing."""
    for name, read in ("integer", int), ("real", float), ("text", str):
        try:
            return name, [None if cell.strip().upper() in MARKERS
                          else read(cell) for cell in cells]
        except ValueError:
            continue


def from_task(folder, task):
    """A CSV file: as text, as typed, and learnt as text but queried typed."""
    with open(folder / task["train"], newline="", encoding="utf-8") as file:
        names, *texts = csv.reader(file)
    at = names.index(task["label"])
    del names[at]
    labels = [row.pop(at) == task["positive"] for row in texts]
    types, values = zip(*map(typed, zip(*texts)))
    values = list(zip(*values))
    for form, rows, copies in (("text", texts, texts),
                               ("typed", values, values),
                               ("retyped", texts, values)):
        yield Table(f"{task['task']}, {form}", names, [""] * len(names),
                    ["text"] * len(names) if copies is texts else types,
                    rows, copies, labels, range(0, len(rows), 20))

"""segments(), on a frame with one segment planted in it."""

import unittest

import numpy
import pandas

from sqlite_vs import segments

random = numpy.random.default_rng(1)
ROWS = 2000
ORDERS = pandas.DataFrame(
    {
        "carrier": random.choice(["air", "road", "sea"], ROWS),
        "fragile": random.random(ROWS) < 0.4,
    }
)
PLANTED = (ORDERS["carrier"] == "sea") & ORDERS["fragile"]


class Segments(unittest.TestCase):
    def test_finds_where_a_value_is_common(self) -> None:
        broken = random.random(ROWS) < numpy.where(PLANTED, 0.6, 0.05)
        frame = ORDERS.assign(state=numpy.where(broken, "broken", "whole"))
        first = segments(frame, "state", "broken").iloc[0]
        self.assertEqual(first["rows"], PLANTED.sum())
        self.assertAlmostEqual(first["value"], broken[PLANTED].mean())
        shorter = segments(frame, "state", "broken", max_conditions=1)
        self.assertEqual(set(shorter["conditions"]), {1})

    def test_finds_where_a_measurement_is_high(self) -> None:
        days = random.normal(5, 1, ROWS) + 4 * PLANTED
        first = segments(ORDERS.assign(days=days), "days").iloc[0]
        self.assertAlmostEqual(first["value"], days[PLANTED].mean())

    def test_an_unrelated_label_gives_columns_and_no_rows(self) -> None:
        twice = pandas.concat([ORDERS.assign(late=b) for b in (True, False)])
        found = segments(twice, "late")
        self.assertEqual(list(found["description"]), [])

    def test_a_missing_column_gets_the_message_of_the_extension(self) -> None:
        with self.assertRaisesRegex(ValueError, "vs_segments: .*nowhere"):
            segments(ORDERS, "nowhere")

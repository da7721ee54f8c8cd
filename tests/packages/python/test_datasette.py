"""What Datasette's pages show of pictures, models and users' text."""

import base64
import re
import unittest

from datasette.app import Datasette

MODEL = "vs_learn('wood', 1, '<b>oak</b>')"


class Cells(unittest.IsolatedAsyncioTestCase):
    async def cell(self, expression: str) -> str:
        page = await Datasette(memory=True).client.get(
            "/_memory",
            params={"sql": f"SELECT {expression} AS shown"},
            follow_redirects=True,
        )
        cell = re.findall('(?s)<td class="col-shown">(.*?)</td>', page.text)
        return str(cell[0])

    async def test_a_picture_is_an_image(self) -> None:
        cell = await self.cell(f"vs_svg({MODEL})")
        (encoded,) = re.findall('^<img [^>]*base64,([^"]*)">$', cell)
        self.assertIn(b"&lt;b&gt;oak", base64.b64decode(encoded))

    async def test_a_model_is_its_report_and_picture(self) -> None:
        cell = await self.cell(MODEL)
        self.assertRegex(cell, "(?s)<summary>Model.*&lt;b&gt;oak.*<img ")
        self.assertNotIn("<b>", cell)

    async def test_text_stays_text(self) -> None:
        cell = await self.cell("'<svg><b>oak</b></svg>'")
        self.assertEqual(cell, "&lt;svg&gt;&lt;b&gt;oak&lt;/b&gt;&lt;/svg&gt;")

    async def test_text_after_a_picture_stays_inside_the_image(self) -> None:
        cell = await self.cell(f"vs_svg({MODEL}) || '\"><b>oak</b>'")
        self.assertRegex(cell, "^<img [^<>]*>$")

    async def test_a_damaged_model_is_a_plain_blob(self) -> None:
        self.assertIn("Binary", await self.cell(f"substr({MODEL}, 1, 20)"))

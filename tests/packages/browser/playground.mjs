// Uses the playground in Chromium. The arguments are its folder, one for screenshots, and the browser.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

const [site, screenshots, executablePath] = process.argv.slice(2);
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

const server = createServer(async ({ url }, response) => {
  response.setHeader("Content-Type", TYPES[extname(url)] ?? "application/octet-stream");
  response.end(await readFile(site + url));
}).listen(0, "127.0.0.1");
await once(server, "listening");
const origin = `http://127.0.0.1:${server.address().port}`;
const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
after(() => Promise.all([browser.close(), server.close()]));

/** A test on a new page, which must throw nothing and fetch only its own files. */
function onPage(name, body) {
  test(name, async () => {
    const page = await browser.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => {
      const isOwn = request.method() === "GET" && request.url().startsWith(origin);
      if (!isOwn) faults.push(request.url());
    });
    await page.goto(`${origin}/index.html`);
    await body(page);
    await page.close();
    deepEqual(faults, []);
  });
}

const panel = (page, name) => page.locator("section", { has: page.getByRole("heading", { name, exact: true }) });

/** What a panel shows once the page has no more work. */
async function result(page, name) {
  const shown = panel(page, name).locator(".result:not(:empty)");
  await shown.waitFor();
  await page.locator("#busy").waitFor({ state: "hidden" });
  return shown.innerText();
}

async function drop(page, text) {
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "parcels.csv"));
    return transfer;
  }, text);
  await page.dispatchEvent("#drop", "drop", { dataTransfer });
}

async function run(page, name, sql) {
  await panel(page, name).locator("details").evaluate((details) => (details.open = true));
  await panel(page, name).getByLabel("SQL").fill(sql);
  await panel(page, name).getByRole("button", { name: "Run" }).click();
}

// A parcel breaks if it goes by <b>sea</b> and weighs over 6. Its cost follows its weight.
const PARCELS = Array.from({ length: 600 }, (_, row) => {
  const [way, kg] = [["air", "road", "<b>sea</b>"][row % 3], row % 10];
  return `${way};${kg};${kg * 100 + (row % 47)};${row % 3 === 2 && kg > 6 ? "it's broken" : "whole"}\n`;
}).reduce((text, line) => text + line, "way;kg;full cost;<i>state</i>\n");

onPage("a dropped file gives rules and a picture, and its text stays text", async (page) => {
  await drop(page, PARCELS);
  match(await result(page, "Rules"), /way is .?<b>sea<\/b>/);
  ok(await panel(page, "Picture").locator("img").evaluate((image) => image.naturalWidth > 0));
  equal(await page.locator("[data-tab=explain] :is(b, i)").count(), 0);
});

onPage("every panel answers, and the first segment is the planted one", async (page) => {
  await drop(page, PARCELS);
  match(await result(page, "Segments that stand out"), /^description.*\n.*sea.*\t60\t1\t0\t/);
  deepEqual(await page.getByRole("alert").allInnerTexts(), []);
});

onPage("a measurement is asked about by a threshold", async (page) => {
  await drop(page, PARCELS);
  await page.getByLabel("Column to explain").selectOption("full cost");
  await page.getByLabel("above").fill("699");
  await page.keyboard.press("Enter");
  match(await result(page, "Rules"), /kg is at least 7/);
  deepEqual(await page.getByRole("alert").allInnerTexts(), []);
});

onPage("a measurement with decimal commas gives segments, and waits for its threshold", async (page) => {
  await drop(page, PARCELS.replace(/;(\d+);(?=it|whole)/g, ";$1,5 €;"));
  await page.getByLabel("Column to explain").selectOption("full cost");
  await page.getByText("give a number").waitFor();
  match(await result(page, "Segments that stand out"), /kg is at least/);
  await page.getByLabel("above").fill("699.5");
  await page.keyboard.press("Enter");
  match(await result(page, "Rules"), /kg is at least 7/);
  deepEqual(await page.getByRole("alert").allInnerTexts(), []);
});

onPage("a column of several values can be explained whole", async (page) => {
  await drop(page, PARCELS);
  await page.getByLabel("Column to explain").selectOption("way");
  await page.locator("#positive").selectOption({ label: "each of its values" });
  match(await result(page, "Rules"), /sea/);
  deepEqual(await page.getByRole("alert").allInnerTexts(), []);
});

onPage("a bad file gets the extension's message, and a good one then works", async (page) => {
  await drop(page, "way,state\n");
  match(await result(page, "Rules"), /^vs_fit: /);
  await drop(page, "Parcels\nway,state\n");
  await page.getByRole("alert").getByText("lines above the header").waitFor();
  await drop(page, PARCELS);
  match(await result(page, "Rules"), /sea/);
});

onPage("a file in another encoding is refused until that is chosen", async (page) => {
  const buffer = Buffer.from(PARCELS.replaceAll("<b>sea</b>", "péniche"), "latin1");
  await page.locator("#file").setInputFiles({ name: "parcels.csv", mimeType: "text/csv", buffer });
  await page.getByRole("alert").getByText("choose its encoding").waitFor();
  await page.getByLabel("Encoding").selectOption("windows-1252");
  match(await result(page, "Rules"), /péniche/);
});

onPage("SQL can be edited, and cancelling it loses nothing", async (page) => {
  await drop(page, PARCELS);
  await result(page, "Rules");
  await run(page, "Picture", "CREATE TABLE mine AS SELECT 7 AS n");
  equal(await result(page, "Picture"), "Done.");
  await run(page, "Picture", "WITH c(n) AS (SELECT 1 UNION ALL SELECT n FROM c) SELECT count(*) FROM c");
  await page.getByRole("button", { name: "Cancel" }).click();
  equal(await result(page, "Picture"), "Cancelled.");
  await run(page, "Picture", "SELECT n || ' ' || count(*) FROM data, mine");
  equal(await result(page, "Picture"), "7 600");
});

onPage("candidate elimination steps to Mitchell's boundaries, and follows an edit", async (page) => {
  const members = () => page.locator("#trace li:not(.removed) code").allInnerTexts();
  await page.getByRole("link", { name: "Candidate elimination" }).click();
  match(await result(page, "The version space"), /^Before any example/);
  for (let step = 0; step < 4; step++) await page.getByRole("button", { name: "Next" }).click();
  deepEqual((await members()).sort(), [
    "<?, Warm, ?, ?, ?, ?>",
    "<Sunny, ?, ?, ?, ?, ?>",
    "<Sunny, Warm, ?, Strong, ?, ?>",
  ]);
  await page.getByLabel("Example 4, column 2").fill("Cold");
  await page.keyboard.press("Enter");
  await result(page, "The version space");
  deepEqual(await members(), ["<Sunny, ?, ?, Strong, ?, ?>", "<Sunny, ?, ?, ?, ?, ?>"]);
});

for (const width of [1200, 375]) {
  onPage(`both tabs fit a width of ${width}`, async (page) => {
    async function photograph(tab, last) {
      await result(page, last);
      await page.screenshot({ path: `${screenshots}/${tab}-${width}.png`, fullPage: true });
      equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    }
    await page.setViewportSize({ width, height: 800 });
    await page.getByRole("button", { name: "Try made-up accounts" }).click();
    await photograph("explain", "Columns");
    await page.getByRole("link", { name: "Candidate elimination" }).click();
    await result(page, "The version space");
    for (let step = 0; step < 3; step++) await page.locator("#next").dispatchEvent("click");
    await photograph("teach", "The version space");
  });
}

// The first tab: from a CSV file to the rules and segments of one of its columns.

import { call, cancel, CANCELLED, quoteText } from "./database.js";
import { element, errorMessage, Panel, showResult } from "./panel.js";
import { quoteName } from "./sqlite-vs-wasm/index.js";

// A column of numbers with more values than this is asked about by a threshold.
const MOST_CLASSES = 12;
const MOST_CHOICES = 100;
const { summary, question, label, positive, threshold, answers } = Object.fromEntries(
  [...document.querySelectorAll("[id]")].map((node) => [node.id, node]),
);

function clearAnswers() {
  cancel();
  answers.replaceChildren();
}

export async function openFile(file, encoding) {
  clearAnswers();
  question.hidden = true;
  try {
    const bytes = await file.arrayBuffer();
    await call("exec", "DROP TABLE IF EXISTS data; DROP TABLE IF EXISTS models");
    const columns = await call("importCsv", "data", bytes, encoding);
    const [{ count }] = await call("query", "SELECT count(*) AS count FROM data");
    const size = `${count.toLocaleString("en")} rows and ${columns.length} columns`;
    summary.replaceChildren(element("p", {}, `${file.name} is the table data, with ${size}.`));
    label.replaceChildren(...columns.map((name) => new Option(name, name)));
    label.value = columns.at(-1);
    await chooseLabel();
  } catch (error) {
    summary.replaceChildren(errorMessage(error));
  }
}

/** Offers the column's values, or its median if it is a measurement. */
async function chooseLabel() {
  clearAnswers();
  const name = quoteName(label.value);
  const values = await call(
    "query",
    `SELECT min(${name}) AS value, count(*) AS count FROM data WHERE trim(${name}) <> ''
     GROUP BY lower(trim(${name})) ORDER BY count DESC, value`,
  );
  const [{ kind }] = await call("query", "SELECT kind FROM vs_profile(?)", [`SELECT ${name} FROM data`]);
  const isMeasurement = kind === "range" && values.length > MOST_CLASSES;
  threshold.parentElement.hidden = !isMeasurement;
  positive.parentElement.hidden = isMeasurement;
  threshold.value = isMeasurement ? median(values) : "";
  const choices = values
    .slice(0, MOST_CHOICES)
    .map(({ value, count }) => new Option(`${value} (${count.toLocaleString("en")} rows)`, value));
  if (values.length > 2) choices.push(new Option("each of its values", ""));
  positive.replaceChildren(...choices);
  // The second commonest value is the rarer of two, and is seldom a stray one.
  positive.selectedIndex = Math.min(1, choices.length - 1);
  question.hidden = false;
  await answer();
}

/** Only the extension reads such numbers as 12,5 and $3, so for those the reader gives the threshold. */
function median(values) {
  const numbers = values.filter(({ value }) => Number.isFinite(Number(value)));
  if (numbers.length < 0.9 * values.length) return "";
  let left = numbers.reduce((sum, { count }) => sum + count, 0) / 2;
  numbers.sort((a, b) => a.value - b.value);
  return Number(numbers.find(({ count }) => (left -= count) <= 0).value);
}

/**
 * The arguments of vs_fit, and those of vs_segments, which takes a measurement as it is. One is
 * undefined where that function has no question to answer.
 */
function questionArguments() {
  const column = `'data', ${quoteText(label.value)}`;
  if (!threshold.parentElement.hidden) {
    const comparison = `${quoteName(label.value)} > ${Number(threshold.value)}`;
    return [threshold.value ? `'data', ${quoteText(comparison)}` : undefined, column];
  }
  return positive.value ? Array(2).fill(`${column}, ${quoteText(positive.value)}`) : [column];
}

async function answer() {
  clearAnswers();
  const [fitted, explored] = questionArguments();
  const ofModel = [
    new Panel({
      title: "Each rule, as SQL",
      sql: `SELECT description, positives, negatives, lift FROM models, vs_rules(model);
SELECT vs_sql(model) FROM models;`,
    }),
    new Panel({ title: "Picture", sql: "SELECT vs_svg(model) FROM models;" }),
  ];
  const onNewRows = new Panel({
    title: "On rows that it has not seen",
    sql: `SELECT accuracy, baseline, precision, recall
FROM models, vs_evaluate(model, 'data', 5);`,
  });
  const segments = new Panel({
    title: "Segments that stand out",
    sql: `SELECT description, rows, value, rest, lift, low, high
FROM vs_segments(${explored});`,
    show: (result) => showResult(result, "No segment stands out more than chance would allow."),
  });
  const columns = new Panel({
    title: "Columns",
    sql: `SELECT name, kind, strength, distinct_values, missing, note
FROM vs_profile(${fitted ?? explored}) ORDER BY strength DESC;`,
  });
  const rules = new Panel({
    title: "Rules",
    sql: `DROP TABLE IF EXISTS models;
CREATE TABLE models AS SELECT vs_fit(${fitted}) AS model;
SELECT vs_describe(model) FROM models;`,
    rerun: () => fit([]),
  });
  const ofTable = explored ? [segments, columns] : [columns];
  if (!fitted) {
    const prompt = element("p", {}, "For rules, give a number that the column is to be above.");
    answers.replaceChildren(prompt, ...ofTable.map((panel) => panel.section));
    return Promise.all(ofTable.map((panel) => panel.run()));
  }

  /** What reads the model waits for it. The slowest goes last. */
  async function fit(others) {
    for (const panel of [...ofModel, onNewRows, ...others]) panel.section.hidden = true;
    const error = await rules.run();
    if (error) rules.section.querySelector("details").open = true;
    if (error === CANCELLED) return;
    for (const panel of error ? others : [...ofModel, ...others, onNewRows]) panel.run();
  }

  const panels = [rules, ...ofModel, onNewRows, ...ofTable];
  answers.replaceChildren(...panels.map((panel) => panel.section));
  await fit(ofTable);
}

label.onchange = () => chooseLabel().catch((error) => answers.replaceChildren(errorMessage(error)));
positive.onchange = threshold.onchange = answer;
question.onsubmit = (event) => event.preventDefault();

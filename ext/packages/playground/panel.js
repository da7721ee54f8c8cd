// A panel shows what some SQL gives, and lets the reader change it and run it again.
// Values only ever become text nodes or images, so nothing in a file is read as HTML.

import { call } from "./database.js";

const MOST_ROWS = 200;
const LONG_TEXT = 30;
const numbers = new Intl.NumberFormat("en", { maximumSignificantDigits: 3, useGrouping: false });

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function errorMessage(error) {
  return element("p", { className: "error", role: "alert" }, error.message);
}

function cell(value) {
  if (value instanceof Uint8Array) return element("td", {}, `${value.length} bytes`);
  if (value === null) return element("td", { title: "NULL" });
  if (typeof value === "string") {
    return element("td", { className: value.length > LONG_TEXT ? "long" : "" }, value);
  }
  const isWhole = typeof value === "bigint" || Number.isInteger(value);
  const short = Math.abs(Number(value)) < 10 ? numbers.format(value) : Number(value).toFixed(2);
  return element("td", { className: "number", title: value }, isWhole ? String(value) : short);
}

function table({ columns, rows }) {
  const head = element("tr", {}, ...columns.map((name) => element("th", {}, name)));
  const body = rows.slice(0, MOST_ROWS).map((row) => element("tr", {}, ...row.map(cell)));
  const shown = element("table", {}, head, ...body);
  if (rows.length > MOST_ROWS) {
    shown.createCaption().append(`The first ${MOST_ROWS} of ${rows.length} rows`);
  }
  return element("div", { className: "scroll", tabIndex: 0 }, shown);
}

/** One text alone is a picture or a report, and anything else is a table. */
export function showResult(result, nothing = "No rows.") {
  if (!result.rows.length) return element("p", {}, nothing);
  const [[value]] = result.rows;
  if (result.rows.length > 1 || result.columns.length > 1 || typeof value !== "string") {
    return table(result);
  }
  if (!value.startsWith("<svg ")) return element("pre", {}, value);
  const src = `data:image/svg+xml,${encodeURIComponent(value)}`;
  const picture = element("img", { src, alt: "A picture of the model" });
  return element("div", { className: "scroll", tabIndex: 0 }, picture);
}

export class Panel {
  /** `show` turns a result into an element. `rerun` is what the Run button does. */
  constructor({ title, sql, show = showResult, rerun = () => this.run() }) {
    this.section = document.getElementById("panel").content.firstElementChild.cloneNode(true);
    this.section.querySelector("h2").append(title);
    this.output = this.section.querySelector(".result");
    this.editor = this.section.querySelector("textarea");
    this.editor.value = sql;
    this.editor.rows = sql.split("\n").length + 1;
    this.show = show;
    this.section.querySelector("button").onclick = rerun;
    this.editor.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) rerun();
    };
  }

  /** Gives the error that the panel then shows, if there is one. */
  async run() {
    this.section.hidden = false;
    try {
      const results = await call("exec", this.editor.value);
      const shown = results.map((result) => this.show(result));
      this.output.replaceChildren(...(shown.length ? shown : ["Done."]));
    } catch (error) {
      this.output.replaceChildren(errorMessage(error));
      return error;
    }
  }
}

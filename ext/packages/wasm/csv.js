// Splits a CSV file into rows of text. What the values mean is for the extension to say.

const SEPARATORS = [",", ";", "\t", "|"];

function decode(bytes, encoding) {
  const decoder = new TextDecoder(encoding, { fatal: true });
  try {
    return decoder.decode(bytes);
  } catch (cause) {
    const remedy = "choose its encoding, such as windows-1252, or save it as CSV in UTF-8";
    throw new Error(`importCsv: the file is not text in ${encoding}; ${remedy}`, { cause });
  }
}

/** Yields each line that is not empty, with the place in the text where it starts. */
function* split(text, separator) {
  const quoted = /"([^"]*(?:""[^"]*)*)"/y;
  const plain = new RegExp(`[^${separator}\r\n]*`, "y");
  for (let at = 0; at < text.length; ) {
    const start = at;
    const values = [];
    do {
      let value = "";
      if (text[at] === '"') {
        quoted.lastIndex = at;
        const match = quoted.exec(text);
        if (!match) throw lineError(text, at, "opens a quotation that never ends; close it");
        value = match[1].replaceAll('""', '"');
        at = quoted.lastIndex;
      }
      plain.lastIndex = at;
      values.push(value + plain.exec(text)[0]);
      at = plain.lastIndex;
    } while (text[at++] === separator);
    if (at > start + 1) yield { start, values };
  }
}

function lineError(text, at, fault) {
  return new Error(`importCsv: line ${text.slice(0, at).split(/\r\n?|\n/).length} ${fault}`);
}

/** The separator that the first line has most of, outside quotation marks. */
function findSeparator(text) {
  const header = /(?:"[^"]*"|[^"\r\n])+/.exec(text)?.[0].replace(/"[^"]*"/g, "") ?? "";
  const count = (separator) => header.split(separator).length;
  return SEPARATORS.reduce((best, next) => (count(next) > count(best) ? next : best));
}

/** Gives a column without a name its number, and lengthens a name that is taken. */
function nameColumns(header) {
  const taken = new Set();
  return header.map((written, place) => {
    let name = written.trim() || `column ${place + 1}`;
    while (taken.has(name.toLowerCase())) name += `_${place + 1}`;
    taken.add(name.toLowerCase());
    return name;
  });
}

/** The names of the columns, and an iterator over the rows. A short row ends in nulls. */
export function readCsv(csv, encoding) {
  const text = typeof csv === "string" ? csv.replace(/^\ufeff/, "") : decode(csv, encoding);
  if (text.includes("\0")) throw new Error("importCsv: this is not a text file; save it as CSV");
  const lines = split(text, findSeparator(text));
  const header = lines.next().value?.values;
  if (!header) throw new Error("importCsv: the file is empty");
  function* rows() {
    for (const { start, values } of lines) {
      if (values.slice(header.length).some((value) => value !== "")) {
        const fault = `has ${values.length} values and the first line has ${header.length}`;
        const remedy = "delete any lines above the header, and quote values that hold the separator";
        throw lineError(text, start, `${fault}; ${remedy}`);
      }
      yield header.map((_, place) => values[place] ?? null);
    }
  }
  return { columns: nameColumns(header), rows: rows() };
}

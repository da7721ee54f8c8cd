// The interface of the WebAssembly module. The argument is the version that it must report.
import { deepEqual, match, ok, rejects, throws } from "node:assert/strict";
import { test } from "node:test";
import { open } from "sqlite-vs-wasm";

async function imported(csv, encoding) {
  const db = await open();
  db.importCsv("t", csv, encoding);
  const [{ columns, rows }] = db.exec("SELECT * FROM t");
  return [columns, ...rows];
}

test("values come back as they went in", async () => {
  const db = await open();
  const values = [null, 3, 0.1, 2n ** 62n, "", "\ufeffДа\0🙂", "€".repeat(5000)];
  values.push(new Uint8Array([0, 255]), new Uint8Array());
  deepEqual(db.exec(`SELECT ${values.map(() => "?")}`, values)[0].rows, [values]);
  deepEqual(db.query("SELECT ?; SELECT ? AS b, vs_version() AS v -- end", [1, 2]), [
    { b: 2, v: process.argv[2] },
  ]);
});

test("it has a clock and random numbers, and no files", async () => {
  const [a, b] = [await open(), await open()];
  ok(Math.abs(a.query("SELECT unixepoch() AS t")[0].t - Date.now() / 1000) < 60);
  ok(a.query("SELECT random() AS r")[0].r !== b.query("SELECT random() AS r")[0].r);
  throws(() => a.exec("ATTACH 'other.db' AS other"), /unable to open/);
});

test("errors carry their message, and leave the database working", async () => {
  const db = await open();
  throws(() => db.exec("SELECT vs_fit('nowhere', 'x')"), /vs_fit: .*nowhere/);
  throws(() => db.exec("SELECT ?"), /more parameters/);
  throws(() => db.exec("SELECT ?", [undefined]), /parameter 1/);
  deepEqual(db.query("SELECT 1 AS one"), [{ one: 1 }]);
  db.close();
  throws(() => db.exec("SELECT 1"), /closed/);
});

test("a vs table survives export, and rolls back in the copy", async () => {
  const db = await open();
  db.exec("CREATE VIRTUAL TABLE log USING vs(wood); INSERT INTO log VALUES (1, 'oak'), (0, 'elm')");
  const copy = await open(db.export());
  copy.exec("BEGIN; DELETE FROM log; ROLLBACK; VACUUM");
  match(copy.query("SELECT vs_sql((SELECT vs_model FROM log), 'plain') AS rule")[0].rule, /wood = 'oak'/);
  await rejects(open(new Uint8Array(4096).fill(7)), /not a database/);
});

test("CSV files give the same rows however they were saved", async () => {
  const rows = [["a", "b c"], ['x,"y"\n', "é"], ["", null]];
  for (const separator of [",", ";", "\t", "|"]) {
    for (const end of ["\n", "\r\n", "\r"]) {
      const text = `a${separator}b c${end}"x,""y""\n"${separator}é${end}${end}""`;
      const marked = `\ufeff${text}`;
      for (const file of [text, marked, Buffer.from(marked)]) deepEqual(await imported(file), rows);
      deepEqual(await imported(Buffer.from(text, "latin1"), "windows-1252"), rows);
      deepEqual(await imported(Buffer.from(marked, "utf16le"), "utf-16le"), rows);
    }
  }
  deepEqual(await imported(",a,A\n1,2,3,\n"), [["column 1", "a", "A_3"], ["1", "2", "3"]]);
});

test("a file that cannot be split names its line, and leaves no table", async () => {
  const db = await open();
  throws(() => db.importCsv("t", "a,b\n1,2\n1,2,3\n"), /line 3 has 3 values/);
  throws(() => db.importCsv("t", 'a,b\n1,"2\n'), /line 2 opens a quotation/);
  throws(() => db.importCsv("t", "\n"), /empty/);
  throws(() => db.importCsv("t", Buffer.from("a\né", "latin1")), /not text in utf-8; choose its/);
  throws(() => db.importCsv("t", "PK\x03\x04\0"), /not a text file/);
  deepEqual(db.query("SELECT * FROM sqlite_schema"), []);
});

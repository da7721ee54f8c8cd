// Stands in for the sqlite3 shell: runs the SQL of standard input, and prints rows in list mode.
import { readFileSync } from "node:fs";
import { open } from "sqlite-vs-wasm";

const sql = readFileSync(0, "utf8").replace(/^\.load .*/, "");
for (const { rows } of (await open()).exec(sql)) {
  for (const row of rows) console.log(row.join("|"));
}

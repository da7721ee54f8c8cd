// SQLite with the extension built in, for browsers and Node.js. index.d.ts describes the interface.
// Each database is an instance of its own, so closing one gives all of its memory back.

import { readCsv } from "./csv.js";

const [ROW, DONE] = [100, 101];
const [INTEGER, REAL, TEXT, BLOB] = [1, 2, 3, 4];
const TRANSIENT = -1;
const FREE_ON_CLOSE_AND_RESIZE = 3;
const WASI_BAD_FILE = 8;
const SCRATCH_SIZE = 4096;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
let compiled;

async function compile() {
  const url = new URL("sqlite-vs.wasm", import.meta.url);
  if (url.protocol === "file:") {
    return WebAssembly.compile(process.getBuiltinModule("node:fs").readFileSync(url));
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot fetch ${url}: status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** The module is given a clock and random bytes. Whatever else the C library asks for fails. */
async function instantiate() {
  const system = {
    clock_time_get(clock, precision, time) {
      new DataView(c.memory.buffer).setBigUint64(time >>> 0, BigInt(Date.now()) * 1000000n, true);
      return 0;
    },
    random_get(start, size) {
      crypto.getRandomValues(new Uint8Array(c.memory.buffer, start >>> 0, size));
      return 0;
    },
  };
  const wasi = new Proxy(system, { get: (known, name) => known[name] ?? (() => WASI_BAD_FILE) });
  compiled ??= await compile();
  const c = (await WebAssembly.instantiate(compiled, { wasi_snapshot_preview1: wasi })).exports;
  c._initialize();
  return c;
}

export function quoteName(name) {
  return `"${name.replaceAll('"', '""')}"`;
}

export async function open(bytes) {
  return new Database(await instantiate(), bytes);
}

class Database {
  #exports;
  #db;
  // Sixteen bytes, where the functions of SQLite put what they return through pointers.
  #out;
  // The name "main".
  #main;
  // Short texts are bound from here, which saves importCsv two allocations for each value.
  #scratch;
  #scratchView;

  constructor(c, bytes) {
    this.#exports = c;
    this.#out = this.#copy(new Uint8Array(16));
    this.#main = this.#copy(encoder.encode("main"));
    this.#scratch = this.#copy(new Uint8Array(SCRATCH_SIZE));
    this.#check(c.sqlite3_open(this.#copy(encoder.encode(":memory:")), this.#out));
    this.#db = this.#returned(0);
    if (!bytes?.length) return;
    const [start, size] = [this.#copy(bytes), BigInt(bytes.length)];
    // Bytes 18 and 19 are 2 in a file that was in WAL mode, which a database in memory cannot be.
    if (bytes[18] === 2) this.#bytes(start + 18, 2).fill(1);
    this.#check(
      c.sqlite3_deserialize(this.#db, this.#main, start, size, size, FREE_ON_CLOSE_AND_RESIZE),
    );
    this.exec("PRAGMA schema_version");
  }

  exec(sql, parameters = []) {
    const results = [];
    let used = 0;
    for (const statement of this.#prepare(sql)) {
      const count = this.#c.sqlite3_bind_parameter_count(statement);
      if (used + count > parameters.length) {
        throw new Error(`the SQL has more parameters than the ${parameters.length} given`);
      }
      const rows = this.#run(statement, parameters.slice(used, (used += count)));
      const columns = this.#eachColumn(statement, (place) =>
        this.#string(this.#c.sqlite3_column_name(statement, place)),
      );
      if (columns.length) results.push({ columns, rows });
    }
    return results;
  }

  query(sql, parameters) {
    const { columns, rows } = this.exec(sql, parameters).at(-1) ?? { rows: [] };
    return rows.map((row) => Object.fromEntries(columns.map((name, place) => [name, row[place]])));
  }

  importCsv(table, csv, encoding = "utf-8") {
    const { columns, rows } = readCsv(csv, encoding);
    const name = quoteName(table);
    this.exec("SAVEPOINT import");
    try {
      this.exec(`CREATE TABLE ${name}(${columns.map((column) => `${quoteName(column)} TEXT`)})`);
      for (const insert of this.#prepare(`INSERT INTO ${name} VALUES (${columns.map(() => "?")})`)) {
        for (const row of rows) this.#run(insert, row);
      }
    } catch (error) {
      this.exec("ROLLBACK TO import; RELEASE import");
      throw error;
    }
    this.exec("RELEASE import");
    return columns;
  }

  export() {
    const start = this.#c.sqlite3_serialize(this.#db, this.#main, this.#out, 0);
    const size = this.#returned(0);
    if (size && !start) throw new Error("out of memory");
    const bytes = this.#bytes(start, size).slice();
    this.#c.sqlite3_free(start);
    return bytes;
  }

  close() {
    this.#exports = null;
  }

  get #c() {
    if (!this.#exports) throw new Error("the database is closed");
    return this.#exports;
  }

  /** Yields each statement of the text, and finalizes it when the caller has done with it. */
  *#prepare(sql) {
    const text = this.#copy(encoder.encode(sql));
    try {
      for (let next = text; this.#bytes(next, 1)[0]; ) {
        this.#check(this.#c.sqlite3_prepare_v2(this.#db, next, -1, this.#out, this.#out + 4));
        const statement = this.#returned(0);
        next = this.#returned(1);
        try {
          if (statement) yield statement;
        } finally {
          this.#c.sqlite3_finalize(statement);
        }
      }
    } finally {
      this.#c.sqlite3_free(text);
    }
  }

  #run(statement, values) {
    values.forEach((value, place) => this.#check(this.#bind(statement, place + 1, value)));
    const rows = [];
    let code;
    while ((code = this.#c.sqlite3_step(statement)) === ROW) {
      rows.push(this.#eachColumn(statement, (place) => this.#column(statement, place)));
    }
    if (code !== DONE) this.#check(code);
    this.#c.sqlite3_reset(statement);
    return rows;
  }

  #bind(statement, place, value) {
    const c = this.#c;
    const isText = typeof value === "string";
    if (isText && value.length * 3 <= SCRATCH_SIZE) {
      // A view is emptied when the memory grows.
      if (!this.#scratchView?.length) this.#scratchView = this.#bytes(this.#scratch, SCRATCH_SIZE);
      const { written } = encoder.encodeInto(value, this.#scratchView);
      return c.sqlite3_bind_text(statement, place, this.#scratch, written, TRANSIENT);
    }
    if (value === null) return c.sqlite3_bind_null(statement, place);
    if (typeof value === "boolean" || Number.isSafeInteger(value)) value = BigInt(value);
    if (typeof value === "number") return c.sqlite3_bind_double(statement, place, value);
    if (typeof value === "bigint" && BigInt.asIntN(64, value) === value) {
      return c.sqlite3_bind_int64(statement, place, value);
    }
    if (!isText && !(value instanceof Uint8Array)) {
      throw new TypeError(`parameter ${place} is not a value that SQLite can store: ${value}`);
    }
    const bytes = isText ? encoder.encode(value) : value;
    const start = this.#copy(bytes);
    const bind = isText ? c.sqlite3_bind_text : c.sqlite3_bind_blob;
    const code = bind(statement, place, start, bytes.length, TRANSIENT);
    c.sqlite3_free(start);
    return code;
  }

  #eachColumn(statement, read) {
    const length = this.#c.sqlite3_column_count(statement);
    return Array.from({ length }, (_, place) => read(place));
  }

  #column(statement, place) {
    const c = this.#c;
    const type = c.sqlite3_column_type(statement, place);
    if (type === REAL) return c.sqlite3_column_double(statement, place);
    if (type === INTEGER) {
      const integer = c.sqlite3_column_int64(statement, place);
      return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
    }
    if (type !== TEXT && type !== BLOB) return null;
    const start = (type === TEXT ? c.sqlite3_column_text : c.sqlite3_column_blob)(statement, place);
    const bytes = this.#bytes(start, c.sqlite3_column_bytes(statement, place));
    return type === TEXT ? decoder.decode(bytes) : bytes.slice();
  }

  #check(code) {
    if (code) throw new Error(this.#string(this.#c.sqlite3_errmsg(this.#db)));
  }

  /** A view, which is good only until the next call that may grow the memory. */
  #bytes(start, size) {
    return new Uint8Array(this.#c.memory.buffer, start >>> 0, size);
  }

  #returned(place) {
    return new Uint32Array(this.#c.memory.buffer, this.#out, 2)[place];
  }

  #string(start) {
    const rest = this.#bytes(start);
    return decoder.decode(rest.subarray(0, rest.indexOf(0)));
  }

  /** Copies bytes into the module's memory, with a zero after them. */
  #copy(bytes) {
    const start = this.#c.sqlite3_malloc(bytes.length + 1) >>> 0;
    if (!start) throw new Error("out of memory");
    const copy = this.#bytes(start, bytes.length + 1);
    copy.set(bytes);
    copy[bytes.length] = 0;
    return start;
  }
}

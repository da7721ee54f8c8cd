/** An integer is a bigint only where a number would lose digits. A model is a Uint8Array. */
export type Value = null | number | bigint | string | Uint8Array;
export type Parameter = Value | boolean;

export interface Result {
  columns: string[];
  rows: Value[][];
}

/** A database in memory. Its methods throw SQLite's and the extension's messages as Errors. */
export interface Database {
  /** Runs statements, and gives a result for each that has columns. They take `parameters` in turn. */
  exec(sql: string, parameters?: Parameter[]): Result[];
  /** The rows of the last result, as objects. */
  query(sql: string, parameters?: Parameter[]): Record<string, Value>[];
  /**
   * Makes a table of text from a CSV file whose first line names the columns, and gives the names.
   * Bytes are read in `encoding`, which is any that TextDecoder knows, and by default UTF-8.
   */
  importCsv(table: string, csv: string | Uint8Array | ArrayBuffer, encoding?: string): string[];
  /** The database as the bytes of an SQLite file. */
  export(): Uint8Array;
  close(): void;
}

/** Opens an empty database, or a copy of the SQLite file in `bytes`. */
export function open(bytes?: Uint8Array): Promise<Database>;

/** A name as SQL writes it. */
export function quoteName(name: string): string;

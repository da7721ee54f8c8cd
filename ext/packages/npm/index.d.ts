/** A connection that can load extensions, such as that of node:sqlite or better-sqlite3. */
export interface Database {
  loadExtension(path: string): unknown;
}

/** The path of the library, for any host that loads extensions. */
export function getLoadablePath(): string;

/** Adds the vs_* SQL functions to a connection. */
export function load(db: Database): void;

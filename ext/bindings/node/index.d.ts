/** The library's file, for anything that loads SQLite extensions. */
export function getLoadablePath(): string;

/** Adds the functions to a connection, such as one of better-sqlite3. */
export function load(db: { loadExtension(path: string): unknown }): void;

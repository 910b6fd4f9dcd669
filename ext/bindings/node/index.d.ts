/** The library's file, for anything that loads SQLite extensions. */
export function getLoadablePath(): string;

/** Adds the functions to a connection, such as one of node:sqlite, better-sqlite3 or bun:sqlite. */
export function load(db: { loadExtension(path: string): unknown }): void;

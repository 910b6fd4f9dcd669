// The example page's worker: a table in, its report out.
import sqlite3InitModule from "./sqlite3-bundler-friendly.mjs";

/** @param {string} name */
const quoted = (name) => `"${name.replaceAll('"', '""')}"`;

/** @param {{ name: string, columns: string[], rows: (string | number)[][] }} table */
async function reportOn({ name, columns, rows }) {
  const sqlite3 = await sqlite3InitModule();
  const db = new sqlite3.oo1.DB(":memory:");
  const names = columns.map(quoted).join(", ");
  db.exec(`CREATE TABLE ${quoted(name)}(${names})`);
  const insert = db.prepare(`INSERT INTO ${quoted(name)}(_rowid_, ${names}) VALUES (?${", ?".repeat(columns.length)})`);
  db.transaction(() => rows.forEach((row) => insert.bind(row).stepReset()));
  insert.finalize();
  return db.selectValue("SELECT outlier_report(?)", [quoted(name)]);
}

onmessage = ({ data }) =>
  reportOn(data).then(
    (report) => postMessage({ report }),
    (error) => postMessage({ error: error.message }),
  );

// The Node.js host of interfaces.py: times each line of its input as SQL.
"use strict";

const Database = require("../../build/hosts/node/node_modules/better-sqlite3");
const outlier = require("../..");

const db = new Database(process.argv[2]);
outlier.load(db);
for (const sql of require("node:fs").readFileSync(0, "utf8").trim().split("\n")) {
  const start = process.hrtime.bigint();
  db.exec(sql);
  console.log(Number(process.hrtime.bigint() - start) / 1e9);
}

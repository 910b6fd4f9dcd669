"use strict";

const path = require("node:path");

/** @type {typeof import("./index").getLoadablePath} */
function getLoadablePath() {
  const suffix = process.platform === "win32" ? "dll" : process.platform === "darwin" ? "dylib" : "so";
  return path.join(__dirname, "..", "..", "..", `outlier.${suffix}`);
}

/** @type {typeof import("./index").load} */
function load(db) {
  db.loadExtension(getLoadablePath());
}

module.exports = { getLoadablePath, load };

"use strict";

const fs = require("node:fs");
const path = require("node:path");

const ROOT = path.join(__dirname, "..", "..", "..");

/** A program names its loader, and so its C library, in its first page. */
function runsOnMusl() {
  const page = Buffer.alloc(4096);
  const program = fs.openSync(process.execPath, "r");
  try {
    fs.readSync(program, page);
  } finally {
    fs.closeSync(program);
  }
  return page.includes("ld-musl");
}

/** The folder that `make dist` has for this platform, and the library's name in it. */
function platformFiles() {
  const { platform, arch } = process;
  if (platform === "win32") return [`windows-${arch}`, "outlier.dll"];
  if (platform === "darwin") return [`macos-${arch}`, "outlier.dylib"];
  const libc = platform === "linux" && runsOnMusl() ? "-musl" : "";
  return [`${platform}-${arch}${libc}`, "outlier.so"];
}

/** @type {typeof import("./index").getLoadablePath} */
function getLoadablePath() {
  const [folder, name] = platformFiles();
  const builtHere = path.join(ROOT, name);
  const found = [builtHere, path.join(ROOT, folder, name)].find((file) => fs.existsSync(file));
  if (found) return found;
  const cure = fs.existsSync(path.join(ROOT, "Makefile")) ? `run make in ${ROOT}` : "install it from source";
  throw new Error(`sqlite-outlier has no library for ${folder}; ${cure}`);
}

/** @type {typeof import("./index").load} */
function load(db) {
  db.loadExtension(getLoadablePath());
}

module.exports = { getLoadablePath, load };

// Serves the working folder to Chromium on the loopback address. wasm.test runs it.
//   workers FILE...  runs each worker in a page of its own, and prints its message
//   drop FILE...     drops each file on the example page, and prints what that shows and requests
"use strict";
/* global DataTransfer, File, Worker, URL */

const { execSync } = require("node:child_process");
const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const { chromium } = require("playwright-core");

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm" };

function serve(request, response) {
  const file = path.join(".", new URL(request.url, "http://host").pathname.replace(/\/$/, "/index.html"));
  response.setHeader("Content-Type", TYPES[path.extname(file)] ?? "text/plain");
  response.end(fs.existsSync(file) ? fs.readFileSync(file) : "");
}

async function workers(context, address, files) {
  for (const file of files) {
    const page = await context.newPage();
    await page.goto(address);
    const message = await page.evaluate((name) => new Promise((resolve, reject) => {
      const worker = new Worker(name, { type: "module" });
      worker.onmessage = (event) => resolve(event.data);
      worker.onerror = (event) => reject(new Error(event.message));
    }), file);
    console.log(typeof message === "string" ? message : JSON.stringify(message));
    await page.close();
  }
}

async function drop(context, address, files) {
  const requests = new Set();
  context.on("request", (request) => {
    if (!request.url().startsWith("blob:")) requests.add(`${request.method()} ${request.url().replace(address, "/")}`);
  });
  const page = await context.newPage();
  await page.goto(address);
  for (const file of files) {
    const dataTransfer = await page.evaluateHandle(([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    }, [file, [...fs.readFileSync(file)]]);
    await page.dispatchEvent("header", "drop", { dataTransfer });
    console.log(await page.locator("output", { hasText: file, hasNotText: "Checking" }).textContent());
    if (await page.locator("iframe").isHidden()) continue;
    const report = page.frameLocator("iframe");
    console.log(`${await report.locator("h1").textContent()}: ${await report.locator(".verdict").textContent()}`);
  }
  console.log(`requests: ${[...requests].sort().join(", ")}`);
}

async function main([task, ...files]) {
  const server = http.createServer(serve);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const browser = await chromium.launch({ executablePath: execSync("command -v chromium").toString().trim() });
  try {
    await { workers, drop }[task](await browser.newContext(), `http://127.0.0.1:${server.address().port}/`, files);
  } finally {
    await browser.close();
    server.close();
  }
}

main(process.argv.slice(2));

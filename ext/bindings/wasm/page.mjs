// The example page: reads a CSV file, has the worker check it, and shows the report.
/* global Papa */

const input = /** @type {HTMLInputElement} */ (document.querySelector("input"));
const output = /** @type {HTMLOutputElement} */ (document.querySelector("output"));
const link = /** @type {HTMLAnchorElement} */ (document.querySelector("a"));
const frame = /** @type {HTMLIFrameElement} */ (document.querySelector("iframe"));

/** @type {Worker | undefined} */
let worker;

/**
 * The header and the rows, each of which starts with its number in a spreadsheet.
 * @param {File} file
 */
async function readTable(file) {
  const text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  // From the header alone, since rows would mislead with their decimal commas.
  const { delimiter } = Papa.parse(text.match(/[^\r\n]+/)?.[0] ?? "").meta;
  /** @type {Papa.ParseResult<string[]>} */
  const { data, errors } = Papa.parse(text, { delimiter });
  if (errors.length > 0) throw new Error(`row ${(errors[0].row ?? 0) + 1}: ${errors[0].message}`);
  const [header, ...rows] = data
    .map((cells, index) => [index + 1, ...cells])
    .filter((row) => row.length > 2 || row[1] !== "");
  if (!header) throw new Error("the file is empty");
  const ragged = rows.find((row) => row.length !== header.length);
  if (ragged) {
    throw new Error(`row ${ragged[0]} does not have the header's ${header.length - 1} cells`);
  }
  return { name: file.name, columns: header.slice(1), rows };
}

/**
 * A worker for each file, so that a new file need not wait for a long check.
 * @param {Awaited<ReturnType<typeof readTable>>} table
 * @returns {Promise<string>}
 */
function reportOn(table) {
  const own = (worker = new Worker("worker.mjs", { type: "module" }));
  return new Promise((resolve, reject) => {
    own.onmessage = ({ data }) => (data.error ? reject(new Error(data.error)) : resolve(data.report));
    own.onerror = () => reject(new Error("SQLite could not be started"));
    own.postMessage(table);
  });
}

/** @param {File | undefined} file */
async function check(file) {
  if (!file) return;
  worker?.terminate();
  URL.revokeObjectURL(link.href);
  link.hidden = frame.hidden = true;
  output.value = `Checking ${file.name}…`;
  try {
    const report = await reportOn(await readTable(file));
    frame.src = link.href = URL.createObjectURL(new Blob([report], { type: "text/html" }));
    link.hidden = frame.hidden = false;
    output.value = `Checked ${file.name}.`;
  } catch (error) {
    const isEncoding = error instanceof TypeError; // as TextDecoder throws
    output.value = `${file.name}: ${isEncoding ? "save it as CSV in UTF-8" : /** @type {Error} */ (error).message}`;
  }
}

input.addEventListener("change", () => check(input.files?.[0]));
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  check(event.dataTransfer?.files[0]);
});

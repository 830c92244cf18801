// Sending a file of polymers, values or papers, and generating candidates.

import { get, poll, send, sendFile } from "../common/api.js";
import { field, fill, form, h, panel, select, table } from "../common/dom.js";
import { url } from "../common/navigation.js";
import { count, quantity } from "../common/quantities.js";
import { progress, rejections, rejectionTable, state } from "./jobs.js";

const KINDS = [
  ["polymers", "Polymers"],
  ["values", "Property values"],
  ["papers", "Papers"],
];
const OPTIONS = {
  polymers: ["collection", "column", "sheet"],
  values: ["collection", "column", "sheet", "units"],
  papers: [],
};
const MEGABYTES = { polymers: 200, values: 20, papers: 20 };

export function upload(query, signal) {
  const text = (name, label, placeholder) => field(label, h("input", { name, placeholder }));
  const options = {
    collection: text("collection", "Collection", "the file's name"),
    column: text("column", "Column of polymers", "found by itself"),
    sheet: text("sheet", "Sheet", "found by itself"),
    units: text("units", "Units that the file lacks", "tg=C, density=g/cm3"),
  };
  const shown = h(".fields");
  const offer = () =>
    fill(
      shown,
      field("It holds", kind),
      OPTIONS[kind.value].map((name) => options[name]),
    );
  const kind = select({ name: "kind", onchange: offer }, KINDS);
  offer();
  const file = h("input", { type: "file", name: "file", required: true, "aria-label": "File" });
  const hint =
    "Choose or drop a table (CSV, SMI, Excel, Parquet, JSON) or references (RIS, BibTeX, PubMed)";
  const sending = form(
    ".stack",
    (fields, outcome) => store(fields, outcome, signal),
    h(
      "label.drop",
      { ondragover: (event) => event.preventDefault(), ondrop: (event) => dropInto(file, event) },
      hint,
      file,
    ),
    shown,
    h("button.primary", {}, "Upload"),
  );
  const whole = (name, label, value) =>
    field(label, h("input", { name, type: "number", min: 0, value, required: true }));
  const generating = form(
    ".stack",
    async (fields, outcome) =>
      follow(await send("generate", { ...fields, elements: [fields.elements] }), outcome, signal),
    h("p.muted", {}, "Recombine fragments of the catalogue into hypothetical polymers."),
    h(
      ".fields",
      {},
      whole("count", "How many", 1000),
      whole("seed", "Seed", 1),
      text("elements", "Only these elements", "any"),
    ),
    h("button", {}, "Generate"),
  );
  return h(
    ".page.narrow",
    {},
    h("h1", {}, "Add to the database"),
    panel("Upload a file", sending),
    panel("Generate candidates", generating),
  );
}

function dropInto(input, event) {
  event.preventDefault();
  input.files = event.dataTransfer.files;
}

async function store({ kind, file, units, ...options }, outcome, signal) {
  // A browser reports the server's own early refusal only as a broken connection.
  if (file.size > 1e6 * MEGABYTES[kind])
    throw new Error(`The limit is ${MEGABYTES[kind]} MB. Use the command line.`);
  const [bar, step] = [h("progress", { value: 0 }), h(".muted", {}, "Sending…")];
  fill(outcome, bar, step);
  const onProgress = (share) => {
    if (share < 1) return (bar.value = share);
    bar.removeAttribute("value");
    fill(step, "Reading…");
  };
  const answer = await sendFile(
    `uploads/${kind}`,
    { ...options, units: units?.split(",") },
    file,
    onProgress,
  );
  if (kind === "polymers") return follow(answer, outcome, signal);
  return kind === "values" ? storedValues(answer) : storedPapers(answer);
}

async function follow(job, outcome, signal) {
  const summary = () => [
    h(".toolbar", {}, h("h2", {}, job.description), state(job)),
    progress(job),
  ];
  await poll(signal, 400, async () => {
    job = await get(`jobs/${job.id}`, {}, signal);
    fill(outcome, summary());
    return job.state === "running";
  });
  const href = url("/", { collection: job.description });
  return [
    summary(),
    job.added + job.known > 0 && h("p", {}, h("a.button.primary", { href }, "Show these polymers")),
    job.rejected > 0 && (await rejections(job, signal)),
  ];
}

function storedValues({ counts, rejected, rejections }) {
  const columns = {
    Property: (row) => quantity(row.property).label,
    Method: (row) => row.method,
    Values: (row) => count(row.values),
    New: (row) => count(row.added),
  };
  return [
    table(columns, counts.rows, "No value was stored."),
    counts.notes.map((note) => h("p.notice", {}, note)),
    rejected > 0 && [h("h2", {}, "Rejected values"), rejectionTable(rejections, rejected)],
  ];
}

function storedPapers({ rows: [{ papers, new_papers }], notes }) {
  const summary = `Papers read: ${count(papers)}, of which new: ${count(new_papers)}.`;
  return [summary, ...notes].map((text) => h("p", {}, text));
}

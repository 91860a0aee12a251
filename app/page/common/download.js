// Saving a file from the server. It is fetched rather than linked to, since a link cannot carry the key.

import { request } from "./api.js";
import { element, plural } from "./dom.js";
import { dismiss, hint, notify } from "./notices.js";

// A spreadsheet takes TSV's quotation marks for its own, and so runs the lines of a dialogue together.
const FORMATS = {
  "For people": { xlsx: "Excel", csv: "CSV" },
  "For translation tools": { tmx: "TMX", xliff: "XLIFF 1.2", xliff2: "XLIFF 2", po: "PO" },
  "For scripts": {
    tsv: "TSV (for scripts)",
    jsonl: "JSON Lines",
    zip: "Two text files",
    json: "JSON",
    links: "Sentence numbers",
  },
};

export function offerFormats(select, { except = [] } = {}) {
  for (const [label, formats] of Object.entries(FORMATS)) {
    const offered = Object.entries(formats).filter(([value]) => !except.includes(value));
    select.append(element("optgroup", { label }, ...offered.map(([value, name]) => new Option(name, value))));
  }
}

/** `path` is that of a job, a memory or a model. */
export async function download(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== "");
  notify("download", "Preparing the download…");
  try {
    const reply = await request(`${path}/download?${new URLSearchParams(given)}`);
    const href = URL.createObjectURL(await reply.blob());
    element("a", { href, download: fileName(reply.headers.get("Content-Disposition")) }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    const leftOut = Number(reply.headers.get("X-Left-Out"));
    if (leftOut) hint(`This format holds pairs only: ${plural(leftOut, "one-sided link")} left out.`);
  } finally {
    dismiss("download");
  }
}

function fileName(disposition) {
  const encoded = disposition.match(/filename\*=utf-8''([^;]+)/i);
  return encoded ? decodeURIComponent(encoded[1]) : disposition.match(/filename="([^"]+)"/)[1];
}

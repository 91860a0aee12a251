// A job's result as a file. It is fetched rather than linked to, since a link cannot carry the key.

import { jobPath, request } from "./api.js";
import { element, plural } from "./dom.js";
import { dismiss, hint, notify } from "./notices.js";

export const CORPUS_FORMATS = {
  tmx: "TMX",
  xliff: "XLIFF 1.2",
  xliff2: "XLIFF 2",
  xlsx: "Excel",
  csv: "CSV",
  tsv: "TSV",
  jsonl: "JSON Lines",
  zip: "Two text files",
};

export function offerFormats(select, formats) {
  select.append(...Object.entries(formats).map(([value, label]) => element("option", { value }, label)));
}

export async function download(job, query) {
  const given = Object.entries(query).filter(([, value]) => value !== "");
  notify("download", "Preparing the download…");
  try {
    const reply = await request(`${jobPath(job.id)}/download?${new URLSearchParams(given)}`);
    const href = URL.createObjectURL(await reply.blob());
    const [, name] = reply.headers.get("Content-Disposition").match(/filename\*=UTF-8''([^;]+)/);
    element("a", { href, download: decodeURIComponent(name) }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    const leftOut = Number(reply.headers.get("X-Left-Out"));
    if (leftOut) hint(`This format holds pairs only: ${plural(leftOut, "one-sided link")} left out.`);
  } finally {
    dismiss("download");
  }
}

// The form that starts a job.

import { api } from "./api.js";
import { dismiss, hint } from "./notices.js";

const DOCUMENTS = "Drop or choose: TXT, DOCX, PDF, EPUB, HTML, Markdown, subtitles";
const KINDS = {
  align: { verb: "Align", needs: 2, slots: [["Source", DOCUMENTS], ["Translation", DOCUMENTS]] },
  mine: { verb: "Mine", needs: 2, slots: [["One language", DOCUMENTS], ["The other", DOCUMENTS]] },
  filter: {
    verb: "Filter",
    needs: 1,
    slots: [
      ["Corpus", "Drop or choose: TMX, XLIFF, TSV, CSV, Excel, JSON Lines"],
      ["Second file", "Only for a corpus with a file for each language"],
    ],
  },
};

export function setUpUpload(form, signal) {
  const zones = [...form.querySelectorAll(".drop")];
  const { kind, source_lang, target_lang, start, swap, clear } = form.elements;
  let files = [null, null];

  function show() {
    const { verb, needs, slots } = KINDS[kind.value];
    zones.forEach((zone, slot) => {
      zone.classList.toggle("filled", Boolean(files[slot]));
      zone.querySelector("b").textContent = slots[slot][0];
      zone.querySelector("span").textContent = files[slot]?.name ?? slots[slot][1];
    });
    form.querySelector("#lines").hidden = kind.value === "filter";
    start.textContent = verb;
    start.disabled = files.filter(Boolean).length < needs;
  }

  function take(given, slot) {
    if (given.length > 2) hint("Give one file, or two.");
    else if (given.length === 2) files = [...given];
    else if (given.length) files[slot] = given[0];
    show();
  }

  function drop(event) {
    const slot = zones.findIndex((zone) => zone.contains(event.target));
    take(event.dataTransfer.files, slot >= 0 ? slot : files[0] ? 1 : 0);
  }

  zones.forEach((zone, slot) => {
    const input = zone.querySelector("input");
    input.onchange = () => {
      take(input.files, slot);
      input.value = "";
    };
  });
  addEventListener("drop", drop, { signal });
  form.querySelector(".tabs").onchange = show;
  swap.onclick = () => {
    files.reverse();
    [source_lang.value, target_lang.value] = [target_lang.value, source_lang.value];
    show();
  };
  clear.onclick = () => {
    files = [null, null];
    show();
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    dismiss("error");
    Object.assign(start, { disabled: true, textContent: "Uploading…" });
    const job = await api("jobs", { body: jobRequest(form.elements, files) }).finally(show);
    if (!signal.aborted) location.hash = `/jobs/${job.id}`;
  };
  show();
}

function jobRequest({ kind, source_lang, target_lang, lines }, files) {
  const options = {
    source_lang: source_lang.value.trim() || undefined,
    target_lang: target_lang.value.trim() || undefined,
    lines: (kind.value !== "filter" && lines.checked) || undefined,
  };
  const body = new FormData();
  body.append("kind", kind.value);
  body.append("options", JSON.stringify(options));
  for (const file of files.filter(Boolean)) body.append("files", file);
  return body;
}

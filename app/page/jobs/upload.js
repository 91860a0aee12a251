// The form that starts a job.

import { startJob } from "../common/api.js";
import { clearProblem, fillIn, onSubmit, showFieldsFor, showProblem } from "../common/forms.js";
import { asTyped } from "../common/languages.js";
import { hint } from "../common/notices.js";
import { problemOf } from "./status.js";

const DOCUMENTS = "Drop or choose: Word, PDF, EPUB, HTML, Markdown, subtitles, text";
// `verbs` label the button for one file and for two. A kind that has no verb for one file needs two.
const KINDS = {
  align: {
    purpose: "Pairs the sentences of a document and its translation, or of one file that holds both languages.",
    verbs: ["Align one bilingual file", "Align"],
    slots: [
      ["Source", DOCUMENTS],
      ["Translation", "Leave this empty if the source holds both languages"],
    ],
  },
  mine: {
    purpose: "Finds the sentences that translate each other in two texts on the same subject, in any order.",
    verbs: [null, "Mine"],
    slots: [
      ["One language", DOCUMENTS],
      ["The other", DOCUMENTS],
    ],
  },
  filter: {
    purpose: "Scores sentences that are paired already, and rejects the bad pairs.",
    verbs: ["Filter", "Filter"],
    slots: [
      ["Corpus", "Drop or choose: Excel, TMX, XLIFF, PO, CSV, TSV, JSON Lines"],
      ["Second file", "Only for a corpus with a file for each language"],
    ],
  },
};

// The last job's files stay at hand, so that a setting can be changed without choosing them again.
let lastSent = {};

/** `earlier` is a job to fill the form in from. */
export function setUpUpload(form, earlier, signal) {
  const zones = [...form.querySelectorAll(".drop")];
  const { kind, source_lang, target_lang, start, swap, clear } = form.elements;
  let files = earlier && earlier.id === lastSent.id ? [...lastSent.files] : [null, null];

  function show() {
    const { purpose, verbs, slots } = KINDS[kind.value];
    zones.forEach((zone, slot) => {
      const wanted = earlier?.files?.[slot];
      zone.classList.toggle("filled", Boolean(files[slot]));
      zone.querySelector("b").textContent = slots[slot][0];
      zone.querySelector("span").textContent =
        files[slot]?.name ?? (wanted ? `Choose ${wanted} again` : slots[slot][1]);
    });
    form.querySelector("#purpose").textContent = purpose;
    showFieldsFor(form, kind.value);
    const verb = verbs[files.filter(Boolean).length - 1];
    Object.assign(start, { textContent: verb ?? verbs[1], disabled: !verb });
    clearProblem(form);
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
    // One file holds both sides, so only its languages change places.
    if (files.every(Boolean)) files.reverse();
    [source_lang.value, target_lang.value] = [target_lang.value, source_lang.value];
    show();
  };
  clear.onclick = () => {
    files = [null, null];
    show();
  };
  onSubmit(form, async ({ kind, columns, ...options }) => {
    options.columns = columns?.split(/[,，]/).map((column) => column.trim());
    const { id } = await startJob(kind, options, { files: files.filter(Boolean) });
    lastSent = { id, files };
  });
  if (earlier) fillInFrom(form, earlier);
  show();
  const problem = earlier && problemOf(earlier);
  if (problem) showProblem(form, problem);
}

function fillInFrom(form, { kind, options }) {
  const { source_lang = "", target_lang = "" } = options;
  fillIn(form, { ...options, kind, source_lang: asTyped(source_lang), target_lang: asTyped(target_lang) });
}

// Telling the user of edits that are not saved: as the server fails, as the job is gone, or in a conflict.

import { jobPath } from "../../common/api.js";
import { element, link, plural } from "../../common/dom.js";
import { language } from "../../common/languages.js";
import { dismiss, notify } from "../../common/notices.js";
import { SIDES } from "./edits.js";

export function showTrouble(session) {
  show(`failure ${session.jobId}`, session.isDeleted ? deletion(session) : failure(session));
  show(`conflict ${session.jobId}`, !session.isDeleted && conflict(session));
}

function show(name, trouble) {
  if (trouble) notify(name, element("div", {}, ...trouble.parts), { kind: "error", actions: trouble.actions });
  else dismiss(name);
}

function failure(session) {
  if (!session.failure || !session.pending.length) return null;
  const edits = plural(session.pending.length, "edit");
  return {
    parts: [jobLink(session), `: ${edits} not saved yet, and kept in this browser. ${session.failure.message}`],
    actions: { "Try now": () => session.save() },
  };
}

function deletion(session) {
  const edits = [...session.refused, ...session.pending];
  if (!edits.length) return null;
  const lines = edits.flat().flatMap(({ inserted }) => versionLines("Mine", inserted));
  return {
    parts: [`${session.title} was deleted, so ${plural(edits.length, "edit")} cannot be saved.`, versions(lines)],
    actions: { Discard: () => session.abandon() },
  };
}

function conflict(session) {
  const splices = session.conflict();
  if (!splices.length) return null;
  const lines = splices.flatMap(({ removed, inserted }) => [
    element("tr", {}, element("th", { colSpan: 4 }, sentenceNumbers(removed, session.about))),
    ...versionLines("Theirs", removed),
    ...versionLines("Mine", inserted),
  ]);
  const cause = session.refusal ?? "another tab changed the same sentences first.";
  return {
    parts: [jobLink(session), `: ${cause}`, versions(lines)],
    actions: {
      "Keep theirs": () => session.resolve({ keepMine: false }),
      "Keep mine": () => session.resolve({ keepMine: true }),
    },
  };
}

const jobLink = ({ jobId, title }) => link(title, `#/${jobPath(jobId)}`);

const versions = (lines) => element("div", { className: "versions", tabIndex: 0 }, element("table", {}, ...lines));

function versionLines(whose, rows) {
  const cell = (text, properties) => element("td", properties, text);
  return rows.map((row, n) => {
    const texts = SIDES.map((side) => cell(row[side].map(({ text }) => text).join(" ") || "–", { dir: "auto" }));
    const status = cell(row.status === "auto" ? "not checked" : row.status, { className: "muted" });
    return element("tr", {}, cell(n ? "" : whose), ...texts, status);
  });
}

/** Such as "English 4–5, Chinese 3", by the numbers that stand beside the sentences. */
function sentenceNumbers(rows, languages) {
  const named = SIDES.map((side) => {
    const numbers = rows.flatMap((row) => row[side]).flatMap(({ id }) => (id === null ? [] : id + 1));
    const ends = new Set([Math.min(...numbers), Math.max(...numbers)]);
    return numbers.length && `${language(languages[`${side}_lang`]).name} ${[...ends].join("–")}`;
  });
  return named.filter(Boolean).join(", ");
}

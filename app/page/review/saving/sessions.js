// The reviews opened in this tab. Each goes on saving, and reporting trouble, after its screen is left.

import { element, plural } from "../../dom.js";
import { dismiss, notify } from "../../notices.js";
import { Session } from "./session.js";

const sessions = new Map();

export async function openSession(jobId) {
  if (!sessions.has(jobId)) sessions.set(jobId, watched(new Session(jobId)));
  const session = sessions.get(jobId);
  await session.refresh();
  if (!session.about) throw session.failure;
  return session;
}

function watched(session) {
  let refusedShown = 0;
  session.addEventListener("state", () => {
    showFailure(session);
    if (session.refused.length !== refusedShown) showRefused(session);
    refusedShown = session.refused.length;
  });
  return session;
}

function showFailure(session) {
  const name = `failure ${session.jobId}`;
  if (!session.failure || !session.pending.length) return dismiss(name);
  const text = `${plural(session.pending.length, "edit")} not saved yet, and kept in this browser.`;
  const actions = { "Try now": () => session.save() };
  notify(name, `${text} ${session.failure.message}`, { kind: "error", actions });
}

function showRefused(session) {
  const name = `refused ${session.jobId}`;
  if (!session.refused.length) return dismiss(name);
  const isOwn = (row) => row.status !== "auto" || row.corrected;
  const rows = session.refused.flat().flatMap(({ inserted }) => inserted.filter(isOwn));
  const cell = (side) => element("td", { dir: "auto" }, side.map(({ text }) => text).join(" "));
  const content = element(
    "div",
    {},
    `${plural(session.refused.length, "edit")} could not be applied, most likely as another tab changed those links. Yours:`,
    element("table", {}, ...rows.map((row) => element("tr", {}, cell(row.source), cell(row.target)))),
  );
  notify(name, content, { kind: "error", actions: { "Discard mine": () => session.dismissRefused() } });
}

addEventListener("beforeunload", (event) => {
  if ([...sessions.values()].some((session) => session.pending.length)) event.preventDefault();
});

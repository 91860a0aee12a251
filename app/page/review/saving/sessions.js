// The reviews opened in this tab. Each goes on saving, and reporting trouble, after its screen is left.

import { plural } from "../../common/dom.js";
import { hint } from "../../common/notices.js";
import { Session } from "./session.js";
import { showTrouble } from "./trouble.js";
import { takeUnsaved } from "./unsaved.js";

const sessions = new Map();

export async function openSession(jobId, title) {
  const session = sessionOf(jobId, title);
  await session.refresh();
  if (!session.about) throw session.failure;
  return session;
}

/** Saves the edits that closed tabs have left, whichever screen is shown. */
export function resumeUnsaved() {
  takeUnsaved(async (jobId, left) => {
    const session = sessionOf(jobId, left.title ?? "a review");
    await session.adopt(left);
    if (!left.pending.length || session.pending.length || session.refused.length) return;
    hint(`Saved ${plural(left.pending.length, "edit")} that a closed tab had left, in ${session.title}.`);
  });
}

function sessionOf(jobId, title) {
  if (!sessions.has(jobId)) {
    const session = new Session(jobId, title);
    session.addEventListener("state", () => showTrouble(session));
    sessions.set(jobId, session);
  }
  return sessions.get(jobId);
}

addEventListener("beforeunload", (event) => {
  if ([...sessions.values()].some((session) => session.pending.length)) event.preventDefault();
});

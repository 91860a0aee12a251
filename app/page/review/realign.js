// Asking the server to align again around the user's changes. Its answer is an edit like any other.

import { api } from "../common/api.js";
import { plural } from "../common/dom.js";
import { dismiss, hint, notify } from "../common/notices.js";

const running = new Set();

export async function realign(bench) {
  const { session } = bench;
  if (running.has(session)) return;
  running.add(session);
  notify("realign", "Realigning…");
  try {
    const { edit, more } = await proposal(session);
    if (!bench.table.container.isConnected) return;
    if (!edit.length) return hint("Nothing to realign: correct or confirm a link first.");
    if (!session.perform(edit)) return hint("Those links were edited meanwhile. Realign again.");
    bench.refind("nearest");
    hint(`Realigned: ${plural(newLinks(edit), "new link")}.${more ? " Realign again for the rest." : ""}`);
  } finally {
    running.delete(session);
    dismiss("realign");
  }
}

async function proposal(session) {
  await session.save();
  if (session.failure) throw session.failure;
  const [rows, { revision }] = [[...session.rows], session];
  try {
    const { splices, more } = await api(`${session.path}/realign`, { json: { revision } });
    const edit = splices.map(({ start, count, rows: inserted }) => {
      return { start, removed: rows.slice(start, start + count), inserted };
    });
    return { edit, more };
  } catch (error) {
    if (error.status !== 409) throw error;
    await session.refresh();
    if (session.revision === revision) throw error;
    return proposal(session);
  }
}

function newLinks(edit) {
  const link = ({ source, target }) => JSON.stringify([source, target]);
  const old = new Set(edit.flatMap(({ removed }) => removed.map(link)));
  return edit.flatMap(({ inserted }) => inserted).filter((row) => !old.has(link(row))).length;
}

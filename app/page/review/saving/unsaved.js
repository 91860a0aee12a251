// Edits that the server has not taken, kept in the browser so that closing the tab does not lose them.

const prefix = (jobId) => `unsaved ${jobId} `;
const tab = Math.random().toString(36).slice(2);

export function keepUnsaved(jobId, { pending, refused }) {
  const name = prefix(jobId) + tab;
  if (!pending.length && !refused.length) return localStorage.removeItem(name);
  try {
    localStorage.setItem(name, JSON.stringify({ version: 1, pending, refused }));
  } catch {
    // The storage is full. The edits are still sent, and the tab warns before it is closed.
  }
}

/** Takes over what any tab has left. */
export function takeUnsaved(jobId) {
  const taken = { pending: [], refused: [] };
  for (const name of Object.keys(localStorage).filter((each) => each.startsWith(prefix(jobId)))) {
    const { version, pending, refused } = JSON.parse(localStorage.getItem(name));
    if (version !== 1) continue;
    taken.pending.push(...pending);
    taken.refused.push(...refused);
    localStorage.removeItem(name);
  }
  keepUnsaved(jobId, taken);
  return taken;
}

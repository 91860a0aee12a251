// Edits that the server has not taken, kept in the browser so that closing the tab does not lose them.

const CLOSING_MILLISECONDS = 3000;
const tab = Math.random().toString(36).slice(2);

// A tab holds a lock of its own name for as long as it lives. Over plain HTTP to another machine there are no locks.
navigator.locks?.request(tab, () => new Promise(() => {}));

export function keepUnsaved({ jobId, title, pending, refused }) {
  const name = `unsaved ${jobId} ${tab}`;
  if (!pending.length && !refused.length) return localStorage.removeItem(name);
  try {
    localStorage.setItem(name, JSON.stringify({ version: 1, title, pending, refused }));
  } catch {
    // The storage is full. The edits are still sent, and the tab warns before it is closed.
  }
}

/** Hands over what other tabs have left. A tab that is still open saves its own edits. */
export function takeUnsaved(receive) {
  for (const name of Object.keys(localStorage)) {
    const [word, jobId, owner] = name.split(" ");
    if (word !== "unsaved" || owner === tab) continue;
    onceClosed(owner, () => {
      const left = JSON.parse(localStorage.getItem(name));
      if (left?.version !== 1) return;
      localStorage.removeItem(name);
      receive(jobId, left);
    });
  }
}

function onceClosed(owner, act) {
  if (!navigator.locks) return act();
  navigator.locks.request(owner, { signal: AbortSignal.timeout(CLOSING_MILLISECONDS) }, act).catch((error) => {
    if (error.name !== "TimeoutError") throw error;
  });
}

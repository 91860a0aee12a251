// A review's rows, their history, and their saving. An edit shows at once, and is sent in its turn.
// Events: "edit" (detail: the edit), "reloaded" after taking the server's rows, "state".

import { api, jobPath } from "../../api.js";
import { typedAt } from "../bookmarks.js";
import { applyEdit, inverse, locate } from "./splices.js";
import { keepUnsaved, takeUnsaved } from "./unsaved.js";

const RETRY_MILLISECONDS = 3000;

export class Session extends EventTarget {
  rows = [];
  undone = [];
  done = [];
  failure = null;
  #revision = null; // null when the server's rows have to be fetched
  #saving = null;
  #retry;

  constructor(jobId) {
    super();
    // `refused` are edits whose rows were changed elsewhere first. They are shown until dismissed.
    Object.assign(this, { jobId, path: `${jobPath(jobId)}/review` }, takeUnsaved(jobId));
  }

  get revision() {
    return this.#revision;
  }

  /** Gives the edit as it was applied, or null if its rows have changed. */
  perform(edit) {
    const applied = this.#apply(edit);
    if (applied) {
      this.done.push(applied);
      this.undone = [];
    }
    return applied;
  }

  undo() {
    return this.#reverse(this.done, this.undone);
  }

  redo() {
    return this.#reverse(this.undone, this.done);
  }

  refuse(edit) {
    this.refused.push(edit);
    this.#stateChanged();
  }

  dismissRefused() {
    this.refused = [];
    this.#stateChanged();
  }

  /** Fetches the rows again, and keeps the unsaved edits on top of them. */
  async refresh() {
    await this.#saving;
    this.#revision = null;
    await this.save();
  }

  /** Ends when all is saved, or when `failure` says why not; it is then tried again by itself. */
  save() {
    clearTimeout(this.#retry);
    return (this.#saving ??= this.#sendAll()
      .then(() => null, (error) => error)
      .then((failure) => {
        [this.failure, this.#saving] = [failure, null];
        if (this.pending.length) this.#retry = setTimeout(() => this.save(), RETRY_MILLISECONDS);
        this.#stateChanged();
      }));
  }

  async #sendAll() {
    while (this.#revision === null || this.pending.length) {
      await (this.#revision === null ? this.#reload() : this.#sendFirst());
      this.#stateChanged();
    }
  }

  async #sendFirst() {
    const splices = this.pending[0].map(({ start, removed, inserted }) => {
      return { start, count: removed.length, rows: inserted };
    });
    try {
      const saved = await api(`${this.path}/edits`, { json: { revision: this.#revision, splices } });
      this.#revision = saved.revision;
      this.pending.shift();
    } catch (error) {
      if (![409, 413, 422].includes(error.status)) throw error;
      // Sending it again would not help, and would hold up the edits behind it.
      if (error.status !== 409) this.refused.push(this.pending.shift());
      this.#revision = null;
    }
  }

  async #reload() {
    const { rows, revision, ...about } = await api(this.path);
    this.pending = this.pending.flatMap((edit) => {
      const inPlace = locate(rows, edit);
      // It may be there already, if only the reply was lost.
      if (!inPlace && locate(rows, inverse(edit))) return [];
      const found = inPlace ?? typedAgain(rows, edit);
      if (found) applyEdit(rows, found);
      else this.refused.push(edit);
      return found ? [found] : [];
    });
    [this.rows, this.#revision, this.about] = [rows, revision, about];
    this.dispatchEvent(new Event("reloaded"));
  }

  #reverse(from, to) {
    const applied = from.length ? this.#apply(inverse(from.pop())) : null;
    if (applied) to.push(applied);
    return applied;
  }

  #apply(edit) {
    const found = locate(this.rows, edit);
    if (!found) return null;
    applyEdit(this.rows, found);
    this.pending.push(found);
    this.dispatchEvent(new CustomEvent("edit", { detail: found }));
    this.#stateChanged();
    this.save();
    return found;
  }

  #stateChanged() {
    keepUnsaved(this.jobId, this);
    this.dispatchEvent(new Event("state"));
  }
}

/** Typing needs only its sentence, so it outlasts a change to that sentence's link. */
function typedAgain(rows, [{ typing }]) {
  const change = typing && typedAt(rows, typing);
  return change && !change.isRewritten ? [change.splice] : null;
}

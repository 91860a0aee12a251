// A review's rows, their history, and their saving. An edit shows at once, and is sent in its turn.
// Events: "edit" (detail: the edit), "reloaded" after taking the server's rows, "state".

import { api, jobPath } from "../../common/api.js";
import { asMine, rebase } from "./conflicts.js";
import { applyEdit, inverse, locate } from "./splices.js";
import { keepUnsaved } from "./unsaved.js";

const RETRY_MILLISECONDS = 3000;
const SAVE_SECONDS = 15;
const LOAD_SECONDS = 120;
const NEEDS_THE_USER = [401, 404]; // a key is wanted, or the job was deleted

export class Session extends EventTarget {
  rows = [];
  revision = null;
  done = [];
  undone = [];
  pending = [];
  refused = []; // edits whose rows were changed elsewhere first
  refusal = null; // the server's words, where it refused one for another cause
  failure = null;
  #isBehind = true;
  #shared = new WeakSet();
  #saving = null;
  #retry;

  constructor(jobId, title) {
    super();
    Object.assign(this, { jobId, title, path: `${jobPath(jobId)}/review` });
  }

  get isDeleted() {
    return this.failure?.status === 404;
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

  /** Whether the server had this edit before this tab saved it. Undoing it might then undo another's work. */
  isShared([{ inserted }]) {
    return this.#shared.has(inserted);
  }

  refuse(edit) {
    this.refused.push(edit);
    this.#stateChanged();
  }

  /** The edit that would put the refused ones through. It is empty if they would change nothing. */
  conflict() {
    return this.refused.length && this.about ? asMine(this.rows, this.refused) : [];
  }

  resolve({ keepMine }) {
    const edit = this.conflict();
    [this.refused, this.refusal] = [[], null];
    // No command of the screen made this edit, so the screen has to find its cursor again.
    if (keepMine && edit.length && this.perform(edit)) this.dispatchEvent(new Event("reloaded"));
    this.#stateChanged();
  }

  /** Takes on what a closed tab has left. */
  adopt({ pending, refused }) {
    this.pending.push(...pending);
    this.refused.push(...refused);
    keepUnsaved(this);
    return this.refresh();
  }

  /** Gives up all that is not saved. */
  abandon() {
    [this.pending, this.refused] = [[], []];
    this.#stateChanged();
  }

  /** Fetches the rows again, and keeps the unsaved edits on top of them. */
  refresh() {
    this.#isBehind = true;
    return this.save();
  }

  /** Saves, and fetches the rows only if another tab has changed them. Says whether one has. */
  async catchUp() {
    const { rows } = this;
    await this.save();
    if (!this.pending.length) {
      await this.#post([]).catch(async (error) => {
        if (error.status !== 409) throw error;
        await this.refresh();
        if (this.failure) throw this.failure;
      });
    }
    return rows !== this.rows;
  }

  /** Ends when all is saved, or when `failure` says why not; it is then tried again by itself. */
  save() {
    clearTimeout(this.#retry);
    this.#saving ??= this.#sendAll()
      .catch((error) => error)
      .then((failure = null) => {
        [this.failure, this.#saving] = [failure, null];
        const isLeft = this.pending.length && !NEEDS_THE_USER.includes(failure?.status);
        if (isLeft) this.#retry = setTimeout(() => this.save(), RETRY_MILLISECONDS);
        this.#stateChanged();
      });
    return this.#saving;
  }

  async #sendAll() {
    while (this.#isBehind || this.pending.length) {
      await (this.#isBehind ? this.#reload() : this.#sendFirst());
      this.#stateChanged();
    }
  }

  #post(edit) {
    const splices = edit.map(({ start, removed, inserted }) => ({ start, count: removed.length, rows: inserted }));
    return api(`${this.path}/edits`, { json: { revision: this.revision, splices }, seconds: SAVE_SECONDS });
  }

  async #sendFirst() {
    try {
      this.revision = (await this.#post(this.pending[0])).revision;
      this.pending.shift();
    } catch (error) {
      if (![409, 413, 422].includes(error.status)) throw error;
      this.#isBehind = true;
      if (error.status === 409) return;
      // Sending it again would not help, and would hold up the edits behind it.
      this.refused.push(this.pending.shift());
      this.refusal = error.message;
    }
  }

  async #reload() {
    const { rows, revision, ...about } = await api(this.path, { seconds: LOAD_SECONDS });
    const { applied, refused, alreadyMade } = rebase(rows, this.pending);
    for (const [{ inserted }] of alreadyMade) this.#shared.add(inserted);
    this.refused.push(...refused);
    Object.assign(this, { rows, revision, about, pending: applied });
    this.#isBehind = false;
    if (!this.conflict().length) this.refused = [];
    this.dispatchEvent(new Event("reloaded"));
  }

  #reverse(from, to) {
    const applied = this.#apply(inverse(from.pop()));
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
    keepUnsaved(this);
    this.dispatchEvent(new Event("state"));
  }
}

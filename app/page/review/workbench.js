// The cursor over a review's rows, and what can be done at it.

import { dismiss, hint, notify } from "../common/notices.js";
import { bookmark, placeNow, typedAt } from "./bookmarks.js";
import { Editor } from "./editor.js";
import { isDoubtful } from "./levels.js";
import { linkSentences, otherSide, setStatus } from "./saving/edits.js";
import { inverse } from "./saving/splices.js";

const clamp = (value, length) => Math.max(Math.min(value, length - 1), 0);

export class Workbench {
  cursor = { row: 0, side: "source", index: 0 };
  editor = new Editor();
  #picked = null;
  #atCursor = null;
  #atEditor = null;
  #hasJustConfirmed = false;

  constructor(session, table, onMove) {
    Object.assign(this, { session, table, onMove });
  }

  get rows() {
    return this.session.rows;
  }

  /** `block` is where the sentence scrolls to; null leaves the view as it is. */
  goTo(change, block = "nearest") {
    const { side, ...wanted } = { ...this.cursor, ...change };
    const row = clamp(wanted.row, this.rows.length);
    this.cursor = { row, side, index: clamp(wanted.index, this.rows[row][side].length) };
    this.#atCursor = bookmark(this.rows, this.cursor);
    this.table.mark("cursor", this.cursor);
    if (block) this.table.reveal(this.cursor, block);
    this.#hasJustConfirmed = false;
    this.onMove(this.cursor);
  }

  /** Keeps the cursor on its sentence after rows have changed around it. The view stays still during typing. */
  refind(block) {
    const hadJustConfirmed = this.#hasJustConfirmed;
    this.goTo(this.#atCursor ? placeNow(this.rows, this.#atCursor) : {}, this.editor.isOpen ? null : block);
    this.#hasJustConfirmed = hadJustConfirmed;
  }

  /** Shows all rows afresh. An open editor stays open, on its sentence. */
  redraw() {
    const { rows, table, editor } = this;
    if (editor.isOpen) editor.stayThrough((box) => table.showAround(rows, box, placeNow(rows, this.#atEditor)));
    else table.show(rows);
    this.refind("center");
  }

  stepSentence(step) {
    const { row, side, index } = this.cursor;
    if (this.rows[row][side][index + step]) this.goTo({ index: index + step });
    else if (this.rows[row + step]) this.goTo({ row: row + step, index: step < 0 ? Infinity : 0 });
  }

  stepRows(step) {
    this.goTo({ row: this.cursor.row + step, index: 0 });
  }

  confirm() {
    this.edit(setStatus, "confirmed");
    this.stepRows(1);
    this.#hasJustConfirmed = true;
  }

  /** Goes round the end of the text. The link that confirming has stepped to is not passed over. */
  stepDoubtful(step) {
    const { length } = this.rows;
    for (let distance = this.#hasJustConfirmed && step > 0 ? 0 : 1; distance <= length; distance++) {
      const row = (this.cursor.row + step * distance + length) % length;
      if (isDoubtful(this.rows[row])) return this.goTo({ row, index: 0 }, "center");
    }
    hint("No doubtful link is left.");
  }

  /** Runs a function of edits.js at the cursor. */
  edit(operation, ...details) {
    this.#perform(operation(this.rows, this.cursor, ...details));
  }

  /** `direction` is "undo" or "redo". */
  travel(direction) {
    const last = (direction === "undo" ? this.session.done : this.session.undone).at(-1);
    if (!last) return hint(`Nothing to ${direction}.`);
    if (direction === "undo" && this.session.isShared(last)) return this.#askBeforeUndoing();
    this.#showTravelled(this.session[direction]());
  }

  editText(caret) {
    const onDone = (texts) => {
      this.table.container.focus({ preventScroll: true });
      this.refind(null);
      if (texts) this.#saveText(texts);
    };
    this.#atEditor = bookmark(this.rows, this.cursor);
    this.editor.open(this.table.sentenceAt(this.cursor), onDone, caret);
  }

  /** The first call picks a sentence, and the second links it with one on the other side. */
  link() {
    const { row, side } = this.cursor;
    if (!this.rows[row][side].length) return hint("There is no sentence here.");
    if (this.#picked?.side === otherSide(side)) return this.edit(linkSentences, this.#picked);
    this.pick(this.cursor);
    this.goTo({ side: otherSide(side) });
    notify("picked", "Go to its counterpart and press L again. Escape cancels.");
  }

  pick(place) {
    this.#picked = place;
    this.table.mark("picked", place);
    dismiss("picked");
  }

  /** The edit leaves the history, so that undoing again goes on to the one before it. */
  #askBeforeUndoing() {
    const edit = this.session.done.pop();
    const undo = () => {
      dismiss("shared");
      this.#showTravelled(this.session.perform(inverse(edit)));
    };
    const text = "Not undone: this change was saved already, perhaps by another tab.";
    notify("shared", text, { isPassing: true, actions: { "Undo it anyway": undo } });
  }

  #showTravelled(edit) {
    if (edit) this.goTo({ row: edit[0].start, index: 0 });
    else hint("Those links have since been changed elsewhere.");
  }

  #saveText(texts) {
    const change = typedAt(this.rows, { mark: this.#atEditor, texts });
    if (change?.isRewritten) this.session.refuse([change.splice]);
    else this.#perform(change);
  }

  #perform(change) {
    if (!change) return;
    this.session.perform([change.splice]);
    this.goTo(change.cursor);
  }
}

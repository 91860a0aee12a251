// The cursor over a review's rows, and what can be done at it.

import { Editor } from "./editor.js";
import { linkSentences, otherSide, setText } from "./edits.js";
import { isDoubtful } from "./levels.js";
import { hint } from "./notices.js";

const clamp = (value, length) => Math.max(Math.min(value, length - 1), 0);

export class Workbench {
  cursor = { row: 0, side: "source", index: 0 };
  editor = new Editor();
  #picked = null;
  #sentenceId;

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
    this.#sentenceId = this.rows[row][side][this.cursor.index]?.id ?? undefined;
    this.table.mark("cursor", this.cursor);
    if (block) this.table.reveal(this.cursor, block);
    this.onMove(this.cursor);
  }

  /** Keeps the cursor on its sentence after rows have changed around it. */
  refind(block) {
    const { side } = this.cursor;
    const isIt = ({ id }) => id === this.#sentenceId;
    const holds = (row) => row?.[side].some(isIt);
    const row = holds(this.rows[this.cursor.row]) ? this.cursor.row : this.rows.findIndex(holds);
    this.goTo(row < 0 ? {} : { row, index: this.rows[row][side].findIndex(isIt) }, block);
  }

  stepSentence(step) {
    const { row, side, index } = this.cursor;
    if (this.rows[row][side][index + step]) this.goTo({ index: index + step });
    else if (this.rows[row + step]) this.goTo({ row: row + step, index: step < 0 ? Infinity : 0 });
  }

  stepRows(step) {
    this.goTo({ row: this.cursor.row + step, index: 0 });
  }

  /** Goes round the end of the text. */
  stepDoubtful(step) {
    const { length } = this.rows;
    for (let distance = 1; distance <= length; distance++) {
      const row = (this.cursor.row + step * distance + length) % length;
      if (isDoubtful(this.rows[row])) return this.goTo({ row, index: 0 }, "center");
    }
    hint("No doubtful link is left.");
  }

  /** Runs a function of edits.js at the cursor. */
  edit(operation, ...details) {
    const change = operation(this.rows, this.cursor, ...details);
    if (!change) return;
    this.session.perform([change.splice]);
    this.goTo(change.cursor);
  }

  /** `direction` is "undo" or "redo". */
  travel(direction) {
    const hadAny = (direction === "undo" ? this.session.done : this.session.undone).length;
    const edit = this.session[direction]();
    if (edit) this.goTo({ row: edit[0].start, index: 0 });
    else hint(hadAny ? "Those links have since been changed elsewhere." : `Nothing to ${direction}.`);
  }

  editText(caret) {
    const onDone = (texts) => {
      this.table.container.focus({ preventScroll: true });
      if (texts) this.edit(setText, texts);
    };
    this.editor.open(this.table.sentenceAt(this.cursor), onDone, caret);
  }

  /** The first call picks a sentence, and the second links it with one on the other side. */
  link() {
    const { row, side } = this.cursor;
    if (!this.rows[row][side].length) return hint("There is no sentence here.");
    if (this.#picked?.side === otherSide(side)) return this.edit(linkSentences, this.#picked);
    this.pick(this.cursor);
    this.goTo({ side: otherSide(side) });
    hint("Go to its counterpart and press L again. Escape cancels.");
  }

  pick(place) {
    this.#picked = place;
    this.table.mark("picked", place);
  }
}

// Typing in a sentence, in its place. Only the user closes the editor: by a key, or by a click elsewhere.

import { element } from "../common/dom.js";
import { keyName } from "../common/keys.js";

export class Editor {
  #open = null;

  get isOpen() {
    return Boolean(this.#open);
  }

  get isDirty() {
    return Boolean(this.#open) && this.#open.field.value !== this.#open.field.defaultValue;
  }

  /** `onDone` gets the text, or its two parts, or nothing if it is unchanged. */
  open(sentence, onDone, caret = Infinity) {
    const { textContent: defaultValue, lang, dir } = sentence;
    const field = element("textarea", { defaultValue, lang, dir, ariaLabel: "Sentence" });
    const actions = [
      ["Save", "Enter", () => this.commit()],
      ["Split at the cursor", "Ctrl+Enter", () => this.#split()],
      ["Cancel", "Escape", () => this.#close()],
    ];
    const buttons = actions.map(([label, key, onclick]) => {
      return element("button", { onclick, tabIndex: -1 }, label, element("kbd", {}, key));
    });
    const bar = element("div", { onmousedown: (event) => event.preventDefault() }, ...buttons);
    const box = element("div", { className: "editor" }, field, bar);
    field.onkeydown = (event) => {
      const name = keyName(event);
      if (name === "Tab" || name === "Shift+Tab") return this.commit();
      const action = actions.find(([, key]) => key === name);
      if (!action) return;
      event.preventDefault();
      action[2]();
    };
    this.#open = { sentence, field, box, onDone };
    sentence.replaceWith(box);
    addEventListener("mousedown", this.#onMouseDown);
    field.focus();
    field.selectionStart = field.selectionEnd = Math.min(caret, field.value.length);
  }

  focus() {
    this.#open.field.focus();
  }

  /** `redraw` gets the editor's element, leaves it in the document, and gives the sentence that it now covers. */
  stayThrough(redraw) {
    this.#open.sentence = redraw(this.#open.box);
  }

  commit() {
    this.#close(this.isDirty ? [this.#open.field.value] : undefined);
  }

  #onMouseDown = (event) => {
    const { box } = this.#open;
    // A press on the table itself is on its scroll bar, which would take the focus.
    if (event.target.role === "table") event.preventDefault();
    else if (!event.button && !box.contains(event.target) && !event.target.closest("dialog")) this.commit();
  };

  #split() {
    const { value, selectionStart } = this.#open.field;
    this.#close([value.slice(0, selectionStart), value.slice(selectionStart)]);
  }

  #close(texts) {
    if (!this.#open) return;
    const { sentence, box, onDone } = this.#open;
    this.#open = null;
    removeEventListener("mousedown", this.#onMouseDown);
    box.replaceWith(sentence);
    onDone(texts);
  }
}

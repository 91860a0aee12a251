// Typing in a sentence, in its place.

import { element } from "./dom.js";
import { keyName } from "./keys.js";

export class Editor {
  #open = null;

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
      const action = actions.find(([, key]) => key === keyName(event));
      if (!action) return;
      event.preventDefault();
      action[2]();
    };
    // Going to another window, such as a dictionary, leaves it open.
    field.onblur = () => document.hasFocus() && this.commit();
    this.#open = { sentence, field, box, onDone };
    sentence.replaceWith(box);
    field.focus();
    field.selectionStart = field.selectionEnd = Math.min(caret, field.value.length);
  }

  commit() {
    this.#close(this.isDirty ? [this.#open.field.value] : undefined);
  }

  #split() {
    const { value, selectionStart } = this.#open.field;
    this.#close([value.slice(0, selectionStart), value.slice(selectionStart)]);
  }

  #close(texts) {
    if (!this.#open) return;
    const { sentence, box, onDone } = this.#open;
    this.#open = null;
    box.replaceWith(sentence);
    onDone(texts);
  }
}

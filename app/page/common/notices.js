// Messages that float over the screen. One with the same name replaces the last.

import { button, element } from "./dom.js";

const HINT_SECONDS = 6;
const shown = new Map();

/** `actions` maps a button's label to what it does. A passing notice goes when the user does something else. */
export function notify(name, content, { kind = "info", actions = {}, isPassing = false } = {}) {
  const buttons = Object.entries(actions).map(([label, onclick]) => button(label, onclick));
  const parts = [element("div", {}, content), buttons.length && element("div", { className: "line" }, ...buttons)];
  const role = kind === "error" ? "alert" : null;
  const notice = element("div", { className: `notice ${kind}`, role, dataset: { isPassing } }, ...parts);
  // Saying the same again must not take a button from under the pointer.
  if (!isPassing && shown.get(name)?.isEqualNode(notice)) return;
  dismiss(name);
  shown.set(name, notice);
  document.getElementById("notices").append(notice);
}

export function dismiss(name) {
  shown.get(name)?.remove();
  shown.delete(name);
}

export function dismissPassing() {
  for (const [name, notice] of shown) if (notice.dataset.isPassing === "true") dismiss(name);
}

export function hint(text) {
  notify(text, text, { isPassing: true });
  const notice = shown.get(text);
  setTimeout(() => shown.get(text) === notice && dismiss(text), HINT_SECONDS * 1000);
}

export function showError(error) {
  notify("error", error.message, { kind: "error", isPassing: true, actions: { Close: () => dismiss("error") } });
}

for (const type of ["click", "input", "submit"]) {
  addEventListener(type, ({ target }) => !target.closest("#notices") && dismissPassing(), { capture: true });
}

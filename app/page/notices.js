// Messages that float over the screen. One with the same name replaces the last.

import { element } from "./dom.js";

const shown = new Map();

/** `actions` maps a button's label to what it does. */
export function notify(name, content, { kind = "info", actions = {}, seconds } = {}) {
  dismiss(name);
  const buttons = Object.entries(actions).map(([label, onclick]) => element("button", { onclick }, label));
  const notice = element("div", { className: `notice ${kind}` }, element("div", {}, content), ...buttons);
  if (kind === "error") notice.role = "alert";
  shown.set(name, notice);
  document.getElementById("notices").append(notice);
  if (seconds) setTimeout(() => notice.remove(), seconds * 1000);
}

export function dismiss(name) {
  shown.get(name)?.remove();
  shown.delete(name);
}

export const hint = (text) => notify("hint", text, { seconds: 5 });

export function showError(error) {
  notify("error", error.message, { kind: "error", actions: { Close: () => dismiss("error") } });
}

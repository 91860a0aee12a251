// What can be done with a model.

import { modelPath, request } from "../common/api.js";
import { button } from "../common/dom.js";
import { download } from "../common/download.js";

export function promoteButton(name, onDone, className) {
  const promote = async () => {
    await request(`${modelPath(name)}/promote`, { method: "POST" });
    await onDone();
  };
  return button("Make it the default", promote, className);
}

export const exportButton = (name) => button("Export", () => download(modelPath(name)));

export function deleteButton(name, onDone) {
  const remove = async () => {
    if (!confirm(`Delete the model ${name}?`)) return;
    await request(modelPath(name), { method: "DELETE" });
    await onDone();
  };
  return button("Delete", remove, "quiet");
}

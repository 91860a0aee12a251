// The dialog that imports a model.

import { api, modelPath, multipart } from "../common/api.js";
import { loadTemplate } from "../common/dom.js";
import { onSubmit, openDialog } from "../common/forms.js";

const newDialog = await loadTemplate(import.meta);

export function openImport() {
  const form = openDialog(newDialog());
  onSubmit(form, async (options) => {
    const [file] = form.elements.file.files;
    const { name } = await api("models/import", { body: multipart({ ...options, file }) });
    if (form.isConnected) location.hash = `/${modelPath(name)}`;
  });
}

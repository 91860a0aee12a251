// The dialog that imports a corpus into a memory.

import { api, memoryPath, multipart } from "../common/api.js";
import { loadTemplate } from "../common/dom.js";
import { onSubmit, openDialog, suggestedName } from "../common/forms.js";

const newDialog = await loadTemplate(import.meta);

export function openImport(onImported) {
  const dialog = newDialog();
  const form = openDialog(dialog);
  const { files, name } = form.elements;
  files.onchange = () => {
    if (files.files.length) name.value ||= suggestedName(files.files[0].name);
  };
  onSubmit(form, async ({ name, ...options }) => {
    const imported = await api(`${memoryPath(name)}/files`, {
      body: multipart({ ...options, files: [...files.files] }),
    });
    await onImported(imported);
    dialog.close();
  });
}

// The dialog that adds a job's pairs to a memory.

import { api, memoryPath } from "../common/api.js";
import { loadTemplate } from "../common/dom.js";
import { onSubmit, openDialog, suggestedName } from "../common/forms.js";
import { translateAddress } from "../common/languages.js";
import { warnings } from "../common/parts.js";
import { describeImport } from "../memories/imported.js";
import { offerPairs } from "./choice.js";
import { open as openFinetune } from "./finetune.js";

const newDialog = await loadTemplate(import.meta);

export async function open(job, report) {
  const { memories } = await api("memories");
  const dialog = newDialog();
  const form = openDialog(dialog);
  const chosenPairs = offerPairs(form, report);
  const names = new Set(memories.map(({ name }) => name));
  form.querySelector("datalist").append(...[...names].map((name) => new Option(name)));
  form.elements.name.value = suggestedName(job.files[0]);
  form.elements.name.select();
  onSubmit(form, async ({ name }) => {
    const imported = await api(`${memoryPath(name)}/job`, { json: { job: job.id, ...chosenPairs() } });
    const find = (selector) => dialog.querySelector(`#added ${selector}`);
    [form.hidden, find("").hidden] = [true, false];
    find("[role=status]").textContent = describeImport(imported);
    find("[role=status]").after(...warnings(imported.warnings));
    find("a").href = translateAddress(imported);
    find("#finetune").onclick = () => {
      dialog.close();
      return openFinetune(job, report);
    };
    find("#finetune").focus();
  });
}

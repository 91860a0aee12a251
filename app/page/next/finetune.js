// The dialog that fine-tunes a model on a job's pairs.

import { api, startJob } from "../common/api.js";
import { loadTemplate } from "../common/dom.js";
import { onSubmit, openDialog, suggestedName } from "../common/forms.js";
import { offerPairs } from "./choice.js";

const newDialog = await loadTemplate(import.meta);

export async function open(job, report) {
  const { models } = await api("models");
  const form = openDialog(newDialog());
  const chosenPairs = offerPairs(form, report);
  const { name, base } = form.elements;
  name.value = [suggestedName(job.files[0]), job.summary.source_lang, job.summary.target_lang].join("-");
  name.select();
  base.append(...models.map((model) => new Option(model.name)));
  onSubmit(form, (options) => startJob("finetune", { ...options, job: job.id, ...chosenPairs() }));
}

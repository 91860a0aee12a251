// The dialog that fine-tunes a model on a job's pairs.

import { api, jobPath, startJob } from "../common/api.js";
import { loadTemplate } from "../common/dom.js";
import { fillIn, onSubmit, openDialog, suggestedName } from "../common/forms.js";
import { offerPairs } from "./choice.js";

const newDialog = await loadTemplate(import.meta);

/** `earlier` has the options of a run that is to be tried again. */
export async function open(job, report, earlier = {}) {
  const { models } = await api("models");
  const form = openDialog(newDialog());
  const chosenPairs = offerPairs(form, report, earlier);
  const { name, base } = form.elements;
  name.value = [suggestedName(job.files[0]), job.summary.source_lang, job.summary.target_lang].join("-");
  name.select();
  base.append(...models.map((model) => new Option(model.name)));
  fillIn(form, earlier);
  onSubmit(form, (options) => startJob("finetune", { ...options, job: job.id, ...chosenPairs() }));
}

export async function openAgain({ options }) {
  const job = await api(jobPath(options.job));
  const threshold = options.threshold ?? job.summary.threshold;
  await open(job, job.kind === "filter" && (await api(`${jobPath(job.id)}/report?threshold=${threshold}`)), options);
}

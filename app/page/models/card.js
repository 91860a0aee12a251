// A fine-tuned model's card: how it translated before and after, and making it the default.

import { api, modelPath, Problem } from "../common/api.js";
import { element, link, loadStyles, loadTemplate, showScreen } from "../common/dom.js";
import { direction, translateAddress } from "../common/languages.js";
import { textCell, warnings } from "../common/parts.js";
import { deleteButton, exportButton, promoteButton } from "./actions.js";
import { curveCard } from "./curve.js";

const MEASURES = { bleu: "BLEU", chrf: "chrF" };
const [newScreen] = await Promise.all([loadTemplate(import.meta), loadStyles(import.meta)]);

export async function show({ name, signal }) {
  const model = await api(modelPath(name));
  if (signal.aborted) return;
  const find = showScreen(newScreen(), name);
  find("h1").textContent = name;
  find("header p").textContent = `${direction(model)} · fine-tuned from ${model.base}`;
  find("header").after(...warnings(model.warnings));
  find("#manage").append(
    exportButton(name),
    deleteButton(name, () => location.replace("#/models")),
  );
  showNext(find(".next"), model);
  find("#quality tbody").append(
    ...Object.entries(MEASURES).map(([key, label]) => measureRow(label, model.before[key], model.after[key])),
  );
  if (model.curve?.length) find(".measures").append(curveCard(model.curve));
  find("#samples").hidden = !model.samples?.length;
  find("#samples tbody").append(...(model.samples ?? []).map((sample) => sampleRow(sample, model)));
}

/** A fine-tuning job's result is its model. */
export function showResult({ summary: { name } }, signal) {
  return show({ name, signal }).catch((error) => {
    throw error.status === 404 ? new Problem({ status: 404, message: `The model ${name} has been deleted.` }) : error;
  });
}

function showNext(card, model) {
  const translate = (className) => link("Translate with it", translateAddress(model, model.name), className);
  const say = (lead, text) => element("p", { role: "status" }, element("b", {}, lead), text);
  if (model.is_default) {
    card.replaceChildren(say("This is the default", ` for ${direction(model)}.`), translate("button primary"));
    return;
  }
  const isBetter = model.after.chrf > model.before.chrf;
  const advice = isBetter
    ? " if the samples read better than before, make this the default."
    : " it scores no better than before. More pairs would help, or more passes over them.";
  const promote = promoteButton(
    model.name,
    () => showNext(card, { ...model, is_default: true }),
    isBetter ? "primary" : "",
  );
  card.replaceChildren(say(isBetter ? "Next:" : "No gain:", advice), translate("button"), promote);
}

function measureRow(label, before, after) {
  // From the figures as they are shown, so that the row adds up.
  const [from, to] = [before.toFixed(1), after.toFixed(1)];
  const change = (to - from).toLocaleString("en", { signDisplay: "exceptZero", minimumFractionDigits: 1 });
  const level = ["poor", "plain", "sure"][Math.sign(to - from) + 1];
  const cells = [element("td", {}, from), element("td", {}, to), element("td", { dataset: { level } }, change)];
  return element("tr", {}, element("th", { scope: "row" }, label), ...cells);
}

function sampleRow({ source, reference, before, after }, { source_lang, target_lang }) {
  const translations = Object.entries({ "Your translation": reference, Before: before, After: after });
  const cells = translations.map(([label, text]) => textCell(text, target_lang, label));
  return element("tr", {}, textCell(source, source_lang), ...cells);
}

// The form that translates a text, or starts the job that translates a file.

import { api, jobPath, multipart, startJob } from "../common/api.js";
import { loadStyles, loadTemplate, showScreen } from "../common/dom.js";
import { clearProblem, filledIn, fillIn, onSubmit, showFieldsFor, showProblem } from "../common/forms.js";
import { keyName } from "../common/keys.js";
import { asTyped, language } from "../common/languages.js";
import { warnings } from "../common/parts.js";
import { problemOf } from "../jobs/status.js";
import { howTranslated } from "./how.js";
import { showSegments } from "./segments.js";

const FORMATS = "Drop or choose: Word, PowerPoint, HTML, Markdown, EPUB, PDF, subtitles, XLIFF, PO, text";
const [newScreen] = await Promise.all([loadTemplate(import.meta), loadStyles(import.meta)]);

// The screen is built once, so its text, files and result are all there after Back.
const screen = newScreen();
const find = (selector) => screen.querySelector(selector);
const form = find("form");
const { mode, text, translation, file, glossary, model, target_lang } = form.elements;

/** The query may set the languages and the model, or name a job to start `again`. */
export async function show({ query: { again, ...wanted }, signal }) {
  const [{ models }, earlier] = await Promise.all([api("models"), again && api(jobPath(again))]);
  if (signal.aborted) return;
  const chosen = { model: model.value, ...(earlier ? { ...earlier.options, mode: "file" } : wanted) };
  for (const name of ["source_lang", "target_lang"]) if (chosen[name]) chosen[name] = asTyped(chosen[name]);
  const byDomain = models.some(({ base }) => base) ? [new Option("The nearest to the text", "auto")] : [];
  model.replaceChildren(new Option("The default", ""), ...byDomain, ...models.map(({ name }) => new Option(name)));
  fillIn(form, chosen);
  if (model.selectedIndex < 0) model.value = "";
  // Coming back must not set them again, over what the user has changed since.
  history.replaceState(null, "", "#/translate");
  showScreen(screen, "Translate");
  showForm();
  clearProblem(form);
  const problem = earlier && problemOf(earlier);
  find("#ways").hidden = problem ? !lacksModel(problem) : !find("#warnings").children.length;
  if (problem) showProblem(form, problem);
  else if (mode.value === "text") text.focus();
  addEventListener("drop", takeDropped, { signal });
}

function showForm() {
  showFieldsFor(form, mode.value);
  // XLIFF and PO files name their own languages.
  target_lang.required = mode.value === "text";
  find(".drop").classList.toggle("filled", file.files.length > 0);
  find(".drop span").textContent = file.files[0]?.name ?? FORMATS;
  find("#no-glossary").hidden = !glossary.files.length;
  if (mode.value === "file") showReply(null);
}

function takeDropped({ target, dataTransfer: { files } }) {
  if (files.length !== 1) return;
  const field = target.closest(".glossary") ? glossary : file;
  field.files = files;
  if (field === file) mode.value = "file";
  showForm();
}

const lacksModel = (problem) => problem.code === "model_unavailable" || problem.fields?.includes("model");

async function translateText(options) {
  const [terms] = glossary.files;
  const languages = { source_lang: options.source_lang, target_lang: options.target_lang };
  const read = terms && (await api("glossary", { body: multipart({ file: terms, ...languages }) }));
  showReply(
    await api("translate", { json: { ...options, text: text.value, glossary: read?.terms } }),
    !options.source_lang,
  );
}

function showReply(reply, isDetected) {
  translation.value = reply?.translation ?? "";
  Object.assign(translation, language(reply?.target_lang).attributes);
  find("#how").textContent = reply ? howTranslated(reply, isDetected) : "";
  find("#warnings").replaceChildren(...warnings(reply?.warning ? [reply.warning] : []));
  find("#warnings").hidden = find("#ways").hidden = !reply?.warning;
  showSegments(find("#segments"), reply ?? { segments: [] });
}

onSubmit(form, async ({ mode, ...options }) => {
  localStorage.setItem("target language", options.target_lang ?? "");
  showReply(null);
  try {
    find("#how").textContent =
      mode === "text" ? "Translating. A model's first use takes longer, as it is downloaded." : "";
    if (mode === "text") await translateText(options);
    else await startJob("translate", options, { files: file.files[0], glossary: glossary.files[0] });
  } catch (error) {
    showReply(null);
    find("#ways").hidden = !lacksModel(error);
    throw error;
  }
});
form.onchange = showForm;
form.onkeydown = (event) => keyName(event) === "Ctrl+Enter" && form.requestSubmit();
find("#no-glossary").onclick = () => {
  glossary.value = "";
  showForm();
};

// A reload, or a visit to the API's page, builds the screen anew.
addEventListener("pagehide", () => {
  sessionStorage.setItem("translate", JSON.stringify({ ...filledIn(form), text: text.value }));
});
const kept = JSON.parse(sessionStorage.getItem("translate")) ?? {};
model.append(new Option(kept.model ?? "")); // It stands in until the list of models has come.
fillIn(form, { target_lang: localStorage.getItem("target language") ?? "", ...kept });

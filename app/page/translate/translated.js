// The result of translating a file.

import { jobPath } from "../common/api.js";
import { count, element, loadTemplate, plural, showScreen, tag } from "../common/dom.js";
import { download } from "../common/download.js";
import { language } from "../common/languages.js";
import { warnings } from "../common/parts.js";
import { aboutJob, againAddress, jobTitle } from "../jobs/status.js";
import { howTranslated, ORIGINS } from "./how.js";

const newScreen = await loadTemplate(import.meta);

export function showResult(job) {
  const { summary } = job;
  const { segments, untranslated, untranslated_samples: samples } = summary;
  const find = showScreen(newScreen(), jobTitle(job));
  find("h1").textContent = jobTitle(job);
  find("header p").textContent = aboutJob(job);
  find("header").after(...warnings(summary.warnings));
  if (summary.missing_terms.length) {
    find("#origins").after(
      ...warnings([`These glossary terms did not come out everywhere: ${summary.missing_terms.join(", ")}`]),
    );
  }
  const origins = Object.entries(ORIGINS).filter(([origin]) => summary.origins[origin]);
  find("#origins").append(
    ...origins.map(([origin, [words, level]]) => tag(`${words}: ${count(summary.origins[origin])}`, level)),
  );
  find("#outcome").textContent = untranslated
    ? `${plural(segments, "segment")}, with ${count(untranslated)} left untranslated.`
    : `Translated ${plural(segments, "segment")}.`;
  find("#how").textContent = howTranslated(summary, summary.source_lang_detected);
  find("#again").href = againAddress(job);
  find("#download").onclick = () => download(jobPath(job.id));
  find("#left").hidden = !untranslated;
  const which = samples.length < untranslated ? `These are the first ${samples.length}. ` : "";
  find("#left p").textContent = `${which}They stand in the file wholly or partly as they were.`;
  find("#left ul").append(...samples.map((text) => element("li", language(summary.source_lang).attributes, text)));
}

// The screen of a filter job: choosing a threshold by what it keeps.

import { api, jobPath } from "../api.js";
import { count, element, percent, showScreen } from "../dom.js";
import { CORPUS_FORMATS, download, offerFormats } from "../download.js";
import { drawAxis, drawHistogram } from "./histogram.js";
import { jobTitle } from "../jobs.js";

const readable = (reason) => reason.replaceAll("_", " ");

export async function showFilter(job, signal) {
  const path = `${jobPath(job.id)}/report`;
  let report = await api(path);
  if (signal.aborted) return;
  const find = showScreen("filter", jobTitle(job));
  const slider = find("#threshold");
  let { threshold } = report;
  let fetching = false;

  // One request at a time, however fast the slider moves.
  async function catchUp() {
    if (fetching) return;
    fetching = true;
    for (let asked; asked !== threshold; showReport(find, report)) {
      asked = threshold;
      report = await api(`${path}?threshold=${asked}`).catch((error) => {
        fetching = false;
        throw error;
      });
    }
    fetching = false;
  }

  find("h1").textContent = jobTitle(job);
  offerFormats(find("#format"), { "": "As uploaded", ...CORPUS_FORMATS });
  for (const part of ["kept", "rejected", "all"]) {
    find(`[data-part=${part}]`).onclick = () => download(job, { format: find("#format").value, part, threshold });
  }
  showReport(find, report);
  const bins = report.histogram;
  slider.hidden = find("#histogram").hidden = !bins.length;
  if (!bins.length) return;
  Object.assign(slider, { min: bins[0].low, max: bins.at(-1).high, value: threshold });
  drawAxis(find("#axis"), bins[0].low, bins.at(-1).high);
  drawHistogram(find("#histogram"), bins, threshold);
  slider.oninput = () => {
    threshold = slider.valueAsNumber;
    drawHistogram(find("#histogram"), bins, threshold);
    catchUp();
  };
}

function showReport(find, report, chosen = find("#reasons [aria-pressed=true]")?.value) {
  const { threshold, total, accepted, reasons, samples } = report;
  const share = percent(accepted / (total || 1));
  find("#kept").textContent = `${count(accepted)} of ${count(total)} pairs kept (${share}) at ${threshold}`;
  const reason = reasons[chosen] ? chosen : null;
  const buttons = Object.entries(reasons).map(([value, pairs]) => {
    const onclick = () => showReport(find, report, value === reason ? null : value);
    const label = [readable(value), element("b", {}, count(pairs))];
    return element("button", { value, onclick, ariaPressed: String(value === reason) }, ...label);
  });
  find("#reasons").replaceChildren(...buttons);
  const shown = samples.filter((sample) => !reason || sample.reasons.includes(reason));
  find("#samples").replaceChildren(...shown.sort((a, b) => (b.score ?? -1) - (a.score ?? -1)).map(sampleRow));
}

function sampleRow({ source, target, score, accepted, reasons }) {
  const verdict = accepted ? "kept" : reasons.map(readable).join(", ");
  return element(
    "tr",
    {},
    ...[source, target].map((text) => element("td", { dir: "auto" }, text)),
    element("td", {}, score?.toFixed(3) ?? "–"),
    element("td", {}, element("span", { className: "tag", dataset: { level: accepted ? "sure" : "poor" } }, verdict)),
  );
}

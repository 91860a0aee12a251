// The screen of a filter job: choosing a threshold by what it keeps.

import { api, jobPath } from "../common/api.js";
import { count, loadStyles, loadTemplate, percent, showScreen } from "../common/dom.js";
import { download, offerFormats } from "../common/download.js";
import { warnings } from "../common/parts.js";
import { aboutJob, againAddress, jobTitle } from "../jobs/status.js";
import { nextSteps } from "../next/next.js";
import { drawAxis, drawHistogram } from "./histogram.js";
import { showSamples } from "./samples.js";

const REPORT_SECONDS = 60;
const EXCEL_ROWS = 1_000_000;
const [newScreen] = await Promise.all([loadTemplate(import.meta), loadStyles(import.meta)]);

export async function showResult(job, signal) {
  const remembered = `threshold ${job.id}`;
  const reportAt = (threshold) => api(`${jobPath(job.id)}/report?threshold=${threshold}`, { seconds: REPORT_SECONDS });
  let report = await reportAt(localStorage.getItem(remembered) ?? job.summary.threshold);
  if (signal.aborted) return;
  const find = showScreen(newScreen(), jobTitle(job));
  const [slider, bins] = [find("#threshold"), report.histogram];
  let wanted = report.threshold;
  let fetching = null;

  function moveTo(threshold) {
    wanted = threshold;
    slider.value = threshold;
    drawHistogram(find("#histogram"), bins, threshold);
  }

  // One request at a time, however fast the slider moves. If one fails, the slider returns to what is shown.
  async function catchUp() {
    try {
      do {
        report = await reportAt(wanted);
        localStorage.setItem(remembered, report.threshold);
        showReport(find, job, report);
      } while (report.threshold !== wanted);
    } finally {
      fetching = null;
      moveTo(report.threshold);
    }
  }

  // Downloads and the next steps go by the report, so they hold what its count says.
  async function settled() {
    await fetching;
    return report;
  }

  find("h1").textContent = jobTitle(job);
  find("hgroup p").textContent = aboutJob(job);
  find("header").after(...warnings(job.summary.warnings, againAddress(job)));
  find(".next").append(...nextSteps(job, settled));
  setUpDownloads(find, job, settled);
  showReport(find, job, report);
  find("#scores").hidden = !bins.length;
  if (!bins.length) return;
  Object.assign(slider, { min: bins[0].low, max: bins.at(-1).high });
  drawAxis(find("#axis"), bins[0].low, bins.at(-1).high);
  moveTo(wanted);
  slider.oninput = () => {
    moveTo(slider.valueAsNumber);
    fetching ??= catchUp();
  };
}

function setUpDownloads(find, job, settled) {
  const format = find("#format");
  offerFormats(format, { except: ["json", "links"] });
  format.append(new Option("As uploaded", ""));
  // A TSV that goes back as it came may break in a spreadsheet. Other formats keep more in their own.
  if (!/\.tsv$/i.test(job.files[0]) || job.summary.total > EXCEL_ROWS) format.value = "";
  for (const part of ["kept", "rejected", "all"]) {
    find(`[data-part=${part}]`).onclick = async () => {
      const { threshold } = await settled();
      await download(jobPath(job.id), { format: format.value, part, threshold });
    };
  }
}

function showReport(find, job, report) {
  const { threshold, total, accepted, estimated } = report;
  const share = percent(accepted / (total || 1));
  find("#kept").textContent = `${count(accepted)} of ${count(total)} pairs kept (${share}) at ${threshold}`;
  find("#estimated").hidden = !estimated;
  find("#estimated").textContent =
    `${count(estimated ?? 0)} of the scores are estimates (≈), as the job ran with “Fast”. ` +
    `They are sure of their side of ${job.summary.threshold}, and rough at any other threshold.`;
  showSamples(find, job.summary, report);
}

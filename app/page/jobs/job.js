// One job: its progress while it runs, and then the screen of its result.

import { api, jobPath } from "../common/api.js";
import { loadTemplate, showScreen } from "../common/dom.js";
import { openSession } from "../review/saving/sessions.js";
import { aboutJob, againAddress, cancel, isActive, jobTitle, poll, problemOf, showProgress } from "./status.js";

// Each module has `showResult(job, signal)`; the review's also takes its session.
const RESULTS = {
  align: "../review/review.js",
  mine: "../review/review.js",
  filter: "../filter/filter.js",
  finetune: "../models/card.js",
  translate: "../translate/translated.js",
};

export async function show({ name, signal }) {
  let job = await api(jobPath(name));
  if (job.status !== "done") job = await follow(job, signal);
  if (job?.status !== "done") return;
  // A book's rows take a while, so they are fetched while their screen loads.
  const opening = ["align", "mine"].includes(job.kind) && openSession(job.id, jobTitle(job));
  const [{ showResult }, session] = await Promise.all([import(RESULTS[job.kind]), opening]);
  if (!signal.aborted) await showResult(job, signal, session);
}

/** Gives the job once it has ended, or nothing if the user leaves first. */
async function follow(started, signal) {
  const [newScreen, { curveCard }] = await Promise.all([loadTemplate(import.meta), import("../models/curve.js")]);
  if (signal.aborted) return;
  const find = showScreen(newScreen(), jobTitle(started));
  find("h1").textContent = jobTitle(started);
  find("hgroup p").textContent = aboutJob(started);
  find("#cancel").onclick = () => cancel(started);
  find("#again").onclick = () => runAgain(started);
  // The page has no form for fine-tuning on uploaded files.
  find(".actions").hidden = started.kind === "finetune" && !started.options.job;
  const showJob = (job) => {
    if (job.status === "done") return true;
    showProgress(find("#running"), job);
    find("#running").hidden = !isActive(job);
    find("#curve").hidden = !job.curve?.length;
    if (job.curve?.length) find("#curve").replaceChildren(curveCard(job.curve));
    find("#ended").hidden = isActive(job);
    if (!isActive(job)) find(".problem").textContent = problemOf(job)?.message ?? "The job was cancelled.";
    return !isActive(job);
  };
  return showJob(started) ? started : poll(jobPath(started.id), signal, 400, showJob);
}

async function runAgain(job) {
  if (job.kind === "finetune") await (await import("../next/finetune.js")).openAgain(job);
  else location.hash = againAddress(job);
}

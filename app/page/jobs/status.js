// What is said of a job, and following it as it runs.

import { api, jobPath, Problem, request } from "../common/api.js";
import { count, sleep } from "../common/dom.js";
import { direction } from "../common/languages.js";
import { fieldsNamedIn } from "../common/messages.js";
import { dismiss, notify } from "../common/notices.js";

const KINDS = {
  align: "Alignment",
  mine: "Mining",
  filter: "Filtering",
  finetune: "Fine-tuning",
  translate: "Translation",
};

export const isActive = (job) => ["queued", "running"].includes(job.status);

export const jobTitle = (job) => (job.kind === "finetune" && job.options.name) || job.files.join(" ↔ ");

export function aboutJob({ kind, summary, created }) {
  const time = new Date(created).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return [KINDS[kind], summary && direction(summary), time].filter(Boolean).join(" · ");
}

/** The address of the form that started a job from files, filled in as it was. */
export const againAddress = ({ id, kind }) => `#/${kind === "translate" ? "translate" : ""}?again=${id}`;

/** Why the job failed, or else what it warns of, if either. */
export function problemOf({ error, summary }) {
  if (error) return new Problem(error);
  const message = summary?.warnings?.join("; ");
  return message && new Problem({ message, fields: fieldsNamedIn(message) });
}

export const cancel = (job) => request(`${jobPath(job.id)}/cancel`, { method: "POST" });

/** Fills the `.state` and the `progress` within `container`. */
export function showProgress(container, { status, progress }) {
  const { stage = status, done, total } = progress ?? {};
  const figures = total ? `: ${count(done)} of ${count(total)}` : done ? `: ${count(done)}` : "";
  container.querySelector(".state").textContent = stage.toLowerCase() + figures;
  const bar = container.querySelector("progress");
  if (total) bar.value = done / total;
  else bar.removeAttribute("value");
}

/** Until `show` returns true. Jobs outlive a restart of the server, so this does too. */
export async function poll(path, signal, milliseconds, show) {
  signal.addEventListener("abort", () => dismiss("offline"));
  for (await sleep(milliseconds); !signal.aborted; await sleep(milliseconds)) {
    const reply = await api(path).catch((error) => {
      if (error.status < 500) throw error;
      if (!signal.aborted) notify("offline", `${error.message} Trying again…`, { kind: "error" });
    });
    if (reply && !signal.aborted) {
      dismiss("offline");
      if (show(reply)) return reply;
    }
  }
}

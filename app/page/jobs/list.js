// The list of all jobs, with their progress.

import { jobPath, request } from "../common/api.js";
import { button, element, link, tag } from "../common/dom.js";
import { listItem } from "../common/parts.js";
import { aboutJob, cancel, isActive, jobTitle, problemOf, showProgress } from "./status.js";

const LEVELS = { done: "sure", failed: "poor", cancelled: "plain" };

/** An item is rebuilt only when its status changes, so that polling takes away no click or focus. */
export function showItems(list, jobs) {
  const old = new Map([...list.children].map((item) => [item.dataset.key, item]));
  const items = jobs.map((job) => {
    const key = `${job.id} ${job.status}`;
    const item = old.get(key) ?? jobItem(job);
    item.dataset.key = key;
    if (isActive(job)) showProgress(item, job);
    return item;
  });
  const same = items.length === old.size && items.every((item, place) => item === list.children[place]);
  if (!same) list.replaceChildren(...items);
}

function jobItem(job) {
  const controls = isActive(job)
    ? [
        element("span", { className: "state muted" }),
        element("progress", { ariaLabel: "Progress" }),
        button("Cancel", () => cancel(job)),
      ]
    : [tag(job.status, LEVELS[job.status]), button("Delete", () => remove(job, item), "quiet")];
  const item = listItem(link(jobTitle(job), `#/${jobPath(job.id)}`), aboutJob(job), ...controls);
  if (job.error) item.firstChild.append(element("small", { className: "failed" }, problemOf(job).message));
  return item;
}

async function remove(job, item) {
  const what = job.kind === "finetune" ? "? Its model stays." : ", with its results and edits?";
  if (!confirm(`Delete the job ${jobTitle(job)}${what}`)) return;
  await request(jobPath(job.id), { method: "DELETE" });
  item.remove();
}

// Jobs with their progress: the list of all, and one that is being waited for.

import { api, jobPath, request } from "./api.js";
import { count, element, showScreen, sleep } from "./dom.js";
import { dismiss, notify } from "./notices.js";

const isActive = (job) => ["queued", "running"].includes(job.status);

export const jobTitle = (job) => job.files.join(" ↔ ");

export async function showJobs(list, signal) {
  await poll("jobs", signal, 1000, ({ jobs }) => showItems(list, jobs));
}

/** Shows the job's progress. Gives the job once it is done, or nothing if it never will be. */
export async function untilDone(id, signal) {
  const list = showScreen("waiting")(".jobs");
  const job = await poll(jobPath(id), signal, 400, (job) => {
    showItems(list, [job]);
    return !isActive(job);
  });
  return job?.status === "done" ? job : null;
}

/** Until `show` returns true. Jobs outlive a restart of the server, so this does too. */
async function poll(path, signal, milliseconds, show) {
  while (!signal.aborted) {
    try {
      const reply = await api(path);
      dismiss("offline");
      if (!signal.aborted && show(reply)) return reply;
    } catch (error) {
      if (error.status < 500) throw error;
      notify("offline", `${error.message} Trying again…`, { kind: "error", seconds: 3 });
    }
    await sleep(milliseconds);
  }
}

/** An item is rebuilt only when its status changes, so that polling takes away no click or focus. */
function showItems(list, jobs) {
  const old = new Map([...list.children].map((item) => [item.dataset.key, item]));
  const items = jobs.map((job) => {
    const key = `${job.id} ${job.status}`;
    const item = old.get(key) ?? jobItem(job, key);
    if (isActive(job)) showProgress(item, job);
    return item;
  });
  const same = items.length === old.size && items.every((item, place) => item === list.children[place]);
  if (!same) list.replaceChildren(...items);
}

function jobItem(job, key) {
  const opens = job.kind !== "finetune";
  const name = element(opens ? "a" : "b", opens ? { href: `#/jobs/${job.id}` } : {}, jobTitle(job));
  const created = new Date(job.created).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const cancel = () => request(`${jobPath(job.id)}/cancel`, { method: "POST" });
  const item = element(
    "li",
    { dataset: { key } },
    element("div", {}, name, element("small", { className: "muted" }, `${job.kind} · ${created}`)),
    element("span", { className: `state ${job.status}` }, job.error?.message ?? job.status),
    isActive(job) && element("progress"),
    isActive(job)
      ? element("button", { onclick: cancel }, "Cancel")
      : element("button", { className: "quiet", onclick: () => remove(job, item) }, "Delete"),
  );
  return item;
}

function showProgress(item, { progress }) {
  if (!progress) return;
  const { stage, done, total } = progress;
  const bar = item.querySelector("progress");
  item.querySelector(".state").textContent = `${stage}: ${count(done)}${total ? ` of ${count(total)}` : ""}`;
  if (total) bar.value = done / total;
  else bar.removeAttribute("value");
}

async function remove(job, item) {
  if (!confirm(`Delete ${jobTitle(job)}, with its results and edits?`)) return;
  await request(jobPath(job.id), { method: "DELETE" });
  item.remove();
  location.hash = "/";
}

// The first screen: the form that starts a job, and the jobs so far.

import { api, jobPath, request, startJob } from "../common/api.js";
import { loadStyles, loadTemplate, showScreen } from "../common/dom.js";
import { showItems } from "./list.js";
import { poll } from "./status.js";
import { setUpUpload } from "./upload.js";

const [newScreen] = await Promise.all([loadTemplate(import.meta), loadStyles(import.meta)]);

/** `again` is the id of a job whose form is to be filled in again. */
export async function show({ query: { again }, signal }) {
  const [listed, earlier] = await Promise.all([api("jobs"), again && api(jobPath(again))]);
  if (signal.aborted) return;
  const find = showScreen(newScreen());
  setUpUpload(find("#upload"), earlier, signal);
  find("#example").onclick = async ({ target }) => {
    target.disabled = true;
    await alignExample().finally(() => (target.disabled = false));
  };
  const showJobs = ({ jobs }) => {
    showItems(find("#jobs"), jobs);
    find("#first").hidden = jobs.length > 0;
    find("#so-far").hidden = !jobs.length;
  };
  showJobs(listed);
  await poll("jobs", signal, 1000, showJobs);
}

async function alignExample() {
  const fetched = async (name) => new File([await (await request(`examples/${name}`)).blob()], name);
  const { files } = await api("examples");
  await startJob("align", {}, { files: await Promise.all(files.map(fetched)) });
}

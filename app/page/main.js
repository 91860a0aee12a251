// Which screen an address shows.

import { showScreen } from "./dom.js";
import { showFilter } from "./filter/filter.js";
import { showJobs, untilDone } from "./jobs.js";
import { suggestLanguages } from "./languages.js";
import { dismiss, showError } from "./notices.js";
import { showReview } from "./review/review.js";
import { showTranslate } from "./translate.js";
import { setUpUpload } from "./upload.js";

const SCREENS = { align: showReview, mine: showReview, filter: showFilter };

let leaving = new AbortController();

async function route() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  ["error", "hint"].forEach(dismiss);
  const [, section, id] = location.hash.split("/");
  if (section === "translate") return showTranslate();
  if (section === "jobs" && id) {
    const job = await untilDone(id, signal);
    return job && SCREENS[job.kind]?.(job, signal);
  }
  const find = showScreen("home");
  setUpUpload(find("#upload"), signal);
  return showJobs(find("#jobs"), signal);
}

// Any action that fails says why.
addEventListener("unhandledrejection", (event) => showError(event.reason));
// A file dropped beside its target must not replace the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
addEventListener("hashchange", route);
suggestLanguages(document.getElementById("languages"));
route();

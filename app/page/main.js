// Which screen an address shows. A screen's module is loaded when it is first needed.

import { Problem } from "./common/api.js";
import { button, element, link, showScreen } from "./common/dom.js";
import { suggestLanguages } from "./common/languages.js";
import { dismissPassing, showError } from "./common/notices.js";
import { resumeUnsaved } from "./review/saving/sessions.js";

// The address is #/section or #/section/name. Each module has `show({ name, query, signal })`.
const SECTIONS = {
  jobs: { all: "./jobs/home.js", one: "./jobs/job.js" },
  memories: { all: "./memories/memories.js" },
  models: { all: "./models/models.js", one: "./models/card.js" },
  translate: { all: "./translate/translate.js" },
};

let leaving = new AbortController();

async function route() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  dismissPassing();
  resumeUnsaved();
  const [path, search] = location.hash.split("?");
  const [, wanted, name = ""] = path.split("/");
  const section = Object.hasOwn(SECTIONS, wanted) ? wanted : "jobs";
  for (const tab of document.querySelectorAll("nav a"))
    tab.ariaCurrent = tab.dataset.section === section ? "page" : null;
  try {
    const { all, one = all } = SECTIONS[section];
    const { show } = await import(name ? one : all);
    const query = Object.fromEntries(new URLSearchParams(search));
    if (!signal.aborted) await show({ name: decodeURIComponent(name), query, signal });
  } catch (error) {
    if (!signal.aborted) showFailure(error);
    if (!(error instanceof Problem)) console.error(error);
  }
}

function showFailure(error) {
  const [title, wayOn] = {
    401: ["This server needs a key", button("Enter the key", route, "primary")],
    404: ["Not found", link("Go to the jobs", "#/", "button primary")],
  }[error.status] ?? ["This screen could not be opened", button("Try again", () => location.reload(), "primary")];
  const cause = error.status === 401 ? "Whoever runs the server can give you one." : error.message;
  const card = element("div", { className: "card empty" }, element("h1", {}, title), element("p", {}, cause), wayOn);
  showScreen(element("div", { className: "sheet" }, card), title);
}

// Any action that fails says why.
addEventListener("unhandledrejection", (event) => {
  showError(event.reason);
  if (event.reason instanceof Problem) event.preventDefault();
});
// A file dropped beside its target must not replace the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => {
    if (event.dataTransfer.types.includes("Files") && !event.target.matches("dialog [type=file]"))
      event.preventDefault();
  });
}
addEventListener("hashchange", route);
// Closing a tab brings another into view.
document.addEventListener("visibilitychange", () => !document.hidden && resumeUnsaved());
suggestLanguages(document.getElementById("languages"));
route();

// The screen on which an alignment is corrected.

import { jobPath, Problem } from "../common/api.js";
import { count, element, loadStyles, loadTemplate, plural, showScreen } from "../common/dom.js";
import { download, offerFormats } from "../common/download.js";
import { language } from "../common/languages.js";
import { hint } from "../common/notices.js";
import { warnings } from "../common/parts.js";
import { againAddress, jobTitle } from "../jobs/status.js";
import { nextSteps } from "../next/next.js";
import { bindCommands, bindMouse } from "./commands.js";
import { isDoubtful } from "./levels.js";
import { Overview } from "./overview.js";
import { Table } from "./table.js";
import { Workbench } from "./workbench.js";

const [newScreen] = await Promise.all([loadTemplate(import.meta), loadStyles(import.meta)]);

export function showResult(job, signal, session) {
  const find = showScreen(newScreen(), jobTitle(job));
  const { source_lang, target_lang } = session.about;
  const [source, target] = [source_lang, target_lang].map(language);
  Object.assign(find("h1"), { textContent: jobTitle(job), title: jobTitle(job) });
  find(".columns :first-child").textContent = source.name;
  find(".columns :last-child").textContent = target.name;
  find("#toolbar").before(...warnings(session.about.warnings, againAddress(job)));
  setUpUses(find, job, session);
  if (!session.rows.length)
    return find("#rows").replaceWith(element("p", { className: "empty" }, "No pairs were found."));

  const table = new Table(find("#rows"), { source: source.attributes, target: target.attributes });
  const overview = new Overview(find("#overview"), (row) => bench.goTo({ row, index: 0 }, "center"));
  const place = `place ${job.id}`;
  const bench = new Workbench(session, table, ({ row }) => overview.point(row));
  const leave = () => {
    bench.editor.commit();
    bench.pick(null);
    localStorage.setItem(place, bench.cursor.row);
  };
  signal.addEventListener("abort", leave);
  addEventListener("pagehide", leave, { signal });
  addEventListener("beforeunload", (event) => bench.editor.isDirty && event.preventDefault(), { signal });

  bindCommands(bench, find("#toolbar"), signal);
  bindMouse(bench);
  follow(bench, overview, find, signal);
  bench.goTo({ row: Number(localStorage.getItem(place)) }, "center");
  table.container.focus({ preventScroll: true });
}

/** Shows the session's rows and state, now and as they change. */
function follow(bench, overview, find, signal) {
  const { session, table } = bench;
  const showTotals = () => {
    const { rows } = session;
    const doubtful = rows.filter(isDoubtful).length;
    const checked = count(rows.filter((row) => row.status !== "auto").length);
    find("#counts").textContent = `${plural(rows.length, "link")} · ${count(doubtful)} doubtful · ${checked} checked`;
    find("#advice").textContent = doubtful
      ? "Next: N finds a doubtful link, and Enter confirms it."
      : "Next: add the pairs to a memory, or export them.";
    overview.paint(rows);
    bench.pick(null);
  };
  const showState = () => {
    const isSaved = !session.pending.length && !session.isDeleted;
    const state = isSaved ? "Saved" : session.failure ? "Not saved" : "Saving…";
    find("#saved").textContent = find("#saved").dataset.state = state;
  };
  const showRows = () => {
    bench.redraw();
    showTotals();
  };
  const showEdit = ({ detail }) => {
    if (bench.editor.isOpen) return showRows();
    table.update(detail);
    showTotals();
  };
  const handlers = { edit: showEdit, state: showState, reloaded: showRows };
  for (const [type, handler] of Object.entries(handlers)) session.addEventListener(type, handler, { signal });
  showRows();
  showState();
}

/** Exporting, and the next steps. */
function setUpUses(find, job, session) {
  // The server's rows are what gets used, so they must be those on screen.
  async function settle() {
    find("#rows")?.focus({ preventScroll: true });
    const hasOthers = await session.catchUp();
    if (session.pending.length) throw new Problem({ message: "Your edits have to be saved first." });
    if (hasOthers) hint("Another tab has edited this job. Its edits are now shown, and included.");
  }

  const format = find("#format");
  offerFormats(format);
  format.value = localStorage.getItem("format") ?? format.value;
  format.onchange = () => localStorage.setItem("format", format.value);
  find("#export").onclick = async () => {
    await settle();
    await download(jobPath(job.id), { format: format.value });
  };
  find("#uses").append(...nextSteps(job, settle));
}

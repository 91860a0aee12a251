// The screen on which an alignment is corrected.

import { bindCommands, bindMouse } from "./commands.js";
import { count, element, plural, showScreen } from "../dom.js";
import { CORPUS_FORMATS, download, offerFormats } from "../download.js";
import { jobTitle } from "../jobs.js";
import { language } from "../languages.js";
import { isDoubtful } from "./levels.js";
import { Overview } from "./overview.js";
import { openSession } from "./saving/sessions.js";
import { Table } from "./table.js";
import { Workbench } from "./workbench.js";

export async function showReview(job, signal) {
  const session = await openSession(job.id);
  if (signal.aborted) return;
  const find = showScreen("review", jobTitle(job));
  const { source_lang, target_lang, warnings } = session.about;
  const [source, target] = [source_lang, target_lang].map(language);
  find("h1").textContent = jobTitle(job);
  find(".columns :first-child").textContent = source.name;
  find(".columns :last-child").textContent = target.name;
  find("#toolbar").before(...warnings.map((text) => element("p", { className: "warning" }, text)));
  setUpExport(find, job, session);
  if (!session.rows.length) return find("#rows").append(element("p", { className: "warning" }, "No pairs."));

  const table = new Table(find("#rows"), { source: source.attributes, target: target.attributes });
  const overview = new Overview(find("#overview"), (row) => bench.goTo({ row, index: 0 }, "center"));
  const place = `place ${job.id}`;
  const bench = new Workbench(session, table, ({ row }) => overview.point(row));
  const leave = () => {
    bench.editor.commit();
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
    const doubtful = count(rows.filter(isDoubtful).length);
    const checked = count(rows.filter((row) => row.status !== "auto").length);
    find("#counts").textContent = `${plural(rows.length, "link")} · ${doubtful} doubtful · ${checked} checked`;
    overview.paint(rows);
    bench.pick(null);
  };
  const showState = () => {
    const state = !session.pending.length ? "Saved" : session.failure ? "Not saved" : "Saving…";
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

function setUpExport(find, job, session) {
  offerFormats(find("#format"), { ...CORPUS_FORMATS, json: "JSON", links: "Sentence numbers" });
  find("#export").onclick = async () => {
    find("#rows").focus({ preventScroll: true });
    await session.save();
    if (session.pending.length) throw new Error("Not exported: the file would lack your unsaved edits.");
    await download(job, { format: find("#format").value });
  };
}

// Searching the memories, and deleting a pair that is found.

import { api, memoryPath, request } from "../common/api.js";
import { button, element, percent, plural } from "../common/dom.js";
import { filledIn, onSubmit } from "../common/forms.js";
import { textCell } from "../common/parts.js";

const MOST = 20;

/** Gives a function that brings the results on screen up to date. */
export function setUpSearch(find, onDeleted) {
  const [form, table] = [find("#searching form"), find("#matches")];

  async function search({ concordance, ...asked }) {
    const json = { ...asked, concordance: Boolean(concordance), limit: MOST };
    const { matches } = asked.text ? await api("memories/search", { json }) : { matches: [] };
    find("#found").textContent = matches.length < MOST ? `${plural(matches.length, "pair")} found` : `The best ${MOST}`;
    table.tBodies[0].replaceChildren(...matches.map((match) => matchRow(match, !concordance, onDeleted)));
    table.hidden = !matches.length;
  }

  onSubmit(form, search);
  return () => !table.hidden && search(filledIn(form));
}

function matchRow({ id, source, target, score, memory }, showsScore, onDeleted) {
  const remove = async () => {
    if (!confirm(`Delete this pair from ${memory}?\n\n${source}\n${target}`)) return;
    await request(`${memoryPath(memory)}/entries/${encodeURIComponent(id)}`, { method: "DELETE" });
    await onDeleted();
  };
  const origin = element("td", {}, showsScore && element("b", {}, `${percent(score)} `), memory);
  const end = element("td", { className: "last" }, button("Delete", remove, "quiet"));
  return element("tr", {}, textCell(source), textCell(target), origin, end);
}

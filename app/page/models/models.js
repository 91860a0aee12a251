// The list of models.

import { api, modelPath } from "../common/api.js";
import { element, link, loadTemplate, showScreen, tag } from "../common/dom.js";
import { direction } from "../common/languages.js";
import { listItem } from "../common/parts.js";
import { deleteButton, exportButton, promoteButton } from "./actions.js";
import { openImport } from "./importing.js";

const newScreen = await loadTemplate(import.meta);

export async function show({ signal }) {
  let { models } = await api("models");
  if (signal.aborted) return;
  const find = showScreen(newScreen(), "Models");

  function showModels() {
    const words = find("#search").value.toLowerCase().split(/\s+/);
    const found = models.filter((model) =>
      words.every((word) => `${model.name} ${about(model)}`.toLowerCase().includes(word)),
    );
    // The server puts the default first, and a click should not move a row.
    found.sort((a, b) => a.name.localeCompare(b.name));
    const items = (isOwn) =>
      found.filter(({ base }) => Boolean(base) === isOwn).map((model) => modelItem(model, refresh));
    find("#own").replaceChildren(...items(true));
    find("#pretrained").replaceChildren(...items(false));
    find("#none").hidden = models.some(({ base }) => base);
    find("#found").textContent = found.length ? "" : "No model has that in its name or its languages.";
  }

  async function refresh() {
    ({ models } = await api("models"));
    showModels();
  }

  find("#search").oninput = showModels;
  find("#import").onclick = openImport;
  showModels();
}

const directions = (pairs) =>
  pairs.map(([source_lang, target_lang]) => direction({ source_lang, target_lang })).join(", ");

const about = ({ pairs, base, licence }) => `${directions(pairs)} · ${base ? `from ${base}` : licence}`;

function modelItem(model, refresh) {
  const { name, base, pairs, default_for } = model;
  const isDefault = default_for.length === pairs.length;
  return listItem(
    base ? link(name, `#/${modelPath(name)}`) : element("b", {}, name),
    about(model),
    default_for.length && tag(isDefault ? "default" : `default for ${directions(default_for)}`, "sure"),
    !isDefault && promoteButton(name, refresh),
    base && exportButton(name),
    base && deleteButton(name, refresh),
  );
}

// The translate box. Each segment says where it came from, with the memory's matches under it.

import { api } from "./api.js";
import { element, percent, showScreen } from "./dom.js";
import { keyName } from "./keys.js";
import { language } from "./languages.js";
import { dismiss } from "./notices.js";

const ORIGIN_LEVELS = { memory: "sure", model: "edited", untranslated: "doubtful" };

export async function showTranslate() {
  const find = showScreen("translate", "Translate");
  const form = find("form");
  const { text, translation, source_lang, target_lang, model } = form.elements;
  target_lang.value = localStorage.getItem("target language") ?? "";
  text.onkeydown = (event) => keyName(event) === "Ctrl+Enter" && form.requestSubmit();
  form.onsubmit = async (event) => {
    event.preventDefault();
    const button = find("button");
    if (button.disabled) return;
    dismiss("error");
    localStorage.setItem("target language", target_lang.value);
    const json = { text: text.value };
    for (const { name, value } of [source_lang, target_lang, model]) json[name] = value.trim() || undefined;
    [button.disabled, translation.value, find("#segments").hidden] = [true, "", true];
    const reply = await api("translate", { json }).finally(() => (button.disabled = false));
    translation.value = reply.translation;
    Object.assign(translation, language(reply.target_lang).attributes);
    Object.assign(find(".warning"), { hidden: !reply.warning, textContent: reply.warning });
    showSegments(find("#segments"), reply);
  };
  text.focus();
  const { models } = await api("models");
  model.append(...models.map(({ name }) => element("option", {}, name)));
}

function showSegments(table, { segments, model }) {
  const bodies = segments.map(({ source, translation, origin, matches }) => {
    const label = origin === "model" ? `model ${model}` : origin;
    const tag = element("span", { className: "tag", dataset: { level: ORIGIN_LEVELS[origin] } }, label);
    const matchRows = matches.map(({ source, target, score, memory }) => {
      return pairRow("match", source, target, element("b", {}, percent(score)), ` match in ${memory}`);
    });
    return element("tbody", {}, pairRow("", source, translation, tag), ...matchRows);
  });
  table.replaceChildren(table.tHead, ...bodies);
  table.hidden = !segments.length;
}

function pairRow(className, source, target, ...notes) {
  const texts = [source, target].map((text) => element("td", { dir: "auto" }, text));
  return element("tr", { className }, ...texts, element("td", {}, ...notes));
}

// The memories: listing, importing, exporting and deleting them.

import { api, memoryPath, request } from "../common/api.js";
import { button, element, link, loadTemplate, plural, showScreen } from "../common/dom.js";
import { download, offerFormats } from "../common/download.js";
import { language, translateAddress } from "../common/languages.js";
import { listItem, warnings } from "../common/parts.js";
import { describeImport } from "./imported.js";
import { openImport } from "./importing.js";
import { setUpSearch } from "./search.js";

const NOT_FOR_MEMORIES = ["xliff2", "zip", "json", "links"];
const newScreen = await loadTemplate(import.meta);

export async function show({ signal }) {
  const { memories } = await api("memories");
  if (signal.aborted) return;
  const find = showScreen(newScreen(), "Memories");
  const searchAgain = setUpSearch(find, refresh);

  async function refresh() {
    showMemories(find, (await api("memories")).memories, refresh);
    await searchAgain();
  }

  find("#import").onclick = () =>
    openImport(async (imported) => {
      await refresh();
      find("#imported").replaceChildren(describeImport(imported), ...warnings(imported.warnings));
      find("#imported").hidden = false;
    });
  showMemories(find, memories, refresh);
}

function showMemories(find, memories, refresh) {
  find("#imported").hidden = true;
  find("#none").hidden = memories.length > 0;
  find("#searching").hidden = !memories.length;
  find("#memories").replaceChildren(...memories.map((memory) => memoryItem(memory, refresh)));
  const select = find("[name=memory]");
  const [chosen, names] = [select.value, new Set(memories.map(({ name }) => name))];
  select.replaceChildren(
    new Option("All memories", ""),
    ...[...names].map((name) => new Option(name, name, false, name === chosen)),
  );
}

function memoryItem(memory, refresh) {
  const { name, source_lang, target_lang, segments } = memory;
  const format = element("select", { ariaLabel: `Format for ${name}` });
  offerFormats(format, { except: NOT_FOR_MEMORIES });
  const remove = async () => {
    if (!confirm(`Delete the memory ${name}, with all its pairs in all languages?`)) return;
    await request(memoryPath(name), { method: "DELETE" });
    await refresh();
  };
  return listItem(
    element("b", {}, name),
    `${language(source_lang).name} ↔ ${language(target_lang).name} · ${plural(segments, "pair")}`,
    link("Translate", translateAddress(memory), "button"),
    format,
    button("Export", () => download(memoryPath(name), { format: format.value, source_lang, target_lang })),
    button("Delete", remove, "quiet"),
  );
}

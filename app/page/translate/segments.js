// A translation's segments. Each says where it came from, with the memory's matches under it.

import { element, percent, tag } from "../common/dom.js";
import { textCell } from "../common/parts.js";
import { ORIGINS } from "./how.js";

export function showSegments(table, { segments, source_lang, target_lang }) {
  const row = (className, source, target, ...notes) => {
    return element(
      "tr",
      { className },
      textCell(source, source_lang),
      textCell(target, target_lang),
      element("td", {}, ...notes),
    );
  };
  const bodies = segments.map(({ source, translation, origin, matches, missing_terms }) => {
    const missing = missing_terms.map((term) => element("small", { className: "lacks" }, `lacks “${term.target}”`));
    // The match that the translation was taken from would only repeat it.
    const others = matches.filter((match) => origin !== "memory" || match.target !== translation);
    return element(
      "tbody",
      {},
      row("", source, translation, tag(...ORIGINS[origin]), ...missing),
      ...others.map((match) =>
        row("match", match.source, match.target, element("b", {}, percent(match.score)), ` match in ${match.memory}`),
      ),
    );
  });
  table.replaceChildren(table.tHead, ...bodies);
  table.hidden = !segments.length;
}

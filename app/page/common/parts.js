// Pieces that several screens show.

import { element, link } from "./dom.js";
import { language } from "./languages.js";
import { inPageWords } from "./messages.js";

/** A table's cell of users' text. On a narrow screen, where cells are stacked, `label` stands above it. */
export function textCell(content, code, label) {
  const dataset = label ? { label } : {};
  return element("td", { className: "text", ...language(code).attributes, dataset }, ...[content].flat());
}

/** An entry of a list: its name, a line about it, and what stands at its end. */
export function listItem(name, about, ...controls) {
  const heading = element("div", { className: "about" }, name, element("small", { className: "muted" }, about));
  return element("li", {}, heading, element("div", { className: "line" }, ...controls));
}

/** `again` is the address of the form that started the work. */
export function warnings(texts = [], again = null) {
  return texts.map((text) => {
    const mend = again && link("Change the settings and run again", again);
    return element("p", { className: "warning" }, element("span", {}, inPageWords(text)), mend);
  });
}

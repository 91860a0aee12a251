// Language codes, as the browser knows them.

import { element } from "./dom.js";

const SUGGESTED = "en zh zh-Hant ar de es fr hi it ja ko pt ru th vi".split(" ");
const names = new Intl.DisplayNames("en", { type: "language" });

export function suggestLanguages(list) {
  list.append(...SUGGESTED.map((value) => element("option", { value, label: names.of(value) })));
}

/** Its name, and the attributes for text in it. Where the direction is not known, the text decides. */
export function language(code) {
  try {
    const locale = new Intl.Locale(code.replaceAll("_", "-"));
    const dir = locale.getTextInfo?.().direction === "rtl" ? "rtl" : "auto";
    return { name: names.of(locale.baseName), attributes: { lang: locale.baseName, dir } };
  } catch {
    return { name: code, attributes: { dir: "auto" } }; // the server takes codes that browsers refuse
  }
}

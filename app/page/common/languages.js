// Languages, as the browser knows them.

const SUGGESTED = "en zh zh-Hant ar de es fr hi it ja ko pt ru th vi".split(" ");
const names = new Intl.DisplayNames("en", { type: "language" });

export function suggestLanguages(list) {
  list.append(...SUGGESTED.map((code) => new Option(code, names.of(code))));
}

/** What a language field shows for a code. Rarer languages keep their code, which the server is sure to know. */
export const asTyped = (code) => (SUGGESTED.includes(code) ? names.of(code) : code);

export const direction = ({ source_lang, target_lang }) =>
  `${language(source_lang).name} → ${language(target_lang).name}`;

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

/** The Translate screen, set to these languages and to a model, or else to their default one. */
export function translateAddress({ source_lang, target_lang }, model = "") {
  return `#/translate?${new URLSearchParams({ source_lang, target_lang, model })}`;
}

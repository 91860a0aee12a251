// How a text or a file was translated, in words.

import { language } from "../common/languages.js";

// Where a segment came from: the words, and the level that colours them.
export const ORIGINS = {
  memory: ["memory", "sure"],
  near_match: ["adapted from memory", "doubtful"],
  model: ["model", "edited"],
  untranslated: ["untranslated", "poor"],
};

export function howTranslated({ source_lang, target_lang, model, via }, isDetected) {
  const from = `${language(source_lang).name}${isDetected ? " (detected)" : ""}`;
  const through = via ? ` through ${language(via).name}` : "";
  return `From ${from} to ${language(target_lang).name}${through}, ${model ? `with the model ${model}` : "with no model"}.`;
}

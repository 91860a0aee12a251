// The server's messages name a request's fields, in backticks or before a colon. The page calls them by their labels.

import { language } from "./languages.js";

const LABELS = {
  "aligner align": "Align documents",
  base: "Start from",
  columns: "Columns",
  encoding: "Encoding",
  epochs: "Passes over the pairs",
  fast: "Fast",
  glossary: "Glossary",
  include_rejected: "Include rejected pairs",
  input_format: "File format",
  lines: "One sentence a line",
  model: "Model",
  name: "Name",
  overwrite: "Replace a model of this name",
  repair: "Repair broken text",
  source_lang: "Source language",
  target_lang: "Target language",
  threshold: "Threshold",
};

export function inPageWords(message) {
  const label = (field) => Object.hasOwn(LABELS, field) && `“${LABELS[field]}”`;
  const labelled = withLanguageNames(message)
    .replace(/(give )?`([\w ]+)`/g, (whole, verb, field) =>
      label(field) ? `${verb ? "use " : ""}${label(field)}` : whole,
    )
    .replace(/(?<=^|; )(?:body\.)?(\w+)(?=: )/g, (whole, field) => label(field) || whole);
  // A message that starts with a file's name, or a model's, keeps its spelling.
  return labelled.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1));
}

/** A message that no model has a pair goes on to list the codes of all pairs, which the Models screen shows better. */
function withLanguageNames(message) {
  const [, cause] = message.match(/^(.* translates? .*\.) Choose from: /) ?? [];
  return cause?.replace(/(?<=from |to |\()[a-z]{2,3}(-\w+)*\b/g, (code) => language(code).name) ?? message;
}

export const fieldsNamedIn = (message) => Object.keys(LABELS).filter((field) => message.includes(`\`${field}\``));

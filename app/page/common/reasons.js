// What the filter has against a pair: in words, and marked in its text.

import { element } from "./dom.js";

const WORDS = {
  low_score: "low score",
  empty: "a side is blank",
  too_long: "too long",
  length_mismatch: "lengths differ",
  untranslated: "not translated",
  wrong_language: "wrong language",
  garbled: "garbled text",
  markup: "mostly markup",
  repetition: "repeats itself",
  numbers: "numbers differ",
  duplicate: "occurs earlier",
  near_duplicate: "nearly the same occurs earlier",
  test_overlap: "in the test set",
  incomplete: "a part may be missing",
  negation: "negation differs",
  units: "units differ",
  signs: "signs differ",
  opposite: "says the opposite",
  placeholders: "placeholders differ",
  tags: "tags differ",
  addresses: "addresses differ",
  wrong_script: "wrong script",
  glossary: "term not used",
  malformed: "not a pair",
  refused: "rejected by a reviewer",
  unmatched: "no counterpart",
};

export const inWords = (reason) => WORDS[reason] ?? reason.replaceAll("_", " ");

/** The text's parts, with its evidence as `mark` elements. The server counts code points, and a string does not. */
export function marked(text, evidence) {
  if (!evidence.length) return [text];
  const characters = [...text];
  const reasons = characters.map(() => null);
  // Where spans overlap, a rule's says more than that words are unmatched.
  const softFirst = evidence.toSorted((a, b) => (b.reason === "unmatched") - (a.reason === "unmatched"));
  for (const { start, end, reason } of softFirst) reasons.fill(reason, start, end);
  const starts = [...reasons.keys()].filter((at) => reasons[at] !== reasons[at - 1]);
  return starts.map((start, n) => {
    const [part, reason] = [characters.slice(start, starts[n + 1]).join(""), reasons[start]];
    return reason ? element("mark", { title: inWords(reason), dataset: { reason } }, part) : part;
  });
}

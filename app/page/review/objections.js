// What the filter has against a link, in words.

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
};

/** A link with one side is no pair for the filter to object to, and confirming overrules the filter. */
export function objections({ status, scores }) {
  const reasons = status === "confirmed" ? [] : (scores?.reasons ?? []);
  return reasons.filter((reason) => reason !== "unaligned").map((reason) => WORDS[reason] ?? reason);
}

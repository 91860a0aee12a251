// What an import did, in words.

import { count, plural } from "../common/dom.js";
import { direction } from "../common/languages.js";

export function describeImport(imported) {
  const { name, added, known, rejected, skipped } = imported;
  const leftOut = Object.entries({
    "there already": known,
    "rejected or too doubtful": rejected,
    "empty or broken": skipped,
  })
    .filter(([, pairs]) => pairs)
    .map(([why, pairs]) => `${count(pairs)} ${why}`);
  const rest = leftOut.length ? ` Left out: ${leftOut.join(", ")}.` : "";
  return `Added ${plural(added, "pair")} to ${name} (${direction(imported)}).${rest}`;
}

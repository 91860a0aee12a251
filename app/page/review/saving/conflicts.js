// A tab's unsaved edits, against rows that were changed elsewhere meanwhile.

import { typedAt } from "../bookmarks.js";
import { isEmpty, newRow, SIDES } from "./edits.js";
import { applyEdit, content, inverse, locate } from "./splices.js";

/** Applies to the rows the edits that still fit them, and sorts out the others. */
export function rebase(rows, edits) {
  const made = madeAlready(rows, edits);
  const sorted = { applied: [], refused: [], alreadyMade: [] };
  for (const edit of edits) {
    const found = locate(rows, edit) ?? (made.has(edit) ? [] : typedAgain(rows, edit));
    if (found?.length) {
      applyEdit(rows, found);
      sorted.applied.push(found);
    } else sorted[found ? "alreadyMade" : "refused"].push(edit);
  }
  return sorted;
}

/** One edit that makes the rows what the refused edits wanted. Its splices are what the two sides dispute. */
export function asMine(rows, refused) {
  const mine = [...rows];
  for (const splice of refused.flat()) {
    const forced = splice.typing ? typedAt(mine, splice.typing)?.splice : imposed(mine, splice.inserted);
    if (forced) applyEdit(mine, [forced]);
  }
  const whole = (part) => part.map(content).join();
  return differences(rows, mine).filter(({ removed, inserted }) => whole(removed) !== whole(inserted));
}

/** A later edit hides the result of an earlier one, so they are undone from the last, on a copy. */
function madeAlready(rows, edits) {
  const [earlier, made] = [[...rows], new Set()];
  for (const edit of edits.toReversed()) {
    const undoing = locate(earlier, inverse(edit));
    if (!undoing) continue;
    applyEdit(earlier, undoing);
    made.add(edit);
  }
  return made;
}

/** Typing needs only its sentence, so it outlasts a change to that sentence's link. Empty if the text is there. */
function typedAgain(rows, [{ typing }]) {
  if (!typing) return null;
  const change = typedAt(rows, typing);
  if (!change) return [];
  return change.isRewritten ? null : [change.splice];
}

const keyOf = (side, { id, text }) => (id === null ? `${side} typed ${text}` : `${side} ${id}`);
const keysIn = (row, isCounted = () => true) =>
  SIDES.flatMap((side) => row[side].filter(isCounted).map((each) => keyOf(side, each)));
// Sentences that were typed in have no id, and may come and go. The documents' own must all stay.
const isOriginal = ({ id }) => id !== null;

/** The splice that puts these links in. Other sentences that they take from a link are left open. */
function imposed(rows, links) {
  const taken = new Set(links.flatMap((link) => keysIn(link)));
  const isTouched = (row) => keysIn(row).some((key) => taken.has(key));
  const start = rows.findIndex(isTouched);
  if (start < 0) return null;
  const removed = rows.slice(start, rows.findLastIndex(isTouched) + 1);
  const isAbove = (side, { id }) => id !== null && id < links.flatMap((link) => link[side]).find(isOriginal)?.id;
  const rest = (row, isWanted) => {
    const left = (side) => row[side].filter((each) => !taken.has(keyOf(side, each)) && isWanted(side, each));
    return newRow({ source: left("source"), target: left("target") }, "auto");
  };
  const above = rest(removed[0], isAbove);
  const below = removed.map((row, n) => (isTouched(row) ? rest(row, (...each) => n > 0 || !isAbove(...each)) : row));
  return { start, removed, inserted: [above, ...links, ...below].filter((row) => !isEmpty(row)) };
}

/** The splices between two lists of rows. One ends at a row that both have, once its sides hold the same sentences. */
function differences(before, after) {
  const places = new Map(before.map((row, at) => [row, at]));
  const sentences = (part) => [...new Set(part.flatMap((row) => keysIn(row, isOriginal)))].sort().join();
  const splices = [];
  let [start, from] = [0, 0];
  for (let to = 0; to <= after.length; to++) {
    const end = to < after.length ? places.get(after[to]) : before.length;
    if (end === undefined || end < start) continue;
    const [removed, inserted] = [before.slice(start, end), after.slice(from, to)];
    if (sentences(removed) !== sentences(inserted) || !removed.length !== !inserted.length) continue;
    if (removed.length) splices.push({ start, removed, inserted });
    [start, from] = [end + 1, to + 1];
  }
  return splices;
}

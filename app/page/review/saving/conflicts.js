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
    const forced = splice.typing ? typedAt(mine, splice.typing)?.splice : imposed(mine, splice);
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
const partsOf = (key, rows) =>
  SIDES.flatMap((side) => rows.flatMap((row) => row[side]).filter((each) => keyOf(side, each) === key));
// Sentences that were typed in have no id, and may come and go. The documents' own must all stay.
const isOriginal = ({ id }) => id !== null;

/** The splice that puts a refused one's rows in, whatever stands there now. What it leaves of a link is open. */
function imposed(rows, splice) {
  const keys = new Set([...splice.removed, ...splice.inserted].flatMap((row) => keysIn(row)));
  const isTouched = (row) => keysIn(row).some((key) => keys.has(key));
  const start = rows.findIndex(isTouched);
  if (start < 0) return null;
  const removed = rows.slice(start, rows.findLastIndex(isTouched) + 1);
  const taken = new Set([...keys].flatMap((key) => replaced(partsOf(key, removed), partsOf(key, splice.removed))));
  const firstId = (side) => splice.inserted.flatMap((row) => row[side]).find(isOriginal)?.id;
  const isAbove = (side, { id }) => id !== null && id < firstId(side);
  const rest = (row, isWanted) => {
    const [source, target] = SIDES.map((side) => row[side].filter((each) => !taken.has(each) && isWanted(side, each)));
    const isWhole = source.length === row.source.length && target.length === row.target.length;
    return isWhole ? row : newRow({ source, target }, "auto");
  };
  const above = rest(removed[0], isAbove);
  const below = removed.map((row, n) => rest(row, (side, each) => n > 0 || !isAbove(side, each)));
  return { start, removed, inserted: [above, ...splice.inserted, ...below].filter((row) => !isEmpty(row)) };
}

/** Of a sentence's present parts, those that an edit of its `old` ones replaces. In doubt, a part is kept. */
function replaced(parts, old) {
  const letters = (some) => some.map(({ text }) => text.replace(/\s/g, "")).join("");
  if (parts.length === 1 || letters(parts) === letters(old)) return parts;
  return old.flatMap(({ text }) => parts.find((part) => part.text === text) ?? []);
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

// Finding a sentence again after realigning, or another tab, has replaced the rows around it.

import { otherSide, setText } from "./saving/edits.js";

export function bookmark(rows, place) {
  const link = rows[place.row];
  return { ...place, link, sentence: link[place.side][place.index] };
}

/** Where there was no sentence, or it is gone, the place is the end of that side of its link. */
export function placeNow(rows, { row, side, index, link, sentence }) {
  const nearest = (column, isIt) => {
    if (rows[row]?.[column][index] && isIt(rows[row][column][index])) return { row, side, index };
    for (let distance = 0; distance <= row + rows.length; distance++) {
      const at = [row - distance, row + distance].find((each) => rows[each]?.[column].some(isIt));
      if (at !== undefined) return { row: at, side, index: rows[at][column].findIndex(isIt) };
    }
  };
  // The parts of a split sentence share an id, and sentences that were typed in have none.
  const find = (column, wanted) =>
    wanted &&
    (nearest(column, ({ id, text }) => id === wanted.id && text === wanted.text) ??
      nearest(column, ({ id }) => id !== null && id === wanted.id));
  const found = find(side, sentence);
  if (found) return found;
  const at = find(otherSide(side), link[otherSide(side)][0])?.row ?? Math.min(row, rows.length - 1);
  return { row: at, side, index: rows[at][side].length };
}

/**
 * As `setText`, wherever the marked sentence is now. The splice keeps the typing, so that this can be done
 * again on newer rows. `isRewritten` says that another tab changed this very sentence first.
 */
export function typedAt(rows, typing) {
  const place = placeNow(rows, typing.mark);
  const change = setText(rows, place, typing.texts);
  const isRewritten = bookmark(rows, place).sentence?.text !== typing.mark.sentence?.text;
  return change && { ...change, splice: { ...change.splice, typing }, isRewritten };
}

// What each command does to the rows. Each takes the rows and the cursor, {row, side, index}, and gives
// {splice, cursor}, or nothing where it does not apply. Rows are never changed in place.

const LONGEST_DRIFT = 50; // rows between two linked sentences; further apart, a passage was moved

export const SIDES = ["source", "target"];
export const otherSide = (side) => (side === "source" ? "target" : "source");

export const isEmpty = (row) => !row.source.length && !row.target.length;
const letters = (sentences) => sentences.reduce((sum, { text }) => sum + text.length, 0);

export function newRow({ source, target }, status = "edited") {
  return { source, target, status, confidence: null, scores: null, settled: false };
}

function replacing(rows, start, count, inserted, cursor) {
  const removed = rows.slice(start, start + count);
  return { splice: { start, removed, inserted: inserted.filter((row) => !isEmpty(row)) }, cursor };
}

export function setStatus(rows, cursor, status) {
  const row = rows[cursor.row];
  if (row.status !== status) return replacing(rows, cursor.row, 1, [{ ...row, status, settled: false }], cursor);
}

/** With the next link (step 1) or the one before (-1). */
export function merge(rows, cursor, step) {
  const start = Math.min(cursor.row, cursor.row + step);
  const [upper, lower] = [rows[start], rows[start + 1]];
  if (!upper || !lower) return;
  const merged = newRow({ source: [...upper.source, ...lower.source], target: [...upper.target, ...lower.target] });
  const index = cursor.index + (step < 0 ? upper[cursor.side].length : 0);
  return replacing(rows, start, 2, [merged], { ...cursor, row: start, index });
}

/** Above the cursor's sentence, or below it if it is the first. The other side is cut in proportion. */
export function splitLink(rows, cursor) {
  const row = rows[cursor.row];
  const side = [cursor.side, otherSide(cursor.side)].find((each) => row[each].length > 1);
  if (!side) return unlink(rows, cursor);
  const other = otherSide(side);
  const cut = side === cursor.side ? Math.max(cursor.index, 1) : 1;
  const otherCut = nearestCut(row[other], letters(row[side].slice(0, cut)) / letters(row[side]));
  const upper = newRow({ [side]: row[side].slice(0, cut), [other]: row[other].slice(0, otherCut) });
  const lower = newRow({ [side]: row[side].slice(cut), [other]: row[other].slice(otherCut) });
  const moved = { ...cursor, row: cursor.row + Math.min(cursor.index, 1), index: 0 };
  return replacing(rows, cursor.row, 1, [upper, lower], moved);
}

function nearestCut(sentences, share) {
  const cuts = sentences.length > 1 ? [...sentences.keys()].slice(1) : [1, 0];
  const miss = (cut) => Math.abs(letters(sentences.slice(0, cut)) - share * letters(sentences));
  return cuts.reduce((best, cut) => (miss(cut) < miss(best) ? cut : best));
}

export function unlink(rows, cursor) {
  const { source, target } = rows[cursor.row];
  if (!source.length || !target.length) return;
  const apart = [newRow({ source, target: [] }), newRow({ source: [], target })];
  return replacing(rows, cursor.row, 1, apart, { ...cursor, row: cursor.row + (cursor.side === "target") });
}

/** Into the next link (step 1) or the one before (-1). Sentences in its way go along, to keep their order. */
export function moveSentence(rows, { row, side, index }, step) {
  const [from, to] = [rows[row], rows[row + step]];
  if (!to || !from[side].length) return;
  const cut = step < 0 ? index + 1 : index;
  const [head, tail] = [from[side].slice(0, cut), from[side].slice(cut)];
  const left = step < 0 ? tail : head;
  // Sentences that lose their counterpart this way have not been judged, so realigning may move them.
  const giver = newRow({ ...from, [side]: left }, left.length ? "edited" : "auto");
  const taker = newRow({ ...to, [side]: step < 0 ? [...to[side], ...head] : [...tail, ...to[side]] });
  return step < 0
    ? replacing(rows, row - 1, 2, [taker, giver], { row: row - 1, side, index: taker[side].length - 1 })
    : replacing(rows, row, 2, [giver, taker], { row: isEmpty(giver) ? row : row + 1, side, index: 0 });
}

/** Two sentences, however far apart, become a confirmed link. What they leave is open to realigning. */
export function linkSentences(rows, cursor, picked) {
  const { source: from, target: to } = { [picked.side]: picked, [cursor.side]: cursor };
  const [source, target] = [rows[from?.row]?.source[from.index], rows[to?.row]?.target[to.index]];
  if (!source || !target) return;
  const link = newRow({ source: [source], target: [target] }, "confirmed");
  const start = Math.min(from.row, to.row);
  const span = rows.slice(start, Math.max(from.row, to.row) + 1);
  const inserted = span.flatMap((row, offset) => {
    const at = start + offset;
    const targets = at === to.row ? row.target.toSpliced(to.index, 1) : row.target;
    if (at === from.row) {
      const cut = at === to.row ? to.index : at < to.row ? targets.length : 0;
      const above = newRow({ source: row.source.slice(0, from.index), target: targets.slice(0, cut) }, "auto");
      const below = newRow({ source: row.source.slice(from.index + 1), target: targets.slice(cut) }, "auto");
      return [above, link, below];
    }
    if (at === to.row) return [newRow({ ...row, target: targets }, "auto")];
    return [span.length > LONGEST_DRIFT ? row : { ...row, settled: false }];
  });
  const { splice } = replacing(rows, start, span.length, inserted);
  return { splice, cursor: { row: start + splice.inserted.indexOf(link), side: cursor.side, index: 0 } };
}

/**
 * One text, or two for a sentence that is split. A blank deletes the sentence, and keeps its place.
 * Correcting a text says nothing about its link, but filling an empty side makes a link by hand.
 */
export function setText(rows, cursor, texts) {
  const row = rows[cursor.row];
  const old = row[cursor.side][cursor.index] ?? { id: null, text: "" };
  const parts = texts.map((text) => text.trim()).filter(Boolean);
  if (parts.length < 2 && (parts[0] ?? "") === old.text.trim()) return;
  const sentences = (parts.length ? parts : [""]).map((text) => ({ ...old, text }));
  const side = row[cursor.side].toSpliced(cursor.index, 1, ...sentences);
  const changed = row[cursor.side].length
    ? { ...row, [cursor.side]: side, corrected: true, settled: false }
    : newRow({ ...row, [cursor.side]: side }, row.status === "confirmed" ? "confirmed" : "edited");
  return replacing(rows, cursor.row, 1, [changed], { ...cursor, index: cursor.index + sentences.length - 1 });
}

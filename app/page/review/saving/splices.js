// An edit is a list of splices, {start, removed, inserted}, in order. `start` counts the rows before the edit.
// It carries the rows that it replaces, so it can be undone, and found again after others have moved them.

export function applyEdit(rows, edit) {
  for (const { start, removed, inserted } of edit.toReversed()) rows.splice(start, removed.length, ...inserted);
}

export function inverse(edit) {
  let shift = 0;
  return edit.map(({ start, removed, inserted }) => {
    const undone = { start: start + shift, removed: inserted, inserted: removed };
    shift += inserted.length - removed.length;
    return undone;
  });
}

/** The edit as it applies to these rows, or null if a row that it replaces has changed. */
export function locate(rows, edit) {
  const found = edit.map((splice) => {
    const wanted = splice.removed.map(content);
    const isAt = (start) => wanted.every((row, n) => rows[start + n] && content(rows[start + n]) === row);
    return { ...splice, start: isAt(splice.start) ? splice.start : rows.findIndex((_, at) => isAt(at)) };
  });
  const ends = [0, ...found.map(({ start, removed }) => start + removed.length)];
  return found.every(({ start }, n) => start >= ends[n]) ? found : null;
}

/** What two rows must share to count as the same. */
export function content({ source, target, status }) {
  return JSON.stringify([status, ...[source, target].map((side) => side.map(({ id, text }) => [id, text]))]);
}

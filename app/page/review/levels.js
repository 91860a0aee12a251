// How far a link can be trusted.

export const SURE = 0.9;
const POOR = 0.6;

/** A link with one side is no pair for the filter to object to, and confirming overrules the filter. */
export function objections({ status, scores }) {
  const reasons = status === "confirmed" ? [] : (scores?.reasons ?? []);
  return reasons.filter((reason) => reason !== "unaligned");
}

export function level(row) {
  const { status, confidence } = row;
  if (status !== "auto") return status;
  if (confidence !== null && confidence < POOR) return "poor";
  return isDoubtful(row) ? "doubtful" : "sure";
}

export const isDoubtful = (row) =>
  (row.status === "auto" && (row.confidence ?? 0) < SURE) || objections(row).length > 0;

// How far a link can be trusted.

const SURE = 0.9;
const POOR = 0.6;

export function level({ status, confidence }) {
  if (status !== "auto") return status;
  if (confidence === null) return "doubtful";
  return confidence >= SURE ? "sure" : confidence >= POOR ? "doubtful" : "poor";
}

export const isDoubtful = (row) => row.status === "auto" && (row.confidence ?? 0) < SURE;

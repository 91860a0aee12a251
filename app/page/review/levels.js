// How far a link can be trusted.

import { objections } from "./objections.js";

const SURE = 0.9;
const POOR = 0.6;

export function level(row) {
  const { status, confidence } = row;
  if (status !== "auto") return status;
  if (confidence !== null && confidence < POOR) return "poor";
  return isDoubtful(row) ? "doubtful" : "sure";
}

export const isDoubtful = (row) => (row.status === "auto" && (row.confidence ?? 0) < SURE) || objections(row).length > 0;

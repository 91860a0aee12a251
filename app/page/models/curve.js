// The dev set's loss during fine-tuning, as a line.

import { count, loadStyles, loadTemplate } from "../common/dom.js";

const [newCard] = await Promise.all([loadTemplate(import.meta), loadStyles(import.meta)]);

/** `curve` is a list of {step, loss}, which is not empty. */
export function curveCard(curve) {
  const card = newCard();
  const [first, last] = [curve[0], curve.at(-1)];
  const losses = curve.map(({ loss }) => loss);
  const [lowest, highest] = [Math.min(...losses), Math.max(...losses)];
  const place = (value, from, to) => (from === to ? 50 : (100 * (value - from)) / (to - from));
  const points = curve.map(({ step, loss }) => `${place(step, first.step, last.step)} ${place(loss, highest, lowest)}`);
  card.querySelector(".course").setAttribute("d", `M${points.join("L")}`);
  card.querySelector(".points").setAttribute("d", points.map((point) => `M${point}h0`).join(""));
  const labels = [highest.toFixed(2), lowest.toFixed(2), `step ${count(first.step)}`, `step ${count(last.step)}`];
  for (const [n, label] of card.querySelectorAll(".curve span").entries()) label.textContent = labels[n];
  card.querySelector(".curve").ariaLabel = `The loss went from ${first.loss.toFixed(2)} to ${last.loss.toFixed(2)}`;
  return card;
}

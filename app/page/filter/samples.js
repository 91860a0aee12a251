// A filtered corpus's samples, and the reasons by which they can be narrowed.

import { count, element, tag } from "../common/dom.js";
import { textCell } from "../common/parts.js";
import { inWords, marked } from "../common/reasons.js";

export function showSamples(find, languages, report, chosen = find("#reasons [aria-pressed=true]")?.value) {
  const reason = report.reasons[chosen] ? chosen : null;
  const buttons = Object.entries(report.reasons).map(([value, pairs]) => {
    const onclick = () => {
      showSamples(find, languages, report, value === reason ? null : value);
      find(`#reasons [value=${value}]`).focus();
    };
    const label = [inWords(value), element("b", {}, count(pairs))];
    return element("button", { value, onclick, ariaPressed: String(value === reason) }, ...label);
  });
  find("#reasons").replaceChildren(...buttons);
  const shown = report.samples.filter((sample) => !reason || sample.reasons.includes(reason));
  shown.sort((a, b) => (b.score ?? -1) - (a.score ?? -1));
  find("#samples").replaceChildren(...shown.map((sample) => sampleRow(sample, languages)));
}

function sampleRow(sample, languages) {
  const { score, estimated, accepted, reasons, evidence = [] } = sample;
  const texts = ["source", "target"].map((side) => {
    const spans = evidence.filter((span) => span.side === side);
    return textCell(marked(sample[side], spans), languages[`${side}_lang`]);
  });
  const figure = score === null ? "–" : estimated ? `≈ ${score.toFixed(2)}` : score.toFixed(3);
  const verdict = accepted ? [tag("kept", "sure")] : reasons.map((reason) => tag(inWords(reason), "poor"));
  return element("tr", {}, ...texts, element("td", { className: "score" }, figure), element("td", {}, ...verdict));
}

// Which of a job's pairs go into a memory or a model.

import { plural } from "../common/dom.js";
import { SURE } from "../review/levels.js";

/** Fills the form's list of pairs to take. Gives a function that says the choice in a request's fields. */
export function offerPairs(form, report, earlier = {}) {
  const choices = report
    ? [[`The ${plural(report.accepted, "pair")} kept at ${report.threshold}`, { threshold: report.threshold }]]
    : [
        ["All accepted links, with your edits", {}],
        ["Only sure links, and those you checked", { min_confidence: SURE }],
      ];
  const select = form.querySelector("#pairs");
  select.append(...choices.map(([words]) => new Option(words)));
  select.selectedIndex = earlier.min_confidence ? choices.length - 1 : 0;
  return () => choices[select.selectedIndex][1];
}

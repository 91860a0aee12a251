// What a finished job's pairs can go on to.

import { button } from "../common/dom.js";

/** `settle` ends once the server has what the screen shows. It gives a filter job's report at its threshold. */
export function nextSteps(job, settle) {
  const opening = (module) => async () => {
    const [report, { open }] = await Promise.all([settle(), import(module)]);
    await open(job, report);
  };
  return [button("Add to a memory", opening("./memory.js"), "primary"), button("Fine-tune", opening("./finetune.js"))];
}

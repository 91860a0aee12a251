// Every command of the review, with its keys. Those in groups are also the toolbar's buttons.

import { element } from "../common/dom.js";
import { isForControl, keyName } from "../common/keys.js";
import { dismissPassing } from "../common/notices.js";
import { realign } from "./realign.js";
import { merge, moveSentence, setStatus, splitLink, unlink } from "./saving/edits.js";

const PAGE_ROWS = 10;

const confirmLink = (bench) => bench.confirm();

// Label, keys, action, explanation.
const GROUPS = [
  [
    ["Previous", ["P"], (bench) => bench.stepDoubtful(-1), "Go to the previous doubtful link"],
    ["Next doubtful", ["N"], (bench) => bench.stepDoubtful(1), "Go to the next doubtful link"],
    ["Confirm", ["Enter"], confirmLink, "Mark this link as right, and go on"],
    ["Release", ["U"], (bench) => bench.edit(setStatus, "auto"), "Let realigning change this link again"],
  ],
  [
    ["Merge up", ["Shift+M"], (bench) => bench.edit(merge, -1), "Merge with the link above"],
    ["Merge down", ["M"], (bench) => bench.edit(merge, 1), "Merge with the link below"],
    ["Split", ["S"], (bench) => bench.edit(splitLink), "Split the link at this sentence"],
    ["Unlink", ["X"], (bench) => bench.edit(unlink), "Neither side translates the other"],
    ["Link with…", ["L"], (bench) => bench.link(), "Link this sentence with any one on the other side"],
  ],
  [
    ["Move up", ["Shift+↑"], (bench) => bench.edit(moveSentence, -1), "Move this sentence to the link above"],
    ["Move down", ["Shift+↓"], (bench) => bench.edit(moveSentence, 1), "Move this sentence to the link below"],
    ["Edit or cut", ["E", "F2"], (bench) => bench.editText(), "Edit this sentence, or split it at the cursor"],
  ],
  [
    ["Undo", ["Ctrl+Z"], (bench) => bench.travel("undo"), "Undo"],
    ["Redo", ["Ctrl+Y", "Ctrl+Shift+Z"], (bench) => bench.travel("redo"), "Redo"],
    ["Realign", ["R"], realign, "Align again around your changes, which are kept"],
  ],
];

const MOVES = {
  "↑": (bench) => bench.stepSentence(-1),
  "↓": (bench) => bench.stepSentence(1),
  "←": (bench) => bench.goTo({ side: "source" }),
  "→": (bench) => bench.goTo({ side: "target" }),
  PageUp: (bench) => bench.stepRows(-PAGE_ROWS),
  PageDown: (bench) => bench.stepRows(PAGE_ROWS),
  Home: (bench) => bench.stepRows(-Infinity),
  End: (bench) => bench.stepRows(Infinity),
  Escape: (bench) => bench.pick(null),
};

export function bindCommands(bench, toolbar, signal) {
  const offered = ([, , action]) => action !== realign || bench.session.about.can_realign;
  const groups = GROUPS.map((group) => group.filter(offered));
  const byKey = new Map(Object.entries(MOVES));
  for (const [, keys, action] of groups.flat()) for (const key of keys) byKey.set(key, action);

  const button = ([label, keys, action, title]) => {
    const onclick = () => {
      bench.editor.commit();
      bench.table.container.focus({ preventScroll: true });
      action(bench);
    };
    return element("button", { title, onclick }, label, element("kbd", {}, keys[0]));
  };
  toolbar.prepend(...groups.map((group) => element("div", {}, ...group.map(button))));

  const onKey = (event) => {
    if (event.defaultPrevented || isForControl(event)) return;
    // Whatever took the focus from an open editor, the keys are still meant for the text.
    if (bench.editor.isOpen) return bench.editor.focus();
    const action = byKey.get(keyName(event));
    if (!action) return;
    event.preventDefault();
    dismissPassing();
    // An Enter that is held a moment too long in the editor must not confirm the link.
    if (!(event.repeat && action === confirmLink)) action(bench);
  };
  addEventListener("keydown", onKey, { signal });
}

export function bindMouse(bench) {
  const { table } = bench;
  table.container.onmousedown = ({ target, button, detail: clicks }) => {
    const place = !button && !target.closest(".editor") && table.placeOf(target);
    if (!place) return;
    bench.editor.commit();
    bench.goTo({ ...place, side: place.side ?? bench.cursor.side }, null);
    // The second click of a double click would take back what the first did.
    if (!place.side && clicks < 2)
      bench.edit(setStatus, bench.rows[place.row].status === "confirmed" ? "auto" : "confirmed");
  };
  table.container.ondblclick = ({ target }) => {
    const sentence = target.closest("p");
    if (sentence) bench.editText(selectionStartIn(sentence));
  };
}

/** A double click selects a word, and the editor opens with the cursor before it. Marks part the text's nodes. */
function selectionStartIn(sentence) {
  const { anchorNode, anchorOffset } = getSelection();
  const before = new Range();
  before.selectNodeContents(sentence);
  if (sentence.contains(anchorNode)) before.setEnd(anchorNode, anchorOffset);
  return before.toString().length;
}

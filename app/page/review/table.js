// The rows on screen. All are in the document, so that the browser's own search finds them; they stand in
// blocks, and the style sheet has the browser skip the blocks that are out of sight.

import { element, percent } from "../common/dom.js";
import { inWords, marked } from "../common/reasons.js";
import { isDoubtful, level, objections } from "./levels.js";
import { SIDES } from "./saving/edits.js";

const BLOCK_ROWS = 10;

export class Table {
  #lines = [];
  #marks = {};

  /** `languages` holds each side's `lang` and `dir`. */
  constructor(container, languages) {
    Object.assign(this, { container, languages });
  }

  show(rows) {
    this.container.replaceChildren(this.#blocks(rows));
  }

  /**
   * Shows the rows with `kept` standing for the sentence at `place`, and gives that sentence's element.
   * `kept` and its ancestors never leave the document, as that would end its focus and any composition.
   */
  showAround(rows, kept, place) {
    const [line, { top }] = [kept.closest(".row"), kept.getBoundingClientRect()];
    this.#blocks(rows);
    const fresh = this.#lines[place.row];
    const sentence =
      this.sentenceAt(place) ?? fresh.querySelector(`.${place.side}`).appendChild(element("p", { hidden: true }));
    for (let old = kept, twin = sentence; old !== this.container; old = old.parentNode, twin = twin.parentNode) {
      takeSiblings(old, twin);
    }
    line.dataset.level = fresh.dataset.level;
    this.#lines[place.row] = line;
    this.container.scrollTop += kept.getBoundingClientRect().top - top;
    return sentence;
  }

  /** New lines take the places of the old, so that blocks keep their sizes. */
  update(edit) {
    for (const { start, removed, inserted } of edit.toReversed()) {
      const fresh = inserted.map((row) => this.#line(row));
      this.#lines.splice(start, removed.length, ...fresh).forEach((line, n) => {
        const block = line.parentElement;
        line.replaceWith(...fresh.slice(n, n === removed.length - 1 ? undefined : n + 1));
        if (!block.firstChild) block.remove();
      });
    }
  }

  sentenceAt({ row, side, index }) {
    return this.#lines[row].querySelector(`.${side}`).children[index];
  }

  /** The place of an element that was clicked. `side` is undefined between the columns. */
  placeOf(target) {
    const row = this.#lines.indexOf(target.closest(".row"));
    const side = SIDES.find((each) => target.closest(`.${each}`));
    const sentences = side ? [...target.closest(`.${side}`).children] : [];
    return row < 0 ? null : { row, side, index: Math.max(sentences.indexOf(target.closest("p")), 0) };
  }

  /** Gives a class to the sentence at this place alone, or to none. */
  mark(name, place) {
    this.#marks[name]?.classList.remove(name);
    this.#marks[name] = place && this.sentenceAt(place);
    this.#marks[name]?.classList.add(name);
  }

  reveal(place, block) {
    this.sentenceAt(place).scrollIntoView({ block });
  }

  #blocks(rows) {
    this.#lines = rows.map((row) => this.#line(row));
    const blocks = document.createDocumentFragment();
    for (let start = 0; start < rows.length; start += BLOCK_ROWS) {
      const lines = this.#lines.slice(start, start + BLOCK_ROWS);
      blocks.append(element("div", { className: "block", role: "rowgroup" }, ...lines));
    }
    return blocks;
  }

  #line(row) {
    const [source, target] = SIDES.map((side) => this.#cell(row, side));
    return element(
      "div",
      { className: "row", role: "row", dataset: { level: level(row) } },
      source,
      gauge(row),
      target,
    );
  }

  #cell(row, side) {
    // The places of the evidence do not hold in a corrected text.
    const evidence = (isDoubtful(row) && !row.corrected && row.scores?.evidence) || [];
    const parts = row[side].map(({ id, text }, index) => {
      const dataset = { number: id === null ? "+" : id + 1 };
      const spans = evidence.filter((span) => span.side === side && span.sentence === index);
      return element(
        "p",
        { ...this.languages[side], className: text ? "" : "deleted", dataset },
        ...marked(text, spans),
      );
    });
    if (!parts.length) parts.push(element("p", { className: "missing" }));
    return element("div", { className: side, role: "cell" }, ...parts);
  }
}

/** The siblings of `twin` replace those of `node`. */
function takeSiblings(node, twin) {
  for (const sibling of [...node.parentNode.children]) if (sibling !== node) sibling.remove();
  while (twin.previousSibling) node.before(twin.parentNode.firstChild);
  while (twin.nextSibling) node.after(twin.parentNode.lastChild);
}

function gauge(row) {
  const { status, confidence, scores, corrected } = row;
  const label = status !== "auto" ? status : confidence === null ? "open" : percent(confidence);
  const score =
    corrected || scores?.score == null
      ? ""
      : `${scores.estimated ? "Estimated score" : "Score"} ${scores.score.toFixed(2)}. `;
  const notes = objections(row).map((reason) => element("small", { className: "objection" }, inWords(reason)));
  if (corrected && status === "auto") notes.push(element("small", {}, "text corrected"));
  const title = `${score}Click to confirm or release`;
  return element("div", { className: "gauge", role: "cell", title }, element("span", {}, label), ...notes);
}

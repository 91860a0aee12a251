// The strip beside the rows: where the doubtful and the finished links are in the whole text.

import { level } from "./levels.js";

const PAINTED = ["confirmed", "edited", "doubtful", "poor"]; // where rows share a pixel, the last shows
const HEIGHT = 800;

export class Overview {
  #length = 0;

  constructor(container, goTo) {
    [this.canvas, this.marker] = container.children;
    const style = getComputedStyle(container);
    // `color` resolves the light or the dark theme's value, which a canvas cannot.
    this.colours = PAINTED.map((name) => {
      container.style.color = `var(--${name === "doubtful" ? "amber" : name})`;
      return style.color;
    });
    container.onclick = ({ clientY }) => {
      const { top, height } = container.getBoundingClientRect();
      goTo(Math.floor(((clientY - top) / height) * this.#length));
    };
  }

  paint(rows) {
    this.#length = rows.length;
    this.canvas.height = HEIGHT;
    const [context, step] = [this.canvas.getContext("2d"), HEIGHT / rows.length];
    const pixels = new Int8Array(HEIGHT).fill(-1);
    rows.forEach((row, n) => {
      const rank = PAINTED.indexOf(level(row));
      for (let y = Math.floor(n * step); y < (n + 1) * step; y++) pixels[y] = Math.max(pixels[y], rank);
    });
    pixels.forEach((rank, y) => {
      if (rank < 0) return;
      context.fillStyle = this.colours[rank];
      context.fillRect(0, y, 1, 1);
    });
  }

  point(row) {
    this.marker.style.top = `${(100 * (row + 0.5)) / this.#length}%`;
  }
}

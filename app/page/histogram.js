// The scores of a filtered corpus as bars.

import { count, element } from "./dom.js";

export function drawHistogram(container, bins, threshold) {
  const tallest = Math.max(...bins.map((bin) => bin.passed_rules + bin.failed_rules), 1);
  const [lowest, highest] = [bins[0].low, bins.at(-1).high];
  const part = (className, pairs) => {
    const made = element("i", { className });
    made.style.height = pairs ? `max(2px, ${(100 * pairs) / tallest}%)` : 0;
    return made;
  };
  const bars = bins.map(({ low, high, passed_rules, failed_rules }) => {
    const title = `${low.toFixed(3)} to ${high.toFixed(3)}: ${count(passed_rules)} pass the rules, ${count(failed_rules)} do not`;
    const passed = part("passed", passed_rules);
    passed.style.setProperty("--cut", `${(100 * (threshold - low)) / (high - low)}%`);
    return element("div", { title }, part("ruled", failed_rules), passed);
  });
  const line = element("span", {}, element("b", {}, `threshold ${threshold}`));
  line.style.left = `${(100 * (threshold - lowest)) / (highest - lowest)}%`;
  container.replaceChildren(...bars, line);
}

export function drawAxis(container, lowest, highest) {
  const ticks = [0, 0.25, 0.5, 0.75, 1].map((share) => lowest + share * (highest - lowest));
  container.replaceChildren(...ticks.map((tick) => element("span", {}, tick.toFixed(2))));
}

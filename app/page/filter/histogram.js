// The scores of a filtered corpus as bars.

import { count, element } from "../common/dom.js";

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
  line.style.setProperty("--place", line.style.left);
  container.replaceChildren(...bars, line);
}

export function drawAxis(container, lowest, highest) {
  const step = 2 * 10 ** Math.floor(Math.log10((highest - lowest) / 5));
  for (let n = Math.ceil(lowest / step); n * step <= highest; n++) {
    const label = element("span", {}, String(Number((n * step).toPrecision(3))));
    label.style.left = `${(100 * (n * step - lowest)) / (highest - lowest)}%`;
    container.append(label);
  }
}

// Building elements. Strings always become text nodes, so users' text is never read as markup.

export function element(tag, properties = {}, ...children) {
  const { dataset = {}, ...rest } = properties;
  const made = Object.assign(document.createElement(tag), rest);
  Object.assign(made.dataset, dataset);
  made.append(...children.filter(Boolean));
  return made;
}

/** Shows a template as the screen, and returns a function that finds elements in it. */
export function showScreen(name, title) {
  const screen = document.getElementById(name).content.firstElementChild.cloneNode(true);
  document.getElementById("screen").replaceChildren(screen);
  document.title = title ? `${title} · bitext-aligner` : "bitext-aligner";
  return (selector) => screen.querySelector(selector);
}

export const count = (number) => number.toLocaleString("en");
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
// Rounded down, so that 100% means all and a doubtful link never reads 90%.
export const percent = (share) => `${Math.floor(share * 100 + 1e-9)}%`;
export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

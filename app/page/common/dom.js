// Building elements. Strings always become text nodes, so users' text is never read as markup.

export function element(tag, properties = {}, ...children) {
  const { dataset = {}, ...rest } = properties;
  const made = Object.assign(document.createElement(tag), rest);
  Object.assign(made.dataset, dataset);
  made.append(...children.filter(Boolean));
  return made;
}

export const button = (label, onclick, className = "") =>
  element("button", { type: "button", onclick, className }, label);
export const link = (label, href, className = "") => element("a", { href, className }, label);
export const tag = (words, level) => element("span", { className: "tag", dataset: { level } }, words);

/** Loads the HTML file of a module's own name, and gives a function that makes a copy of it. */
export async function loadTemplate({ url }) {
  const reply = await fetch(url.replace(/\.js$/, ".html"));
  const { content } = element("template", { innerHTML: await reply.text() });
  return () => document.importNode(content.firstElementChild, true);
}

/** Adds the style sheet of a module's own name to the page. */
export function loadStyles({ url }) {
  return new Promise((onload, onerror) => {
    document.head.append(element("link", { rel: "stylesheet", href: url.replace(/\.js$/, ".css"), onload, onerror }));
  });
}

/** Gives a function that finds elements in the screen. */
export function showScreen(screen, title) {
  const main = document.getElementById("screen");
  main.replaceChildren(screen);
  main.scrollTop = 0;
  document.title = title ? `${title} · bitext-aligner` : "bitext-aligner";
  return (selector) => screen.querySelector(selector);
}

export const count = (number) => number.toLocaleString("en");
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
// Rounded down, so that 100% means all and a doubtful link never reads 90%.
export const percent = (share) => `${Math.floor(share * 100 + 1e-9)}%`;
export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

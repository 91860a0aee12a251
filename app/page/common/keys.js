// Keys by name, such as "Ctrl+Shift+Z".

const ARROWS = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→" };

/** Null for a key that an input method is using. Safari tells of the last one by the key code alone. */
export function keyName(event) {
  if (event.isComposing || event.keyCode === 229) return null;
  // On a Cyrillic or Arabic layout, a letter goes by its position.
  const key = /^[^ -~]$/.test(event.key) ? event.code.replace("Key", "") : event.key;
  const modifiers = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift"];
  return [...modifiers, ARROWS[key] ?? (key.length === 1 ? key.toUpperCase() : key)].filter(Boolean).join("+");
}

/** Whether the key belongs to the field or the button that has the focus. */
export function isForControl({ target, key }) {
  const pressesButton = ["Enter", " "].includes(key) && target.closest("button, a");
  return Boolean(pressesButton || target.closest("input, textarea, select, dialog"));
}

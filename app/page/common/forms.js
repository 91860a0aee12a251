// Reading a form, and showing in it what went wrong.

import { Problem } from "./api.js";
import { element } from "./dom.js";

/** The named fields that are filled in, as a request takes them. Files are left to the caller. */
export function filledIn(form) {
  const given = [...new FormData(form)].filter(([, value]) => typeof value === "string" && value.trim());
  const typed = (name, value) => ({ checkbox: true, number: Number(value) })[form.elements[name].type] ?? value.trim();
  return Object.fromEntries(given.map(([name, value]) => [name, typed(name, value)]));
}

/** The reverse of `filledIn`. */
export function fillIn(form, values) {
  for (const [name, value] of Object.entries(values)) {
    const field = form.elements.namedItem(name);
    if (field) field[field.type === "checkbox" ? "checked" : "value"] = value;
  }
}

/** Runs `work` with what is filled in, once at a time. Its problem stays in the form until the form is changed. */
export function onSubmit(form, work) {
  form.addEventListener("input", () => clearProblem(form));
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    clearProblem(form);
    form.ariaBusy = "true";
    try {
      await work(filledIn(form));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      showProblem(form, error);
    } finally {
      form.ariaBusy = null;
    }
  };
}

/** The fields in doubt are marked, and brought out if they were folded away. */
export function showProblem(form, { message, fields }) {
  clearProblem(form);
  form.querySelector(".actions").before(element("p", { className: "problem", role: "alert" }, message));
  const doubted = fields.map((name) => form.elements.namedItem(name)).filter(Boolean);
  for (const field of doubted) {
    field.ariaInvalid = "true";
    field.closest("details")?.toggleAttribute("open", true);
  }
  doubted[0]?.focus();
}

export function clearProblem(form) {
  form.querySelector(".problem")?.remove();
  for (const field of form.querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;
}

/** Shows only the fieldsets whose `data-for` has this word. The others' fields are not sent. */
export function showFieldsFor(form, word) {
  for (const part of form.querySelectorAll("fieldset[data-for]")) {
    part.hidden = !part.dataset.for.split(" ").includes(word);
    part.disabled = part.hidden;
  }
}

/** Shows a dialog until it is closed or the screen is left, and gives its form. */
export function openDialog(dialog) {
  document.getElementById("screen").append(dialog);
  dialog.onclose = () => dialog.remove();
  for (const each of dialog.querySelectorAll(".close")) each.onclick = () => dialog.close();
  dialog.showModal();
  return dialog.querySelector("form");
}

/** A file's name, with only the characters that a memory's or a model's name may have. */
export function suggestedName(file) {
  const stem = file.replace(/(\.[a-z][\w-]*)+$/i, "");
  return [...(stem.match(/[\p{L}\p{N}]+/gu) ?? ["pairs"]).join("-").toLowerCase()].slice(0, 40).join("");
}

// Calling the server, and asking for its key when it wants one.

import { inPageWords } from "./messages.js";

let asking = null;

/** A failure that the user is told of. `fields` names the form's fields that are in doubt. */
export class Problem extends Error {
  constructor({ message, status, code, fields }) {
    super(inPageWords(message));
    Object.assign(this, { status, code, fields: fields ?? [] });
  }
}

/** `json` or `body` makes it a POST. With `seconds`, a server that takes longer counts as unreachable. */
export async function request(path, options = {}) {
  const { json, body, seconds, method = json || body ? "POST" : "GET" } = options;
  const key = sessionStorage.getItem("key");
  const headers = {};
  if (key) headers.Authorization = `Bearer ${key}`;
  if (json) headers["Content-Type"] = "application/json";
  const signal = seconds && AbortSignal.timeout(seconds * 1000);
  const sent = { method, headers, signal, body: json ? JSON.stringify(json) : body, cache: "no-store" };
  const reply = await fetch(path, sent).catch(unreachable);
  if (reply.ok) return reply;
  if (reply.status === 401 && (await hasNewKey(key))) return request(path, options);
  const { message = `The server answered ${reply.status}.`, code, fields } = await reply.json().catch(() => ({}));
  throw new Problem({
    status: reply.status,
    code,
    fields,
    message: reply.status === 401 ? "The server needs a key." : message,
  });
}

export const api = async (path, options) => (await request(path, options)).json().catch(unreachable);

export const jobPath = (id) => `jobs/${encodeURIComponent(id)}`;
export const memoryPath = (name) => `memories/${encodeURIComponent(name)}`;
export const modelPath = (name) => `models/${encodeURIComponent(name)}`;

/** A multipart body. A list gives its field several times, and what is undefined is left out. */
export function multipart(fields) {
  const body = new FormData();
  for (const [name, given] of Object.entries(fields)) {
    for (const value of [given ?? []].flat()) body.append(name, value);
  }
  return body;
}

/** Starts a job, and shows it unless the user has gone elsewhere during the upload. */
export async function startJob(kind, options, uploads = {}) {
  const from = location.hash;
  const job = await api("jobs", { body: multipart({ kind, options: JSON.stringify(options), ...uploads }) });
  if (location.hash === from) location.hash = `/${jobPath(job.id)}`;
  return job;
}

function unreachable({ name }) {
  throw new Problem({
    message: name === "TimeoutError" ? "The server did not answer." : "The server cannot be reached.",
  });
}

async function hasNewKey(refused) {
  if (sessionStorage.getItem("key") !== refused) return true;
  asking ??= askForKey(refused).finally(() => (asking = null));
  return asking;
}

function askForKey(refused) {
  const dialog = document.getElementById("key-dialog");
  const input = dialog.querySelector("input");
  document.getElementById("key-hint").textContent = refused
    ? "That key was refused."
    : "It is kept until you close this tab.";
  input.value = dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      if (dialog.returnValue) sessionStorage.setItem("key", input.value.trim());
      resolve(Boolean(dialog.returnValue));
    };
  });
}

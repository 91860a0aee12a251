// Calling the server, and asking for its key when it wants one.

let asking = null;

/** `json` or `body` makes it a POST. A failure throws an error that has the reply's `status`. */
export async function request(path, { json, body, method = json || body ? "POST" : "GET" } = {}) {
  const key = sessionStorage.getItem("key");
  const headers = {};
  if (key) headers.Authorization = `Bearer ${key}`;
  if (json) headers["Content-Type"] = "application/json";
  const sent = { method, headers, body: json ? JSON.stringify(json) : body, cache: "no-store" };
  const reply = await fetch(path, sent).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (reply.ok) return reply;
  if (reply.status === 401 && (await hasNewKey(key))) return request(path, { json, body, method });
  const { message = `The server answered ${reply.status}.` } = await reply.json().catch(() => ({}));
  throw Object.assign(new Error(message), { status: reply.status });
}

export const api = async (path, options) => (await request(path, options)).json();

export const jobPath = (id) => `jobs/${encodeURIComponent(id)}`;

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

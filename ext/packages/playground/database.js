// The page's side of the worker. Only ending a worker stops its work, so each answer comes with a
// copy of the database, and the next worker starts from the last copy.

export const CANCELLED = new Error("Cancelled.");

let worker;
let saved;
// The first is being worked on.
const requests = [];

function sendNext() {
  document.getElementById("busy").hidden = !requests.length;
  if (!requests.length) return;
  const { method, parameters } = requests[0];
  const isNew = !worker;
  if (isNew) {
    worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = receive;
    worker.onerror = () => cancel(new Error("The worker could not start. Reload the page."));
  }
  worker.postMessage({ saved: isNew ? saved : undefined, method, parameters });
}

function receive({ data: { result, bytes, error } }) {
  const { resolve, reject } = requests.shift();
  saved = bytes ?? saved;
  if (error === undefined) resolve(result);
  else reject(new Error(error));
  sendNext();
}

/** Calls a method of the database, after those that were called before. */
export function call(method, ...parameters) {
  return new Promise((resolve, reject) => {
    if (requests.push({ method, parameters, resolve, reject }) === 1) sendNext();
  });
}

/** Fails every call that has not finished. */
export function cancel(error = CANCELLED) {
  if (!requests.length) return;
  worker.onmessage = null;
  worker.terminate();
  worker = undefined;
  for (const { reject } of requests.splice(0)) reject(error);
  sendNext();
}

export function quoteText(text) {
  return `'${text.replaceAll("'", "''")}'`;
}

// Holds the database, and calls one of its methods for each message.

import { open } from "./sqlite-vs-wasm/index.js";

let db;

onmessage = async ({ data: { saved, method, parameters } }) => {
  try {
    db ??= await open(saved);
    const result = db[method](...parameters);
    const bytes = db.export();
    postMessage({ result, bytes }, [bytes.buffer]);
  } catch (error) {
    postMessage({ error: error.message });
  }
};

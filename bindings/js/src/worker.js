// The thread that searches. Its first message is the compiled module, and each later one is a search to run.
// It answers the first with null, and the others with the engine's lines.

import { instantiate } from "./instance.js";

/** Node's port is put here by threads.js; in a browser the worker is its own port. */
const port = /** @type {MessagePort} */ (Reflect.get(globalThis, "parentPort") ?? globalThis);

port.onmessage = (/** @type {MessageEvent} */ { data: module }) => {
  const started = instantiate(module, (line) => port.postMessage(line)).then((call) => {
    call("start", "");
    port.onmessage = ({ data: ticket }) => {
      if (!call("take_over", ticket)) throw new Error("the search could not be read");
    };
    port.postMessage(null);
  });
  // A browser tells the page of an exception in a worker, but not of a rejected promise.
  started.catch((error) =>
    setTimeout(() => {
      throw error;
    }),
  );
};

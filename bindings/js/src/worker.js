// The thread that searches. Its first message is the compiled module, and each later one is a search to run.
// It answers the first with null, and the others with the engine's lines.

import { instantiate } from "./instance.js";

/** Node's port is put here by threads.js; in a browser the worker is its own port. */
const port = /** @type {MessagePort} */ (Reflect.get(globalThis, "tictacPort") ?? globalThis);

/** @type {(message: any) => void} */
let hear = (module) => {
  const started = instantiate(module, (line) => port.postMessage(line)).then((call) => {
    // This makes the engine and its hash table, before any search is timed.
    call("is_done");
    hear = (ticket) => {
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

// Not every runtime's copy of Node's port has `onmessage`.
if ("on" in port) /** @type {any} */ (port).on("message", (/** @type {unknown} */ message) => hear(message));
else port.onmessage = ({ data }) => hear(data);

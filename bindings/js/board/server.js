// Stands in for the page's own server.js: the engines run in the browser.

import { createEngine } from "./index.js";

navigator.serviceWorker
  ?.register("offline.js")
  .catch((error) => console.warn("The page will need the network to reload.", error));

export { readPgn, writePgn } from "./index.js";

export const engineNames = async () => ["tictac"];

/** @returns {import("./index.js").Transport} */
export function connect() {
  const starting = createEngine();
  /**
   * Calls keep their order, as they all wait for the same promise.
   * @param {(engine: import("./index.js").Engine) => unknown} act
   */
  const onceStarted = (act) => void starting.then(act, () => {});
  return {
    send: (line) => onceStarted((engine) => engine.send(line)),
    onLine: (listener) => onceStarted((engine) => engine.onLine(listener)),
    onClose: (listener) => starting.then((engine) => engine.onClose(listener), listener),
    close: () => onceStarted((engine) => engine.close()),
  };
}

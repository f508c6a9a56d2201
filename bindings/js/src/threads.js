// Starts the thread that searches, with whatever this runtime has.

import { builtIn } from "./built-in.js";

/** The text of worker.js with its imports, which the build fills in. It needs no network, and no help from a bundler. */
const WORKER = /** @type {string} */ (/** @type {any} */ (globalThis).TICTAC_WORKER);

/**
 * @typedef {object} Thread
 * @property {(message: unknown) => void} post
 * @property {(busy: boolean) => void} setBusy only a busy thread keeps Node running
 * @property {() => void} end
 * @typedef {(hear: (message: string | null) => void, fail: (cause: string) => void) => Thread} StartThread
 */

/** @param {typeof import("node:worker_threads")} threads @returns {StartThread} */
const nodeThreads = (threads) => (hear, fail) => {
  const source = `globalThis.tictacPort = require("node:worker_threads").parentPort;${WORKER}`;
  // Flags such as --input-type=module would change how the text is read.
  const worker = new threads.Worker(source, { eval: true, execArgv: [] });
  worker.on("message", hear).on("error", (error) => fail(error.message));
  return {
    post: (message) => worker.postMessage(message),
    setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
    end: () => worker.terminate(),
  };
};

/** @type {string | undefined} */
let workerAddress;

/** @type {StartThread} */
function webWorker(hear, fail) {
  if (!globalThis.Worker) throw new Error("The engine needs Web Workers or node:worker_threads, and has neither here.");
  const worker = new Worker((workerAddress ??= URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" }))));
  worker.onmessage = ({ data }) => hear(data);
  worker.onerror = ({ message }) => fail(message ?? "the page's Content-Security-Policy must allow worker-src blob:");
  return { post: (message) => worker.postMessage(message), setBusy: () => {}, end: () => worker.terminate() };
}

/** Node's threads come first, as only they let a program end while the engine is idle. @returns {Promise<StartThread>} */
export async function threadStarter() {
  const threads = await builtIn("node:worker_threads");
  if (!threads?.Worker) return webWorker;
  return (hear, fail) => {
    try {
      return nodeThreads(threads)(hear, fail);
    } catch (error) {
      // A window of Electron has the module, but may not use it.
      if (globalThis.Worker) return webWorker(hear, fail);
      throw error;
    }
  };
}

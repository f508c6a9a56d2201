// What differs between Node and a browser: reading the module, and starting a thread.

/** The text of worker.js with its imports, which the build fills in. */
const WORKER = /** @type {string} */ (/** @type {any} */ (globalThis).TICTAC_WORKER);
const isNode = typeof Worker === "undefined";

/** The name is a variable so that bundlers for browsers leave it alone. @param {string} name */
const nodeModule = (name) => import(/* @vite-ignore */ /* webpackIgnore: true */ name);

/** @param {URL | string} address under Node, it may also be a path */
export async function compile(address) {
  // A scheme has two letters or more, unlike a Windows drive.
  const isPath = isNode && !/^[a-z]{2,}:/i.test(String(address));
  /** @type {URL} */
  const url = isPath
    ? (await nodeModule("node:url")).pathToFileURL(address)
    : new URL(address, globalThis.location?.href);
  if (url.protocol === "file:" && isNode)
    return WebAssembly.compile(await (await nodeModule("node:fs/promises")).readFile(url));
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be loaded: ${response.status} ${response.statusText}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/**
 * @typedef {object} Thread
 * @property {(message: unknown) => void} post
 * @property {(busy: boolean) => void} setBusy only a busy thread keeps Node running
 * @property {() => void} end
 * @typedef {(hear: (message: string | null) => void, fail: (cause: string) => void) => Thread} StartThread
 */

/**
 * The thread is started from text, not from a file, so that it needs no network and no help from a bundler.
 * @returns {Promise<StartThread>}
 */
export async function threadStarter() {
  if (isNode) {
    const { Worker } = await nodeModule("node:worker_threads");
    const source = `globalThis.parentPort = require("node:worker_threads").parentPort;${WORKER}`;
    return (hear, fail) => {
      // Flags such as --input-type=module would change how the text is read.
      const worker = new Worker(source, { eval: true, execArgv: [] });
      worker.on("message", hear).on("error", (/** @type {Error} */ error) => fail(error.message));
      return {
        post: (message) => worker.postMessage(message),
        setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
        end: () => worker.terminate(),
      };
    };
  }
  const url = URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" }));
  return (hear, fail) => {
    const worker = new Worker(url);
    worker.onmessage = ({ data }) => hear(data);
    worker.onerror = ({ message }) => fail(message ?? "the page's Content-Security-Policy must allow worker-src blob:");
    return { post: (message) => worker.postMessage(message), setBusy: () => {}, end: () => worker.terminate() };
  };
}

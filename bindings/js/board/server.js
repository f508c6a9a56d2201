// Stands in for the page's own server.js: the engines run in the browser.

import { EngineFailure } from "./client.js";
import { createEngine } from "./index.js";

export { exchange } from "./index.js";

/** A table takes more memory than a page should. @type {(record: unknown) => Promise<string | null>} */
export const provideTable = async () => null;

/** The build fills it in. A host that compresses the file gives another length, or none. */
const WASM_BYTES = /** @type {number} */ (/** @type {any} */ (globalThis).TICTAC_WASM_BYTES);
const WASM = new URL("tictac.wasm", import.meta.url);

/** @type {WebAssembly.Module | undefined} */
let wasm;

/** @param {(percent: number) => void} onProgress */
async function download(onProgress) {
  const response = await fetch(WASM);
  if (!response.ok || !response.body) throw new Error(`${response.status} ${response.statusText}`.trim());
  let received = 0;
  const counter = new TransformStream({
    transform(piece, output) {
      received += piece.length;
      onProgress(Math.min(100, Math.floor((100 * received) / WASM_BYTES)));
      output.enqueue(piece);
    },
  });
  return WebAssembly.compile(await new Response(response.body.pipeThrough(counter)).arrayBuffer());
}

/** It waits for the engine however long that takes. */
export async function engineNames() {
  const status = /** @type {HTMLElement} */ (document.getElementById("status"));
  try {
    wasm = await download((percent) => (status.textContent = `Downloading the engine: ${percent}%`));
  } catch (cause) {
    const why = /** @type {Error} */ (cause).message;
    throw new Error(`The engine could not be loaded from ${WASM} (${why}). Reload the page to try again.`, { cause });
  }
  // Any sooner, its own download would take half of a slow line.
  navigator.serviceWorker
    ?.register("offline.js")
    .catch((error) => console.warn("The page will need the network to reload.", error));
  return ["tictac"];
}

/** @param {string} name @returns {Promise<import("./index.js").Transport>} */
export async function connect(name) {
  if (name !== "tictac") throw new EngineFailure("is not on offer; choose another.");
  return createEngine({ wasm });
}

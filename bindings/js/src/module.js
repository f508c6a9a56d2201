// Finds and compiles tictac.wasm.

/* global __dirname, process */

import { builtIn } from "./built-in.js";

/**
 * The address of `tictac.wasm`, or its path where there are files, or its bytes, or the compiled module.
 * @typedef {URL | string | ArrayBuffer | ArrayBufferView | WebAssembly.Module} Wasm
 */

const FILE = "tictac.wasm";
const LONGEST_ADDRESS = 300;
const ADVICE = `Give createEngine the option wasm, with the address, the path or the bytes of the package's dist/${FILE}.`;

/** The last module that loaded, or is loading. @type {{ wasm?: Wasm, module: Promise<WebAssembly.Module> } | undefined} */
let last;

/** Unlike `instanceof`, this holds across the realms of Jest and of frames. @param {unknown} value */
const typeOf = (value) => Object.prototype.toString.call(value).slice("[object ".length, -1);

/** Where the file would lie beside this code. Bundlers copy it when they see this very expression. */
function beside() {
  try {
    return String(new URL("./tictac.wasm", import.meta.url));
  } catch {
    // A bundle that is no module has no address of its own.
    return script ? String(new URL(FILE, script)) : typeof __dirname === "string" ? `${__dirname}/${FILE}` : FILE;
  }
}

/** It is known only while the script first runs. */
const script = /** @type {HTMLScriptElement | undefined} */ (globalThis.document?.currentScript)?.src;

/** A server's bundle often leaves the file behind in `node_modules`. @returns {Promise<string[]>} */
async function installed() {
  const modules = await builtIn("node:module");
  const from = (/** @type {string} */ file) => {
    try {
      return [modules.createRequire(file).resolve(`tictac/${FILE}`)];
    } catch {
      return [];
    }
  };
  return modules ? [process.argv[1], `${process.cwd()}/`].flatMap(from) : [];
}

/** @param {string} address @returns {Promise<BufferSource>} */
async function bytesAt(address) {
  const files = await builtIn("node:fs/promises");
  if (files && address.startsWith("file:")) return files.readFile((await builtIn("node:url")).fileURLToPath(address));
  // A scheme has two letters or more, unlike a Windows drive.
  if (files && !/^[a-z]{2,}:/i.test(address)) return files.readFile(address);
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${response.status} ${response.statusText}`.trim());
  return response.arrayBuffer();
}

/** Where there are no files, a relative address is shown as the page reads it. @param {string} address */
async function shown(address) {
  const isFetched = globalThis.Request && !(await builtIn("node:fs/promises"));
  try {
    return (isFetched ? new Request(address).url : address).slice(0, LONGEST_ADDRESS);
  } catch {
    return address.slice(0, LONGEST_ADDRESS);
  }
}

/** @param {Wasm} [wasm] */
async function compile(wasm) {
  if (typeOf(wasm) === "WebAssembly.Module") return /** @type {WebAssembly.Module} */ (wasm);
  const isBytes = ArrayBuffer.isView(wasm) || typeOf(wasm) === "ArrayBuffer";
  const failures = [];
  for (const address of new Set(
    wasm ? [isBytes ? "the bytes given" : String(wasm)] : [beside(), ...(await installed())],
  )) {
    try {
      const module = await WebAssembly.compile(isBytes ? /** @type {BufferSource} */ (wasm) : await bytesAt(address));
      if (WebAssembly.Module.exports(module).some(({ name }) => name === "take_over")) return module;
      throw new Error("it is another program");
    } catch (error) {
      failures.push({
        place: isBytes ? address : await shown(address),
        cause: /** @type {Error & { code?: string }} */ (error),
      });
    }
  }
  const tried = failures.map(({ place, cause }) => `${place} (${cause.message})`).join(", or from ");
  const [{ cause }] = failures;
  throw Object.assign(new Error(`The engine could not be loaded from ${tried}. ${ADVICE}`, { cause }), {
    code: cause.code,
  });
}

/** With no `wasm`, it gives the last module that loaded. A failed download is tried again. @param {Wasm} [wasm] */
export function loadModule(wasm) {
  if (last && (!wasm || wasm === last.wasm || (typeOf(wasm) === "URL" && String(wasm) === String(last.wasm))))
    return last.module;
  const [before, now] = [last, (last = { wasm, module: compile(wasm) })];
  now.module.catch(() => (last = last === now ? before : last));
  return now.module;
}

// One instance of the WebAssembly module. wasm/lib.rs is the other side.

import { builtIn } from "./built-in.js";

/**
 * @typedef {"start" | "feed" | "close" | "is_done" | "is_full" | "is_handed_over" | "hand_over" | "take_over" | "relay"
 *   | "wants_stop" | "take_back" | "exchange"} Export
 * @typedef {(name: Export, input?: string) => boolean} Call
 */

/**
 * @param {WebAssembly.Module} module
 * @param {(text: string) => void} print hears what a call prints, while the call lasts
 * @returns {Promise<Call>}
 */
export async function instantiate(module, print) {
  // Jest's jsdom has no text codecs of its own.
  const codecs = globalThis.TextEncoder ? globalThis : await builtIn("node:util");
  const [encoder, decoder, origin] = [new codecs.TextEncoder(), new codecs.TextDecoder(), performance.timeOrigin];
  // Addresses above 2 GiB arrive as negative numbers.
  const bytesAt = (/** @type {number} */ at, /** @type {number} */ length) =>
    new Uint8Array(memory.buffer, at >>> 0, length);
  const host = {
    now: () => origin + performance.now(),
    print: (/** @type {number} */ at, /** @type {number} */ length) => print(decoder.decode(bytesAt(at, length))),
  };
  const { exports } = await WebAssembly.instantiate(module, { host });
  const memory = /** @type {WebAssembly.Memory} */ (exports.memory);
  const functions = /** @type {Record<Export | "input", (length?: number) => number>} */ (
    /** @type {unknown} */ (exports)
  );
  return (name, input = "") => {
    const bytes = encoder.encode(input);
    bytesAt(functions.input(bytes.length), bytes.length).set(bytes);
    return Boolean(functions[name]());
  };
}

// One instance of the WebAssembly module. wasm/lib.rs is the other side.

import { builtIn } from "./built-in.js";

/**
 * @typedef {"start" | "feed" | "close" | "is_done" | "is_full" | "is_handed_over" | "hand_over" | "take_over" | "relay"
 *   | "wants_stop" | "take_back" | "read_pgn" | "write_pgn"} Export
 * @typedef {(name: Export, ...input: (string | Uint8Array)[]) => boolean} Call the pieces of the input are joined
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
  return (name, ...input) => {
    const pieces = input.map((piece) => (typeof piece === "string" ? encoder.encode(piece) : piece));
    let at = functions.input(pieces.reduce((sum, { length }) => sum + length, 0));
    for (const piece of pieces) {
      bytesAt(at, piece.length).set(piece);
      at += piece.length;
    }
    return Boolean(functions[name]());
  };
}

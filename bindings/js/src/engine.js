// The engine as two instances of one module. The first runs on the caller's thread, holds the game and answers every
// command. The second runs each search in a worker. A worker hears no message while it searches, so `stop` ends the
// worker, and a new one is started for the next search.

import { EngineFailure } from "../../../src/page/board/client.js";
import { instantiate } from "./instance.js";
import { loadModule } from "./module.js";
import { threadStarter } from "./threads.js";

/**
 * A worker, and its way back to its engine. A runtime keeps a worker's listeners for as long as it runs, so they hold the
 * engine only while it waits for them. An idle engine that is dropped can then be collected, and its worker ended.
 * @typedef {object} Link
 * @property {import("./threads.js").Thread} thread
 * @property {boolean} isReady
 * @property {Engine | null} waiting
 * @property {Error} [failure]
 * @property {() => void} onSettled called when the worker is ready, or has failed
 */

/** The first byte of a byte-order mark. Any other stream is UTF-8. @type {Record<number, string>} */
const MARKED_AS = { 0xff: "utf-16le", 0xfe: "utf-16be" };

const abandoned = new FinalizationRegistry((/** @type {Link} */ link) => link.thread.end());

/**
 * Starts an engine. Each one has its own game and options.
 * @param {object} [options]
 * @param {string} [options.game] the rule set to begin with, such as `trek`
 * @param {import("./module.js").Wasm} [options.wasm] where `tictac.wasm` is, or its bytes, if it is not beside this file
 * @returns {Promise<Engine>}
 */
export async function createEngine({ game = "", wasm } = {}) {
  return Engine.start(await loadModule(wasm), await threadStarter(), game);
}

/** An engine that speaks UGI. Make one with `createEngine`. */
export class Engine {
  /** @type {import("./instance.js").Call} */
  #call = () => false;
  /** What the first instance has printed, and the listeners have not yet heard. @type {string[]} */
  #printed = [];
  /** @type {Set<(line: string) => void>} */
  #lineListeners = new Set();
  /** @type {Set<(reason: Error) => void>} */
  #closeListeners = new Set();
  /** @type {Link | undefined} */
  #worker;
  /** Resolves when the new worker is ready, or else has closed the engine. @type {() => Promise<void>} */
  #replaceWorker = async () => {};
  /** @type {Error | undefined} */
  #closedBecause;
  /** @type {InstanceType<typeof TextDecoder> | undefined} */
  #decoder;

  /**
   * For `createEngine`.
   * @param {WebAssembly.Module} module
   * @param {import("./threads.js").StartThread} startThread
   * @param {string} game
   */
  static async start(module, startThread, game) {
    const engine = new Engine();
    engine.#call = await instantiate(module, (text) => engine.#printed.push(text));
    if (!engine.#call("start", game)) throw new Error(engine.#printed[0]);
    engine.#replaceWorker = () => engine.#startWorker(module, startThread);
    await engine.#replaceWorker();
    if (engine.#closedBecause) throw engine.#closedBecause;
    return engine;
  }

  /** Sends a command, or several on lines of their own. @param {string} line */
  send(line) {
    this.write(`${line}\n`);
  }

  /**
   * Sends the next piece of a stream, which may end in the middle of a line. A closed engine ignores it.
   * @param {string | Uint8Array} piece
   */
  write(piece) {
    if (typeof piece === "string") return this.#act("feed", piece);
    if (piece.length) this.#decoder ??= new TextDecoder(MARKED_AS[piece[0]]);
    this.#act("feed", this.#decoder?.decode(piece, { stream: true }) ?? "");
  }

  /** Ends the stream. The engine finishes its searches, and then closes. */
  end() {
    this.#act("close", this.#decoder?.decode() ?? "");
  }

  /** Whether so many commands are waiting for a search to end that a stream should pause. */
  get isFull() {
    return this.#call("is_full");
  }

  /**
   * Calls `listener` with each line that the engine prints, never from within `send`.
   * @param {(line: string) => void} listener
   * @returns {() => void} a function that removes the listener
   */
  onLine(listener) {
    this.#lineListeners.add(listener);
    return () => void this.#lineListeners.delete(listener);
  }

  /**
   * Calls `listener` when the engine has ended, after its last line. The reason has a `cause` if the engine failed.
   * @param {(reason: Error) => void} listener
   * @returns {() => void} a function that removes the listener
   */
  onClose(listener) {
    this.#closeListeners.add(listener);
    return () => void this.#closeListeners.delete(listener);
  }

  /** Ends the engine at once, even during a search. */
  close() {
    this.#close(new EngineFailure("was closed."));
  }

  /** @param {Error} reason */
  #close(reason) {
    if (this.#closedBecause) return;
    this.#closedBecause = reason;
    this.#endWorker();
    this.#call = () => false;
    queueMicrotask(() => this.#closeListeners.forEach((listener) => listener(reason)));
  }

  /**
   * @param {WebAssembly.Module} module
   * @param {import("./threads.js").StartThread} startThread
   * @returns {Promise<void>}
   */
  #startWorker(module, startThread) {
    this.#endWorker();
    const link = (this.#worker = Engine.#link(startThread));
    link.waiting = this;
    abandoned.register(this, link, link);
    link.thread.post(module);
    return new Promise((resolve) => (link.onSettled = resolve));
  }

  /**
   * It is static so that its listeners cannot capture an engine.
   * @param {import("./threads.js").StartThread} startThread @returns {Link}
   */
  static #link(startThread) {
    const hear = (/** @type {string | null} */ line) => {
      link.isReady = true;
      link.onSettled();
      if (link.waiting && line === null) link.waiting.#advance();
      else if (link.waiting && line !== null) link.waiting.#act("relay", line);
    };
    const fail = (/** @type {string} */ cause) => {
      link.failure = new EngineFailure(`could not search: ${cause}`, { cause });
      if (link.waiting) link.waiting.#advance();
      link.onSettled();
    };
    /** @type {Link} */
    const link = { thread: startThread(hear, fail), isReady: false, waiting: null, onSettled() {} };
    return link;
  }

  #endWorker() {
    if (!this.#worker) return;
    this.#worker.waiting = null;
    this.#worker.thread.end();
    abandoned.unregister(this.#worker);
    this.#worker = undefined;
  }

  /** @param {import("./instance.js").Export} name @param {string} [input] */
  #act(name, input) {
    this.#call(name, input);
    this.#advance();
  }

  #advance() {
    if (!this.#worker) return;
    if (this.#worker.failure) return this.#close(this.#worker.failure);
    const isWorkerBusy = this.#call("is_handed_over");
    if (this.#call("wants_stop")) {
      while (this.#call("wants_stop")) this.#call("take_back");
      if (isWorkerBusy && !this.#call("is_done")) this.#replaceWorker();
    }
    this.#deliver();
    if (this.#call("is_done")) return this.#close(new EngineFailure("has quit."));

    const { thread, isReady } = this.#worker;
    if (!isReady) return;
    this.#call("hand_over");
    const ticket = this.#printed.pop();
    if (ticket) thread.post(ticket);
    this.#worker.waiting = this.#call("is_handed_over") ? this : null;
    thread.setBusy(this.#worker.waiting !== null);
  }

  #deliver() {
    for (const line of this.#printed.splice(0).flatMap((text) => text.split("\n"))) {
      // Each listener has its own task, so that one that throws keeps no line from the others.
      for (const listener of this.#lineListeners)
        queueMicrotask(() => this.#lineListeners.has(listener) && listener(line));
    }
  }
}

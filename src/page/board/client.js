// A client for the engine's protocol, over any transport. It uses nothing of the DOM.
// Calls wait their turn, so calls that are made together reach the engine together, in order.

/**
 * @typedef {object} Transport
 * @property {(line: string) => void} send
 * @property {(listener: (line: string) => void) => unknown} onLine
 * @property {(listener: (error: Error) => void) => unknown} [onClose] for an engine that can end by itself
 * @property {() => void} close
 */

/**
 * The words of `go`.
 * @typedef {Partial<Record<"movetime" | "depth" | "nodes"
 *   | "p1time" | "p2time" | "p1inc" | "p2inc" | "movestogo", number>>
 *   & { infinite?: boolean, searchmoves?: string[] }} Limits
 */

/**
 * What an `info` line says of one line of play, for the player to move.
 * @typedef {object} Info
 * @property {string[]} pv
 * @property {number} rank 1 for the best move
 * @property {number} depth
 * @property {number | null} cp
 * @property {number | null} mate
 * @property {[number, number, number] | null} wdl
 * @property {boolean} proven
 * @property {boolean} table a solved table's draw that is not proven, as repetition may still decide the game
 * @property {boolean} repetition
 */

/** @typedef {{ name: string, type: string, default: string, choices: string[] }} Option */

/** The engine refused a command, and can still be used. */
export class Refusal extends Error {
  /** @param {string} code one of the protocol's error codes @param {string} message */
  constructor(code, message) {
    super(message);
    this.name = "Refusal";
    this.code = code;
  }
}

/** The engine cannot be used. */
export class EngineFailure extends Error {
  /** @param {string} what the rest of a sentence about it, such as "has quit." @param {ErrorOptions} [options] */
  constructor(what, options) {
    super(`The engine ${what}`, options);
    this.what = what;
  }
}

/** One space between words, except within a response, which may hold people's text. @param {string} line */
const tidy = (line) => line.trim().replace(/^\s*response\s/.test(line) ? /\s+/ : /\s+/g, " ");

/** @param {string} line @returns {Info[]} */
function parseInfo(line) {
  const [head, pv] = line.split(" pv ");
  const score = / score (cp|mate) (-?\d+)/.exec(head);
  if (!line.startsWith("info ") || line.startsWith("info string ") || !pv || !score) return [];
  const [words, wdl] = [head.split(" "), / wdl (\d+) (\d+) (\d+)/.exec(head)];
  return [
    {
      pv: pv.split(" "),
      rank: Number(/ multipv (\d+)/.exec(head)?.[1] ?? 1),
      depth: Number(/ depth (\d+)/.exec(head)?.[1] ?? 0),
      cp: score[1] === "cp" ? Number(score[2]) : null,
      mate: score[1] === "mate" ? Number(score[2]) : null,
      wdl: wdl && [Number(wdl[1]), Number(wdl[2]), Number(wdl[3])],
      proven: words.includes("proven"),
      table: words.includes("table"),
      repetition: words.includes("repetition"),
    },
  ];
}

/** @param {string} line @returns {Option[]} */
function parseOption(line) {
  const [, name, type] = /^option name (.+?) type (\S+)/.exec(line) ?? [];
  const choices = [...line.matchAll(/ var (\S+)/g)].map((match) => match[1]);
  return name ? [{ name, type, default: / default (\S+)/.exec(line)?.[1] ?? "", choices }] : [];
}

/** @param {Limits} limits */
function goCommand({ infinite, searchmoves = [], ...numbers }) {
  const words = Object.entries(numbers).flatMap(([name, value]) => (value === undefined ? [] : [name, value]));
  return [
    "go",
    ...words,
    ...(infinite ? ["infinite"] : []),
    ...(searchmoves.length ? ["searchmoves", ...searchmoves] : []),
  ].join(" ");
}

/**
 * A transport for a socket to one of the engines of `tictac gui`, which may still be opening.
 * @param {WebSocket} socket @returns {Transport}
 */
export function overWebSocket(socket) {
  /** @type {string[]} */
  const early = [];
  socket.onopen = () => early.forEach((line) => socket.send(line));
  // The closing that follows an error tells of it.
  socket.onerror = () => {};
  return {
    send: (line) => (socket.readyState === socket.CONNECTING ? early.push(line) : socket.send(line)),
    onLine: (listener) => (socket.onmessage = ({ data }) => listener(data)),
    onClose: (listener) =>
      (socket.onclose = ({ reason }) =>
        listener(new EngineFailure(reason || "cannot be reached; is tictac gui still running?"))),
    close() {
      socket.onclose = socket.onmessage = null;
      socket.close();
    },
  };
}

export class Client {
  #transport;
  #patience;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #waiting = 0;
  /** @type {{ hear: (line: string) => void, fail: (error: Error) => void } | null} */
  #listener = null;
  /** Why the engine can no longer be used. @type {Error | null} */
  ended = null;

  /**
   * @param {Transport} transport
   * @param {{ patience?: number }} [settings] `patience` is how many milliseconds an answer may be late before the
   *   engine is closed
   */
  constructor(transport, { patience = 15000 } = {}) {
    this.#transport = transport;
    this.#patience = patience;
    transport.onLine((line) => this.#listener?.hear(tidy(line)));
    transport.onClose?.((error) => this.#end(error));
  }

  /** Whether any call has yet to be answered. */
  get busy() {
    return this.#waiting > 0;
  }

  /** Sends `ugi`, and returns the options that the engine declares. */
  async handshake() {
    /** @type {Option[]} */
    const options = [];
    await this.#inTurn(() => this.#exchange(["ugi"], "ugiok", (line) => options.push(...parseOption(line))));
    return options;
  }

  /** @param {string} name @param {string | number} value */
  async setOption(name, value) {
    await this.#command(`setoption name ${name} value ${value}`);
  }

  async newGame() {
    await this.#command("uginewgame");
  }

  /** @param {string} position `startpos` or `fen …`, and then any `moves …` */
  async setPosition(position) {
    await this.#command(`position ${position}`);
  }

  /** Plays moves and draws: all of them, or none. @param {string[]} steps */
  async play(...steps) {
    await this.#command(`play ${steps.join(" ")}`);
  }

  /**
   * Plays a player's answer, which is exactly one ply or `resign`.
   * @param {string | null} answer what `bestMove` returned, or the whole line
   */
  async playBestMove(answer) {
    await this.#command(`bestmove ${(answer ?? "none").replace(/^\s*bestmove\s/i, "")}`);
  }

  /** Ends the game off the board. @param {string} result such as `p2win` @param {string} reason such as `time` */
  async end(result, reason) {
    await this.#command(`end ${result} ${reason}`);
  }

  /** @param {string} name such as `White` @param {string} value */
  async setTag(name, value) {
    if (!/^\S+$/.test(name)) throw new Refusal("bad-argument", "a tag's name is one word");
    await this.#command(`settag ${name} ${value}`);
  }

  /** Sets the game from one game of PGN, on any number of lines. @param {string} pgn */
  async setPgn(pgn) {
    // A comment that ends with its line would swallow the rest.
    const uncommented = pgn.replace(/("(?:[^"\\\n]|\\.)*"|\{[^}]*\})|;.*|^[%#].*/gm, "$1");
    await this.#command(`position pgn ${uncommented.replace(/[\r\n]+/g, " ")}`);
  }

  async undo(plies = 1) {
    await this.#command(`undo ${plies}`);
  }

  /** @param {string} name */
  query(name) {
    return this.#command(`query ${name}`);
  }

  /** @returns {Promise<import("../common/state.js").State>} */
  async state() {
    return JSON.parse(await this.query("state"));
  }

  /**
   * Searches, and returns the move without playing it, or null if the game is over.
   * The signal stops the search, which then gives its best move so far, or null if it had not begun.
   * @param {Limits} [limits] @param {{ signal?: AbortSignal, onInfo?: (info: Info) => void }} [settings]
   * @returns {Promise<string | null>}
   */
  bestMove(limits = {}, { signal, onInfo } = {}) {
    return this.#inTurn(async () => {
      if (signal?.aborted) return null;
      const hear = (/** @type {string} */ line) => onInfo && parseInfo(line).forEach(onInfo);
      const time = limits.infinite ? Infinity : (limits.movetime ?? Infinity);
      const { last, refusal } = await this.#exchange([goCommand(limits)], "bestmove", hear, time, signal);
      const move = last.split(" ")[1] ?? "none";
      if (move === "none" && refusal) throw refusal;
      return move === "none" ? null : move;
    });
  }

  /**
   * Searches, and yields each line of play as it is found; the option `MultiPV` says of how many moves.
   * It ends at its limits, when the signal is aborted, or when the loop over it is left.
   * @param {Limits} [limits] @param {{ signal?: AbortSignal }} [settings]
   * @returns {AsyncIterableIterator<Info>}
   */
  analysis(limits = { infinite: true }, { signal } = {}) {
    const stopper = new AbortController();
    const stop = () => stopper.abort();
    if (signal?.aborted) stop();
    signal?.addEventListener("abort", stop);
    /** @type {Info[]} */
    const found = [];
    let [over, wake] = [false, () => {}];
    const onInfo = (/** @type {Info} */ info) => {
      found.push(info);
      wake();
    };
    // The search takes its turn now, and not when the first line is asked for.
    const search = this.bestMove(limits, { signal: stopper.signal, onInfo });
    search
      .catch(() => {})
      .then(() => {
        signal?.removeEventListener("abort", stop);
        over = true;
        wake();
      });
    return {
      [Symbol.asyncIterator]() {
        return this;
      },
      async next() {
        while (!found.length && !over) await new Promise((resolve) => (wake = () => resolve(null)));
        const value = stopper.signal.aborted ? undefined : found.shift();
        if (value) return { value, done: false };
        await search;
        return { value, done: true };
      },
      async return() {
        stop();
        return { value: undefined, done: true };
      },
    };
  }

  /** Ends the engine. Calls that are waiting fail. */
  close() {
    this.#end(new EngineFailure("was closed."));
  }

  /** @param {Error} error */
  #end(error) {
    if (this.ended) return;
    this.ended = error;
    this.#transport.close();
    this.#listener?.fail(error);
  }

  /** @template T @param {() => Promise<T>} talk @returns {Promise<T>} */
  #inTurn(talk) {
    this.#waiting++;
    const result = this.#queue.then(talk).finally(() => this.#waiting--);
    this.#queue = result.catch(() => {});
    return result;
  }

  /** Sends a command, and returns its response, if it has one. @param {string} command */
  #command(command) {
    return this.#inTurn(async () => {
      let response = "";
      const { refusal } = await this.#exchange([command, "isready"], "readyok", (line) => {
        if (line.startsWith("response ")) response = line.slice("response ".length);
      });
      if (refusal) throw refusal;
      return response;
    });
  }

  /**
   * Sends lines, and listens up to the line whose first word is `lastWord`.
   * @param {string[]} lines @param {string} lastWord @param {(line: string) => unknown} onLine
   * @param {number} time the milliseconds that the engine was given @param {AbortSignal} [signal] sends `stop`
   * @returns {Promise<{ last: string, refusal: Refusal | null }>}
   */
  async #exchange(lines, lastWord, onLine, time = 0, signal) {
    if (this.ended) throw this.ended;
    if (lines.some((line) => /[\r\n]/.test(line)))
      throw new Refusal("bad-argument", "a command cannot hold a line break");
    const giveUp = () => this.#end(new EngineFailure(`never said ${lastWord}.`));
    const timers = time < 2 ** 30 ? [setTimeout(giveUp, time + this.#patience)] : [];
    const stop = () => {
      timers.push(setTimeout(giveUp, this.#patience));
      this.#transport.send("stop");
    };
    signal?.addEventListener("abort", stop);
    try {
      return await new Promise((resolve, fail) => {
        /** @type {Refusal | null} */
        let refusal = null;
        const hear = (/** @type {string} */ line) => {
          const [, code, message] = /^info string error ([\w-]+): (.*)/.exec(line) ?? [];
          if (code) refusal ??= new Refusal(code, message);
          if (line.split(" ", 1)[0] === lastWord) resolve({ last: line, refusal });
          else onLine(line);
        };
        this.#listener = { hear, fail };
        for (const line of lines) this.#transport.send(line);
      });
    } finally {
      this.#listener = null;
      timers.forEach(clearTimeout);
      signal?.removeEventListener("abort", stop);
    }
  }
}

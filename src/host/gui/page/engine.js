// One engine behind a WebSocket. It is started when first needed, and again after it has died.

const PATIENCE_MS = 15000;
const ERROR = "info string error ";

/** The engine would not take a command; it is still running. */
export class Refusal extends Error {}

/** @param {string} line @returns {Value | null} */
function parseInfo(line) {
  const move = / pv (\S+)/.exec(line)?.[1];
  const wdl = / wdl (\d+) (\d+)/.exec(line);
  const score = / score (cp|mate) (-?\d+)/.exec(line);
  if (!move || !wdl || !score) return null;
  return {
    move,
    rank: Number(/ multipv (\d+)/.exec(line)?.[1] ?? 1),
    chance: (Number(wdl[1]) + Number(wdl[2]) / 2) / 1000,
    mate: score[1] === "mate" ? Number(score[2]) : null,
    cp: Number(score[2]),
    proven: line.includes(" proven "),
    repetition: line.includes(" repetition "),
  };
}

export class Engine {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {{ hear: (line: string) => void, fail: (error: Error) => void } | null} */
  #listener = null;
  #searching = false;
  /** The `option` lines of its handshake. @type {string[]} */
  options = [];

  /**
   * @param {number} index its place in the server's list
   * @param {string} role what messages and the protocol panel call it
   * @param {{ log: (line: string) => void, died: (error: Error) => void }} events
   */
  constructor(index, role, events) {
    this.index = index;
    this.role = role;
    this.events = events;
  }

  /**
   * Runs `talk` once the engine has finished with all earlier ones.
   * @template T
   * @param {() => Promise<T>} talk
   * @returns {Promise<T>}
   */
  turn(talk) {
    const result = this.#queue.then(() => this.#start()).then(talk);
    this.#queue = result.catch(() => {});
    return result;
  }

  /** Sends commands, and returns the last response. @param {string[]} commands */
  async ask(commands) {
    let [response, refusal] = ["", ""];
    await this.#exchange([...commands, "isready"], "readyok", (line) => {
      if (line.startsWith("response ")) response = line.slice("response ".length);
      if (line.startsWith(ERROR)) refusal ||= line.slice(line.indexOf(": ") + 2);
    });
    if (refusal) throw new Refusal(refusal);
    return response;
  }

  /** Searches, and returns the move. @param {string} limits @param {(value: Value) => void} [onValue] */
  async go(limits, onValue) {
    this.#searching = true;
    const last = await this.#exchange([`go ${limits}`], "bestmove", (line) => {
      const value = onValue && parseInfo(line);
      if (value) onValue(value);
    }).finally(() => (this.#searching = false));
    return last.split(/\s+/)[1] ?? "";
  }

  stop() {
    if (this.#searching && this.#socket) this.#send(["stop"]);
    this.#searching = false;
  }

  close() {
    this.#end(new Error(`The ${this.role} engine was closed.`));
  }

  /** @param {string} option */
  declares(option) {
    return this.options.some((line) => line.toLowerCase().startsWith(`option name ${option.toLowerCase()} type`));
  }

  async #start() {
    if (this.#socket) return;
    const socket = (this.#socket = new WebSocket(`ws://${location.host}/engines/${this.index}`));
    socket.onmessage = ({ data }) => {
      this.events.log(`${this.role} < ${data}`);
      this.#listener?.hear(data);
    };
    socket.onclose = ({ reason }) => {
      const error = new Error(`The ${this.role} engine ${reason || "cannot be reached; is tictac gui still running?"}`);
      if (!this.#listener) this.events.died(error);
      this.#end(error);
    };
    await new Promise((resolve, fail) => {
      socket.onopen = resolve;
      this.#listener = { hear: () => {}, fail };
    });
    this.options = [];
    await this.#exchange(["ugi"], "ugiok", (line) => {
      if (line.startsWith("option ") && this.options.length < 1000) this.options.push(line);
    });
  }

  /** @param {Error} error */
  #end(error) {
    if (this.#socket) this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket?.close();
    this.#socket = null;
    this.#listener?.fail(error);
    this.#listener = null;
  }

  /** @param {string[]} lines */
  #send(lines) {
    for (const line of lines) this.events.log(`${this.role} > ${line}`);
    this.#socket?.send(lines.join("\n"));
  }

  /**
   * Sends lines, and listens up to the line whose first word is `last`.
   * @param {string[]} lines
   * @param {string} last
   * @param {(line: string) => void} onLine
   * @returns {Promise<string>}
   */
  #exchange(lines, last, onLine) {
    const timer = setTimeout(() => this.#end(new Error(`The ${this.role} engine never said ${last}.`)), PATIENCE_MS);
    return new Promise((resolve, fail) => {
      if (!this.#socket) throw new Error(`The ${this.role} engine has ended.`);
      const hear = (/** @type {string} */ line) => {
        if (line.trim().split(/\s/, 1)[0] !== last) return onLine(line);
        this.#listener = null;
        resolve(line.trim());
      };
      this.#listener = { hear, fail };
      this.#send(lines);
    }).finally(() => clearTimeout(timer));
  }
}

/** The words after `position` for a game's first plies. @param {Game} game @param {number} plies @param {string[]} more */
export function positionOf(game, plies, more = []) {
  const words = game.plies.slice(0, plies).flatMap(({ move, draw }) => (draw ? [move, draw] : [move]));
  const moves = [...words, ...more].join(" ");
  return `fen ${game.start}${moves && ` moves ${moves}`}`;
}

/** The commands that give an engine a game's rules, as far as it has the options. @param {Engine} engine @param {Game} game */
export function rulesFor(engine, game) {
  const declared = engine.options.find((line) => line.startsWith("option name MoveLimit "));
  const limit = game.moveLimit ?? /default (\d+)/.exec(declared ?? "")?.[1];
  return [
    ...(engine.declares("Game") ? [`setoption name Game value ${game.rules}`] : []),
    ...(declared && limit !== undefined ? [`setoption name MoveLimit value ${limit}`] : []),
  ];
}

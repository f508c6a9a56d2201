// The game on the page: what has been played, which ply is shown, and who moves next.
// The host engine holds the rules; this only remembers words that it has accepted.

import { Engine, Refusal, positionOf, rulesFor } from "./engine.js";

const STORAGE_KEY = "tictac-1";
const THINKING_MS = 600;
/** Even an instant engine waits this long, so that its moves can be followed. */
const LEAST_MOVE_MS = 350;

const newSeed = () => String(crypto.getRandomValues(new BigUint64Array(1))[0]);

export class Session {
  /** @type {Game} */
  game = { rules: "", seed: "1", moveLimit: null, start: "", plies: [] };
  /** The number of plies shown. */
  cursor = 0;
  /** @type {State | null} */
  state = null;
  /** @type {Record<Side, Player>} */
  players = { x: { engine: null, skill: 10 }, o: { engine: 0, skill: 10 } };
  paused = false;
  /** Whether the players enter each tile that they draw from a real bag. */
  realBag = false;
  #tileEntered = false;
  /** Counts changes, so that an answer to an old question can be told and dropped. */
  #version = 0;
  /** @type {Partial<Record<Side, Engine>>} */
  #engines = {};

  /** @param {{ log: (line: string) => void, died: (error: Error) => void, changed: () => void }} events */
  constructor(events) {
    this.events = events;
    this.host = new Engine(0, "host", events);
  }

  get atEnd() {
    return this.cursor === this.game.plies.length;
  }

  get awaitsTile() {
    return this.realBag && !this.#tileEntered && this.atEnd && this.state?.kind === "trek" && this.state.hand !== null;
  }

  get personMoves() {
    return this.state !== null && !this.awaitsTile && (this.players[this.state.turn].engine === null || this.paused);
  }

  /** The host's rule sets, its default first. */
  async ruleSets() {
    const declared = await this.host.turn(async () => this.host.options.find((line) => line.includes(" Game ")) ?? "");
    return [...declared.matchAll(/(?:default|var) (\S+)/g)].map((match) => match[1]);
  }

  /** Takes up the game that this browser last showed. @param {number} engines how many the server offers */
  async restore(engines) {
    try {
      const { game, cursor, players, paused, realBag } = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "");
      for (const player of [players.x, players.o]) if (player.engine >= engines) player.engine = 0;
      Object.assign(this, { players, paused, realBag });
      await this.#show(game, positionOf(game, cursor), false);
      return true;
    } catch {
      return false;
    }
  }

  /** Begins a game, with a new deal. @param {string} rules @param {string} position @param {number | null} moveLimit */
  begin(rules, position = "startpos", moveLimit = null, paused = false) {
    const game = { rules, seed: newSeed(), moveLimit, start: "", plies: [] };
    return this.#show(game, position, true, { paused });
  }

  /** Plays a move, or enters a draw, at the ply shown. @param {string} word */
  play(word, tileEntered = false) {
    const { game, cursor } = this;
    return this.#show(game, positionOf(game, cursor, [word]), true, { tileEntered });
  }

  /** @param {number} plies */
  goTo(plies) {
    const { game } = this;
    return this.#show(game, positionOf(game, Math.max(0, plies)), false);
  }

  /** Takes back moves until a person is to move, or one move if engines play both sides. */
  undo() {
    const { game, cursor, state, players } = this;
    if (!state) return Promise.resolve();
    const [next, last] = state.turn === "x" ? [players.x, players.o] : [players.o, players.x];
    const plies = cursor - (last.engine !== null && next.engine === null ? 2 : 1);
    const paused = this.paused || (last.engine !== null && next.engine !== null);
    return this.#show(game, positionOf(game, Math.max(0, plies)), true, { paused });
  }

  /** To be called after the players, `paused` or `realBag` have been changed. */
  carryOn() {
    const version = ++this.#version;
    for (const engine of Object.values(this.#engines)) engine.stop();
    const { game, cursor, players, paused, realBag } = this;
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify({ game, cursor, players, paused, realBag }));
    } catch {
      // Without storage, only a reload loses the game.
    }
    this.events.changed();
    this.#letEngineMove(version).catch((error) => {
      if (version !== this.#version) return;
      this.paused = true;
      this.carryOn();
      this.events.died(error);
    });
  }

  /**
   * Has the host set a position. Nothing here changes unless it accepts.
   * @param {Game} game
   * @param {string} position
   * @param {boolean} endsThere whether later plies are dropped
   * @param {{ paused?: boolean, tileEntered?: boolean }} [then]
   */
  async #show(game, position, endsThere, then = {}) {
    const version = ++this.#version;
    const ask = () =>
      this.host.ask([...rulesFor(this.host, game), `setoption name Seed value ${game.seed}`, `position ${position}`, "query state"]);
    const answer = await this.host.turn(ask).catch((error) => {
      if (version === this.#version && this.state) this.carryOn();
      throw error;
    });
    if (version !== this.#version) return;
    const state = (this.state = /** @type {State} */ (JSON.parse(answer)));
    this.game = endsThere ? { ...game, start: state.start, plies: state.played } : game;
    this.cursor = state.played.length;
    this.paused = then.paused ?? this.paused;
    this.#tileEntered = then.tileEntered ?? false;
    this.carryOn();
  }

  /** @param {number} version */
  async #letEngineMove(version) {
    const { game, cursor, state } = this;
    if (!state?.moves.length || !this.atEnd || this.paused || this.awaitsTile) return;
    const { engine: index, skill } = this.players[state.turn];
    if (index === null) return;
    if (this.#engines[state.turn]?.index !== index) this.#engines[state.turn]?.close();
    const kept = this.#engines[state.turn];
    const engine = (this.#engines[state.turn] = kept?.index === index ? kept : new Engine(index, state.turn.toUpperCase(), this.events));

    const pause = new Promise((resolve) => setTimeout(resolve, LEAST_MOVE_MS));
    const move = await engine.turn(async () => {
      const options = index === 0 ? [`setoption name Skill value ${skill}`, `setoption name Seed value ${newSeed()}`] : [];
      await engine.ask([...rulesFor(engine, game), ...options, `position ${positionOf(game, cursor)}`]);
      // With the legal moves listed, even a bot that knows no rules can play.
      const listed = index === 0 ? "" : ` searchmoves ${state.moves.map(({ move }) => move).join(" ")}`;
      return version === this.#version ? engine.go(`movetime ${THINKING_MS}${listed}`) : "";
    });
    await pause;
    if (version !== this.#version) return;
    if (!state.moves.some((legal) => legal.move === move.toLowerCase())) {
      throw new Refusal(`The ${engine.role} engine chose "${move.slice(0, 40)}", which is not a legal move.`);
    }
    await this.play(move).catch(this.events.died);
  }
}

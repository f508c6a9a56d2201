// What can be done to the game on the page. Actions run one after another, and each changes the game only once
// the host engine, which holds the rules, has accepted it.

import { Engine } from "./engine.js";
import { Game, randomNumber, recordOf, withHand } from "./game.js";
import { Seats } from "./seats.js";

/**
 * A state without the tile that the engine dealt, and without all that follows from it.
 * @param {State} state @returns {State}
 */
function concealed(state) {
  if (state.kind !== "trek" || !state.hand) return state;
  const bag = { ...state.bag, [state.hand]: state.bag[state.hand] + 1 };
  return { ...state, fen: withHand(state.fen, null), hand: null, bag, moves: [], open: [] };
}

export class Session {
  game = new Game(recordOf({ rules: "", seed: "1", moveLimit: null }, "", []));
  /** The position shown, as the players may see it. @type {State | null} */
  state = null;
  /** @type {State | null} */
  #dealt = null;
  /** Whether a move, or Resume, came last. Engines then play even where the game has gone on before. */
  #played = false;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #thinking = new AbortController();
  #host;
  #seats;

  /** @param {import("./storage.js").Library} library @param {EngineEvents & { changed: () => void }} events */
  constructor(library, events) {
    this.library = library;
    this.events = events;
    this.#host = new Engine(0, "host", events);
    this.#seats = new Seats(events);
    /** The names of the engines on offer. @type {string[]} */
    this.engines = [];
  }

  get awaitsTile() {
    return this.#dealt?.kind === "trek" && this.#dealt.hand !== null && this.game.lacksTile(this.game.record.at);
  }

  get engineMoves() {
    const { state, game } = this;
    if (!state?.moves.length || game.record.paused) return false;
    return game.record.players[state.turn].engine !== null && (game.atEnd || this.#played);
  }

  get personMoves() {
    return Boolean(this.state?.moves.length) && !this.engineMoves;
  }

  /** The host's option `Game`, which lists the rule sets. */
  ruleSets() {
    return this.#host.turn(async () => /** @type {import("./client.js").Option} */ (this.#host.option("Game")));
  }

  /**
   * Asks the host about any position, and changes nothing.
   * @param {Setup} setup @param {string} position @param {string} [step] played there first
   */
  describe({ rules, moveLimit, seed }, position, step) {
    return this.#host.turn(async (client) => {
      await this.#host.configure({ Game: rules, MoveLimit: moveLimit, Seed: seed });
      await client.setPosition(position);
      if (step) await client.play(step);
      return client.state();
    });
  }

  /** Begins a game with a new deal, between the same players. @param {string} rules */
  begin(rules, position = "startpos") {
    return this.#act(async () => {
      const setup = { rules, seed: randomNumber(), moveLimit: null };
      const state = await this.describe(setup, position);
      const { players, realBag } = structuredClone(this.game.record);
      this.#switchTo({ ...recordOf(setup, state.start, []), players, realBag }, state);
    });
  }

  /**
   * Opens a game from outside the page, with the engines paused.
   * @param {Setup} setup @param {string} position @param {number} [ply] the one to show
   */
  open(setup, position, ply = Infinity) {
    return this.#act(async () => {
      const end = await this.describe(setup, position);
      const { players, realBag } = structuredClone(this.game.record);
      const record = {
        ...recordOf({ ...setup, rules: end.game }, end.start, end.played),
        players,
        realBag,
        verdict: end.verdict,
      };
      const namesTile = /(\+| [xo] )[a-z]( \d+)?$/i.test(position);
      record.steps[record.at].entered = namesTile;
      await this.#resume(this.#adopted({ ...record, at: Math.min(ply, record.at) }));
    });
  }

  /** Opens a game that was saved as a file. @param {GameRecord} record */
  openSaved(record) {
    return this.#act(() => this.#resume(this.#adopted(record)));
  }

  /** Takes up one of the recent games. @param {GameRecord} record */
  resume(record) {
    return this.#act(() => this.#resume(structuredClone(record)));
  }

  /**
   * Plays a move in the position shown. If another move was made there before, this one starts a variation.
   * @param {string} move
   */
  play(move) {
    const { state } = this;
    return this.#act(async () => {
      const { game } = this;
      // The move was chosen on a board that has changed since.
      if (state !== this.state) return;
      const known = game.find(move);
      const next = await (known
        ? this.#describeAt(known)
        : this.describe(game.record, game.position(game.record.at), move));
      game.visit(known ?? game.add(next.played[next.played.length - 1]));
      game.record.verdict = next.verdict;
      this.#show(next, true);
    });
  }

  /** Names the tile in hand, or corrects it. @param {string} draw */
  enterTile(draw) {
    return this.#act(async () => {
      const { game } = this;
      const state = await this.describe(game.record, game.position(game.record.at, draw));
      Object.assign(game.step, { draw, entered: true });
      this.#show(state, false);
    });
  }

  /** @param {number} at */
  goTo(at) {
    return this.#act(() => this.#goTo(at));
  }

  /** Goes forward or back along the line that is being looked at. @param {number} plies */
  step(plies) {
    return this.#act(() => {
      const line = this.game.line();
      return this.#goTo(line[Math.max(0, Math.min(line.length - 1, line.indexOf(this.game.record.at) + plies))]);
    });
  }

  /** Goes back to a person's turn, or one move if engines play both sides. The moves stay in the list. */
  undo() {
    return this.#act(async () => {
      const { game, state } = this;
      const [{ players, steps, at }, wasPlaying] = [game.record, game.atEnd || this.#played];
      if (!state || at === 0) return;
      const [next, last] = state.turn === "x" ? [players.x, players.o] : [players.o, players.x];
      const [first] = game.path(at).slice(last.engine !== null && next.engine === null ? -2 : -1);
      if (wasPlaying) game.takeBack(first);
      await this.#goTo(steps[first].parent, wasPlaying && last.engine === null);
    });
  }

  /** @param {Partial<Pick<GameRecord, "players" | "paused" | "realBag">>} settings */
  set(settings) {
    Object.assign(this.game.record, settings);
    if (this.#dealt) this.#show(this.#dealt, this.#played || settings.paused === false);
  }

  /** @param {() => Promise<void>} action */
  #act(action) {
    const result = this.#queue.then(action);
    this.#queue = result.catch(() => {});
    return result;
  }

  /** @param {number} at */
  #describeAt(at) {
    return this.describe(this.game.record, this.game.position(at));
  }

  /** @param {number} at */
  async #goTo(at, played = false) {
    if (at === this.game.record.at || !(at in this.game.record.steps)) return;
    const state = await this.#describeAt(at);
    this.game.visit(at);
    this.#show(state, played);
  }

  /** A game from outside gets a new entry, unless it has been opened before. @param {GameRecord} record */
  #adopted(record) {
    return {
      ...record,
      id: this.library.twinOf(record)?.id ?? randomNumber(),
      updated: Date.now(),
      paused: true,
      opened: true,
    };
  }

  /** @param {GameRecord} record */
  async #resume(record) {
    const state = await this.describe(record, new Game(record).position(record.at));
    for (const player of Object.values(record.players))
      if (player.engine !== null && !(player.engine in this.engines)) player.engine = 0;
    this.#switchTo(record, state);
  }

  /** @param {GameRecord} record @param {State} state */
  #switchTo(record, state) {
    this.#thinking.abort();
    this.#seats.dismissBusy();
    this.game = new Game(record);
    this.#show(state, false);
  }

  /** @param {State} state @param {boolean} played */
  #show(state, played) {
    this.#thinking.abort();
    [this.#dealt, this.#played] = [state, played];
    // A saved game may not name the tile in hand, which the engine has then dealt.
    if (state.kind === "trek")
      this.game.step.draw ??= state.draws.find(({ terrain }) => terrain === state.hand)?.draw ?? null;
    this.state = this.awaitsTile ? concealed(state) : state;
    try {
      this.library.save(this.game.record);
    } catch {
      this.events.failed(
        new Error("The browser's storage is full or switched off. To keep this game, use Save as a file."),
      );
    }
    this.events.changed();
    if (this.engineMoves) this.#letEngineMove(state);
  }

  /** @param {State} state */
  async #letEngineMove(state) {
    const { signal } = (this.#thinking = new AbortController());
    try {
      const move = await this.#seats.choose(this.game, state, signal);
      if (!signal.aborted) await this.play(move);
    } catch (error) {
      if (signal.aborted) return;
      this.set({ paused: true });
      this.events.failed(error);
    }
  }
}

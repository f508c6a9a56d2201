// What can be done to the game on the page. Actions run one after another, and each changes the game only once
// the host engine, which holds the rules, has accepted it.

import { Engine } from "./engine.js";
import { Game, OWN_ENGINE, randomNumber, recordOf, withHand } from "./game.js";
import { whyIllegal } from "./illegal.js";
import { concealed, impossibleAfter, startWith } from "./real-bag.js";
import { endAs, endingOf, pgnOf } from "./referee.js";
import { Seats } from "./seats.js";

/**
 * How the position shown was reached. After a `move`, an engine answers in any line. After a `visit` it plays only at
 * the end of the game. After an `undo` it waits, and after a change in `another tab`, that tab's engines play.
 * @typedef {"move" | "visit" | "undo" | "another tab"} Arrival
 */

export class Session {
  game = new Game(recordOf({ rules: "", seed: "1", moveLimit: null }, "", []));
  /** The position shown, as the players may see it. @type {State | null} */
  state = null;
  /** @type {State | null} */
  #dealt = null;
  /** @type {Arrival} */
  #arrival = "visit";
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #thinking = new AbortController();
  #host;
  #seats;

  /** @param {import("./storage.js").Library} library @param {EngineEvents & { changed: () => void }} events */
  constructor(library, events) {
    this.library = library;
    this.events = events;
    this.#host = new Engine(OWN_ENGINE, "host", events);
    this.#seats = new Seats(events, (position, move) => this.whyIllegal(this.game.record, position, move));
    /** The names of the engines on offer. @type {string[]} */
    this.engines = [];
  }

  /** Whose tile must be drawn from a real bag before the game can go on. @returns {Side | null} */
  get awaitedTile() {
    const [state, { lackingFirstTiles, record, step }] = [this.#dealt, this.game];
    if (state?.kind !== "trek" || !state.hand || !record.realBag || step.draw) return null;
    return lackingFirstTiles === 1 ? "o" : state.turn;
  }

  /** Whether the position has a move to make, and an engine's seat is to make it. */
  get isEnginesTurn() {
    return Boolean(this.state?.moves.length && this.game.record.players[this.state.turn].engine);
  }

  get engineMoves() {
    const { record, isLive } = this.game;
    const isDue = this.#arrival === "move" || (this.#arrival === "visit" && isLive);
    return this.isEnginesTurn && !record.paused && !record.isWaiting && isDue;
  }

  get isPlayedElsewhere() {
    const { isLive, record } = this.game;
    return this.#arrival === "another tab" && this.isEnginesTurn && isLive && !record.paused && !record.isWaiting;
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
   * @param {Setup} setup @param {string} position @param {string} [step] a player's answer there
   */
  describe(setup, position, step) {
    return this.#ask(setup, position, async (client) => {
      if (step) await client.playBestMove(step);
      return client.state();
    });
  }

  /** Null if the move is legal. @param {Setup} setup @param {string} position @param {string} move */
  whyIllegal(setup, position, move) {
    return this.#ask(setup, position, (client) => whyIllegal(client, move));
  }

  /** @param {Shared} shared */
  pgn(shared) {
    if (!shared.position.includes(" moves ") && /(^startpos| -)$/.test(shared.position))
      throw new Error("There is no game to save yet. First enter the tiles that were drawn.");
    return this.#ask({ ...shared, seed: "1" }, shared.position, (host) => pgnOf(host, shared));
  }

  /** Notes how a game's main line ends, which earlier releases did not store. @param {Game} game */
  async settle(game) {
    const last = game.record.steps[game.record.end];
    last.ending = endingOf(await this.#describeAt(game, game.record.end)) ?? last.ending;
  }

  /** Begins a game with a new deal, between the same players. @param {string} rules */
  begin(rules, position = "startpos") {
    return this.#act(async () => {
      const record = await this.#recordAt({ rules, seed: randomNumber(), moveLimit: null }, position);
      await this.#takeUp(new Game(record));
    });
  }

  /**
   * Opens a game from outside the page. The engines wait for a move.
   * @param {Setup} setup @param {string} position @param {Opening} details
   */
  open(setup, position, { nextSeed, ply = Infinity, realBag = false, variation, players, ...stated }) {
    return this.#act(async () => {
      const record = await this.#recordAt(setup, position);
      record.steps[record.end].ending = await this.#ask(setup, position, (host) => endAs(host, stated));
      const game = new Game({ ...record, seed: nextSeed, realBag, at: Math.min(ply, record.end) });
      const line = variation && (await this.#recordAt(setup, variation));
      if (line && line.start === record.start) game.record.at = game.graft(line.steps)[line.end];
      await this.#adopt(game.record, players);
    });
  }

  /** Opens a game that was saved as a file. @param {GameRecord} record */
  openSaved(record) {
    return this.#act(() => this.#adopt(record));
  }

  /** Takes up one of the recent games. @param {GameRecord} record */
  resume(record) {
    return this.#act(() => this.#takeUp(new Game(this.library.newerThan(record) ?? structuredClone(record))));
  }

  /** Follows what another tab has done to this game. */
  catchUp() {
    return this.#act(async () => {});
  }

  /** Plays a move in the position shown, which continues either the game or a variation. @param {string} move */
  play(move) {
    const { state } = this;
    return this.#act(async () => {
      const { game } = this;
      // The move was chosen on a board that has changed since.
      if (state !== this.state) return;
      const [step, { isLive }] = [{ parent: game.record.at, move, tile: game.step.draw }, game];
      const known = game.find(step);
      const next = await (known
        ? this.#describeAt(game, known)
        : this.describe(game.record, game.position(step.parent), move));
      if (move === "resign" && this.#dealt) {
        game.step.ending = { result: next.result, verdict: next.verdict ?? "", reason: move };
        return this.#show(this.#dealt, "visit");
      }
      game.record.at = known ?? game.add(step);
      if (isLive) game.endAt(game.record.at);
      delete game.record.uncorrected;
      if (state) game.stopWaiting(state.turn);
      this.#show(next, "move");
    });
  }

  /**
   * Names the tile that was drawn, or corrects it. Returns how many later moves of the game that has made impossible.
   * @param {string} draw
   */
  enterTile(draw) {
    return this.#act(() => {
      const [state, side, { lackingFirstTiles, record }] = [this.#dealt, this.awaitedTile, this.game];
      const start = state?.kind === "trek" && side && lackingFirstTiles && startWith(state, side, draw);
      if (start) return this.#correctStart(start, lackingFirstTiles - 1);
      return this.#correct(record.at, (game) => game.setHand(record.at, draw));
    });
  }

  /** Corrects Trek's first two tiles. It returns what `enterTile` does. @param {string} fen */
  correctFirstTiles(fen) {
    return this.#act(() => this.#correctStart(fen, 0));
  }

  /** @param {number} at */
  goTo(at) {
    return this.#act(() => this.#goTo(at));
  }

  /** Goes forward or back along the line shown. Going all the way forward reaches the game's end. @param {number} plies */
  step(plies) {
    return this.#act(() => {
      const line = plies === Infinity ? this.game.mainLine : this.game.line();
      return this.#goTo(line[Math.max(0, Math.min(line.length - 1, line.indexOf(this.game.record.at) + plies))]);
    });
  }

  /**
   * Goes back to a person's turn, or one move if engines play both sides. At the end of a game that is not over, the
   * moves leave the game, and stay as a variation.
   */
  undo() {
    return this.#act(async () => {
      const { game, state } = this;
      const { players, steps, at } = game.record;
      if (!state || at === 0) return;
      const [next, last] = state.turn === "x" ? [players.x, players.o] : [players.o, players.x];
      const [first] = game.path(at).slice(last.engine && !next.engine ? -2 : -1);
      await this.#goTo(steps[first].parent, game.isLive);
    });
  }

  /** Makes the variation shown the game. */
  promote() {
    return this.#act(async () => {
      const game = new Game(structuredClone(this.game.record));
      game.endAt(game.promotedEnd);
      await this.settle(game);
      await this.#change(game);
    });
  }

  /** @param {Partial<Pick<GameRecord, "players" | "paused" | "realBag">>} settings */
  set(settings) {
    const { record, children } = this.game;
    Object.assign(record, settings);
    if (settings.players || settings.paused === false) delete record.isWaiting;
    // Any tile that has not been laid was the engine's.
    if (settings.realBag) record.steps.forEach((step, at) => children[at].length || delete step.draw);
    const isPlaying = this.#arrival === "move" || settings.paused === false;
    if (this.#dealt) this.#show(this.#dealt, isPlaying ? "move" : "visit");
  }

  /** @template T @param {() => Promise<T>} action */
  #act(action) {
    const result = this.#queue.then(() => this.#catchUp()).then(action);
    this.#queue = result.catch(() => {});
    return result;
  }

  async #catchUp() {
    const { record } = this.game;
    const entry = this.library.newerThan(record);
    if (!entry) return;
    const at = this.game.isLive || !(record.at in entry.steps) ? entry.end : record.at;
    const game = new Game({ ...entry, at });
    const state = await this.#describeAt(game, at);
    this.game = game;
    this.library.caughtUp();
    this.#show(state, "another tab");
  }

  /**
   * @template T @param {Setup} setup @param {string} position
   * @param {(client: import("./client.js").Client) => Promise<T>} question
   */
  #ask({ rules, moveLimit, seed }, position, question) {
    return this.#host.turn(async (client) => {
      await this.#host.configure({ Game: rules, MoveLimit: moveLimit, Seed: seed });
      await client.setPosition(position);
      return question(client);
    });
  }

  /** @param {Game} game @param {number} at */
  #describeAt(game, at) {
    return this.describe(game.record, game.position(at));
  }

  /** @param {number} at */
  async #goTo(at, isUndo = false) {
    if (at === this.game.record.at || !(at in this.game.record.steps)) return;
    const state = await this.#describeAt(this.game, at);
    this.game.record.at = at;
    if (isUndo) this.game.endAt(at);
    this.#show(state, isUndo ? "undo" : "visit");
  }

  /**
   * A record between the present players. It has the tile in hand only if the position names that.
   * @param {Setup} setup @param {string} position @returns {Promise<GameRecord>}
   */
  async #recordAt(setup, position) {
    const { game, kind, start, played } = await this.describe(setup, position);
    const record = recordOf({ ...setup, rules: game }, start, played);
    if (!/(\+| [xo] )[a-z]( \d+)?$/i.test(position)) delete record.steps[record.end].draw;
    const { players, realBag } = structuredClone(this.game.record);
    return { ...record, players, realBag, dealtTiles: kind === "trek" && /^startpos$/i.test(position) ? 2 : 0 };
  }

  /**
   * A game from outside joins its entry, if it has one already.
   * @param {GameRecord} record @param {GameRecord["players"]} [players] if a link names them
   */
  async #adopt(record, players) {
    const seating = { paused: false, isWaiting: true, ...(players && { players }) };
    const game = new Game({ ...record, ...seating, id: randomNumber(), updated: Date.now(), opened: true });
    const twin = this.library.twinOf(game);
    if (!twin) return this.#takeUp(game);
    const stamp = { id: twin.record.id, updated: Math.max(Date.now(), twin.record.updated + 1) };
    // A bare position has nothing to keep, and gets its new deal.
    if (twin.record.steps.length === 1) return this.#takeUp(new Game({ ...game.record, ...stamp }));
    twin.record.at = twin.graft(record.steps)[record.at];
    Object.assign(twin.record, stamp, seating, { uncorrected: undefined });
    return this.#takeUp(twin);
  }

  /** Shows another game. @param {Game} game */
  async #takeUp(game) {
    await this.settle(game);
    const state = await this.#describeAt(game, game.record.at);
    this.#thinking.abort();
    this.#seats.beginGame();
    this.game = game;
    this.library.caughtUp();
    this.#show(state, "visit");
  }

  /** Shows a changed copy of this game. @param {Game} game */
  async #change(game) {
    const state = await this.#describeAt(game, game.record.at);
    this.game = game;
    this.#show(state, this.#arrival === "move" ? "move" : "visit");
  }

  /** @param {string} fen @param {number} dealtTiles */
  #correctStart(fen, dealtTiles) {
    delete this.game.record.uncorrected;
    const start = withHand(fen);
    // The uncorrected moves belong to another start.
    const mended = { start, dealtTiles, uncorrected: undefined };
    return this.#correct(0, ({ record }) => Object.assign(record, mended, { at: record.end }));
  }

  /** What a correction makes impossible is kept as it was. @param {number} from @param {(game: Game) => unknown} mend */
  async #correct(from, mend) {
    const { steps, end, uncorrected: earlier } = this.game.record;
    const uncorrected = earlier?.at === from ? earlier : structuredClone({ steps, end, at: from });
    const before = { ...this.game.record, ...structuredClone(uncorrected), uncorrected };
    const draft = new Game(structuredClone(before));
    mend(draft);
    const dropped = await impossibleAfter(draft, from, (at) => this.#describeAt(draft, at));
    const game = draft.without(dropped);
    if (dropped.size && game.record.start === before.start) game.graft(before.steps);
    else if (dropped.size) game.record.id = randomNumber();
    await this.#change(game);
    return draft.mainLine.length - game.mainLine.length;
  }

  /** @param {State} state @param {Arrival} arrival */
  #show(state, arrival) {
    const { record, step, lackingFirstTiles } = this.game;
    this.#thinking.abort();
    [this.#dealt, this.#arrival] = [state, arrival];
    step.ending ??= endingOf(state);
    if (state.kind === "trek" && !record.realBag)
      step.draw ??= state.draws.find(({ terrain }) => terrain === state.hand)?.draw;
    this.state = state.kind === "trek" && this.awaitedTile ? concealed(state, lackingFirstTiles) : state;
    try {
      this.library.save(record);
    } catch {
      const advice = "Delete some of the recent games, or keep this one with Save as a file.";
      this.events.failed(new Error(`The browser's storage is full or switched off. ${advice}`));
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

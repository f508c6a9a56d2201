// The game on the board, and what can be done to it. Actions run one after another, and each changes the game only
// once the host, which holds the rules, has accepted it.

import { Game, nameOf, randomNumber, recordOf, today } from "./game.js";
import { endingOf } from "./host.js";
import { awaitedTile, concealed } from "./real-bag.js";

/** How the position shown was reached. @typedef {"move" | "visit" | "undo" | "opening" | "another tab"} Arrival */

export class Session {
  game = new Game(recordOf({ rules: "", seed: "1", moveLimit: null }, ""));
  /** The position shown, as the players may see it. @type {State | null} */
  state = null;
  /** The same with the host's own deal, which a real bag hides. @type {State | null} */
  dealt = null;
  /** @type {Arrival} */
  arrival = "visit";
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #events;

  /**
   * @param {import("./host.js").Host} host
   * @param {{ newer: (record: GameRecord) => GameRecord | null, shown: () => void }} events `newer` gives the game as
   *   another tab has changed it, if one has
   */
  constructor(host, events) {
    this.host = host;
    this.#events = events;
  }

  /**
   * Begins a game with a new deal. Unless others are given, it has the same players.
   * @param {string} rules @param {Partial<Pick<GameRecord, "players" | "moveLimit">>} [terms]
   */
  begin(rules, position = "startpos", terms = {}) {
    return this.open(async () => {
      const { players = this.game.record.players, moveLimit = null } = terms;
      const names = { x: players.x.name, o: players.o.name };
      const setup = { rules, seed: randomNumber(), moveLimit, names };
      const { kind, start } = await this.host.describe(setup, position);
      const dealtTiles = kind === "trek" && position === "startpos" ? 2 : 0;
      const own = { players: structuredClone(players), realBag: this.game.record.realBag, tags: { Date: today() } };
      return new Game({ ...recordOf(setup, start), ...own, dealtTiles });
    });
  }

  /** Shows another game. @param {() => Game | Promise<Game>} choose is called once the earlier actions are done */
  open(choose) {
    return this.#act(async () => {
      const game = await choose();
      await this.host.settle(game);
      await this.#replace(game, "opening");
    });
  }

  /** Shows a changed copy of this game. @param {(game: Game) => Promise<Game>} change */
  revise(change) {
    return this.#act(async () => this.#replace(await change(this.game), this.arrival === "move" ? "move" : "visit"));
  }

  /** Follows what another tab has done to this game. */
  catchUp() {
    return this.#act(async () => {});
  }

  /** Plays a move in the position shown, which continues either the game or a variation. @param {string} move */
  play(move, isByEngine = false) {
    const { state } = this;
    return this.#act(async () => {
      const { game, host } = this;
      // The move was chosen on a board that has changed since.
      if (!state || state !== this.state) return;
      const [step, { isLive }] = [{ parent: game.record.at, move, tile: game.step.draw }, game];
      const known = game.find(step);
      const next = await (known
        ? host.stateAt(game, known)
        : host.describe(game.record, game.position(step.parent), move));
      game.stopWaiting(state.turn);
      if (isLive) game.credit(state.turn, isByEngine);
      if (move === "resign" && this.dealt) {
        game.step.ending = { result: next.result, verdict: next.verdict ?? "", reason: move };
        return this.#show(this.dealt, "visit");
      }
      game.record.at = known ?? game.add(step);
      if (isLive) game.endAt(game.record.at);
      delete game.record.uncorrected;
      this.#show(next, "move");
    });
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
    return this.revise(async ({ record }) => {
      const game = new Game(structuredClone(record));
      game.endAt(game.promotedEnd);
      await this.host.settle(game);
      return game;
    });
  }

  /** @param {Partial<Pick<GameRecord, "paused" | "realBag">>} settings */
  set(settings) {
    const { record, children } = this.game;
    Object.assign(record, settings);
    if (settings.paused === false) delete record.isWaiting;
    // Any tile that has not been laid was the engine's.
    if (settings.realBag) record.steps.forEach((step, at) => children[at].length || delete step.draw);
    this.#showAgain(this.arrival === "move" || settings.paused === false ? "move" : "visit");
  }

  /** Gives a side another player. A game that is over keeps the names of those who played it. @param {Side} side @param {Player} player */
  seat(side, player) {
    const { record, ending } = this.game;
    if (!ending && record.names[side] === nameOf(record.players[side])) delete record.names[side];
    record.players[side] = player;
    delete record.isWaiting;
    this.#showAgain(this.arrival === "move" ? "move" : "visit");
  }

  /** A person keeps the name in later games, unless this game is someone else's. @param {Side} side @param {string} name */
  rename(side, name) {
    const { names, players, opened } = this.game.record;
    names[side] = name;
    if (!opened && !players[side].engine) players[side].name = name;
    this.#showAgain(this.arrival === "move" || this.arrival === "undo" ? this.arrival : "visit");
  }

  /** @template T @param {() => Promise<T>} action */
  #act(action) {
    const result = this.#queue.then(() => this.#catchUp()).then(action);
    this.#queue = result.catch(() => {});
    return result;
  }

  async #catchUp() {
    const { record, isLive } = this.game;
    const entry = this.#events.newer(record);
    if (!entry) return;
    const at = isLive || !(record.at in entry.steps) ? entry.end : record.at;
    await this.#replace(new Game({ ...entry, at }), "another tab");
  }

  /** @param {number} at */
  async #goTo(at, isUndo = false) {
    if (at === this.game.record.at || !(at in this.game.record.steps)) return;
    const state = await this.host.stateAt(this.game, at);
    this.game.record.at = at;
    if (isUndo) this.game.endAt(at);
    this.#show(state, isUndo ? "undo" : "visit");
  }

  /** @param {Game} game @param {Arrival} arrival */
  async #replace(game, arrival) {
    const state = await this.host.stateAt(game);
    this.game = game;
    this.#show(state, arrival);
  }

  /** @param {Arrival} arrival */
  #showAgain(arrival) {
    if (this.dealt) this.#show(this.dealt, arrival);
  }

  /** @param {State} state @param {Arrival} arrival */
  #show(state, arrival) {
    const { record, step, lackingFirstTiles } = this.game;
    [this.dealt, this.arrival] = [state, arrival];
    step.ending ??= endingOf(state);
    if (state.kind === "trek" && !record.realBag)
      step.draw ??= state.draws.find(({ terrain }) => terrain === state.hand)?.draw;
    this.state = state.kind === "trek" && awaitedTile(this) ? concealed(state, lackingFirstTiles) : state;
    this.#events.shown();
  }
}

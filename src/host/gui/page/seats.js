// The engines that play X and O.

import { Engine } from "./engine.js";
import { randomNumber } from "./game.js";

const THINKING_MS = 600;
/** Even an instant engine waits this long, so that its moves can be followed. */
const LEAST_MOVE_MS = 350;

export class Seats {
  /** @type {Partial<Record<Side, Engine>>} */
  #engines = {};
  /** The game that each running engine was last told of. @type {WeakMap<object, import("./game.js").Game>} */
  #games = new WeakMap();

  /** @param {EngineEvents} events */
  constructor(events) {
    this.events = events;
  }

  /** Ends each bot that still owes an answer, as it may never give one. */
  dismissBusy() {
    for (const side of /** @type {Side[]} */ (["x", "o"])) this.#dismissIfBusy(side);
  }

  /**
   * Asks the engine whose turn it is for its move.
   * @param {import("./game.js").Game} game @param {State} state @param {AbortSignal} signal
   */
  async choose(game, state, signal) {
    const { players, rules, moveLimit, at } = game.record;
    const { engine: index, skill } = players[state.turn];
    const [engine, position] = [this.#seat(state.turn, index ?? 0), game.position(at)];
    const legal = state.moves.map(({ move }) => move);
    const pause = new Promise((resolve) => setTimeout(resolve, LEAST_MOVE_MS));
    const move = await engine.turn(async (client) => {
      if (signal.aborted) return null;
      await engine.configure({
        Game: rules,
        MoveLimit: moveLimit,
        ...(index === 0 && { Skill: skill, Seed: randomNumber() }),
      });
      if (this.#games.get(client) !== game) await client.newGame();
      this.#games.set(client, game);
      await client.setPosition(position);
      // With the legal moves listed, even a bot that knows no rules can play.
      return client.bestMove({ movetime: THINKING_MS, searchmoves: index === 0 ? [] : legal }, { signal });
    });
    await pause;
    if (move && legal.includes(move.toLowerCase())) return move.toLowerCase();
    throw new Error(`The ${engine.role} engine chose "${(move ?? "none").slice(0, 40)}", which is not a legal move.`);
  }

  /** @param {Side} side */
  #dismissIfBusy(side) {
    const engine = this.#engines[side];
    if (!engine?.busy || engine.index === 0) return;
    engine.close();
    delete this.#engines[side];
  }

  /** @param {Side} side @param {number} index */
  #seat(side, index) {
    this.#dismissIfBusy(side);
    const seated = this.#engines[side];
    if (seated?.index === index) return seated;
    seated?.close();
    return (this.#engines[side] = new Engine(index, side.toUpperCase(), this.events));
  }
}

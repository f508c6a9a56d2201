// The engines that play X and O.

import { quote } from "../common/formats.js";
import { Refusal } from "./client.js";
import { Engine } from "./engine.js";
import { OWN_ENGINE, randomNumber } from "./game.js";

const THINKING_MS = 600;
/** Even an instant engine waits this long, so that its moves can be followed. */
const LEAST_MOVE_MS = 350;

export class Seats {
  /** @type {Map<Side, Engine>} */
  #engines = new Map();
  /** The running engines that have been told of this game. @type {WeakSet<object>} */
  #told = new WeakSet();
  #events;
  #host;

  /** @param {import("./host.js").Host} host @param {EngineEvents} events */
  constructor(host, events) {
    this.#host = host;
    this.#events = events;
  }

  /** Each bot is started afresh, as its author may have edited it. */
  beginGame() {
    this.#dismiss((engine) => engine.isBot);
    this.#told = new WeakSet();
  }

  /**
   * Asks the engine whose turn it is for its move, which may be `resign`.
   * @param {import("./game.js").Game} game @param {State} state @param {AbortSignal} signal
   */
  async choose(game, state, signal) {
    const { players, rules, moveLimit, at } = game.record;
    const { engine: name, skill } = players[state.turn];
    const [engine, position] = [this.#seat(state.turn, name ?? OWN_ENGINE), game.position(at)];
    const legal = state.moves.map(({ move }) => move);
    const pause = new Promise((resolve) => setTimeout(resolve, LEAST_MOVE_MS));
    try {
      const move = await engine.turn(async (client) => {
        if (signal.aborted) return null;
        const strength = engine.isBot ? null : { Skill: skill, Seed: randomNumber() };
        await engine.configure({ Game: rules, MoveLimit: moveLimit, ...strength });
        if (!this.#told.has(client)) await client.newGame();
        this.#told.add(client);
        await client.setPosition(position);
        // With the legal moves listed, even a bot that knows no rules can play.
        return client.bestMove({ movetime: THINKING_MS, searchmoves: engine.isBot ? legal : [] }, { signal });
      });
      await pause;
      if (move && [...legal, "resign"].includes(move.toLowerCase())) return move.toLowerCase();
      throw engine.failure(`${await this.#faultOf(game.record, position, move)}.`);
    } catch (error) {
      // Its author will mend it, and only a new process reads the new file.
      if (engine.isBot && !signal.aborted) this.#dismiss((other) => other.name === engine.name);
      throw error instanceof Refusal ? engine.failure(`refused: ${error.message}.`) : error;
    }
  }

  /** @param {Setup} setup @param {string} position @param {string | null} move */
  async #faultOf(setup, position, move) {
    if (!move) return "gave no move";
    const why = await this.#host.whyIllegal(setup, position, move).catch(() => null);
    return `chose ${quote(move)}, which is not legal: ${why ?? "it is not a move"}`;
  }

  /** @param {(engine: Engine, side: Side) => boolean} isLeaving */
  #dismiss(isLeaving) {
    for (const [side, engine] of this.#engines)
      if (isLeaving(engine, side) && this.#engines.delete(side)) engine.close();
  }

  /** @param {Side} side @param {string} name */
  #seat(side, name) {
    this.#dismiss((engine, own) => own === side && (engine.name !== name || (engine.isBot && engine.busy)));
    const engine = this.#engines.get(side) ?? new Engine(name, side.toUpperCase(), this.#events);
    this.#engines.set(side, engine);
    return engine;
  }
}

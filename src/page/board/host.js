// The engine that holds the rules. It is asked about any position, and keeps nothing.

import { Engine } from "./engine.js";
import { OWN_ENGINE } from "./game.js";
import { whyIllegal } from "./illegal.js";

/** @param {State} state @returns {Ending | undefined} */
export const endingOf = ({ result, verdict }) => (verdict ? { result, verdict } : undefined);

export class Host {
  #engine;

  /** @param {EngineEvents} events */
  constructor(events) {
    this.#engine = new Engine(OWN_ENGINE, "host", events);
  }

  /** Its option `Game`, which lists the rule sets. */
  ruleSets() {
    return this.#engine.turn(async () => /** @type {import("./client.js").Option} */ (this.#engine.option("Game")));
  }

  /** @param {Setup} setup @param {string} position @param {string} [answer] a player's, which is played there */
  describe(setup, position, answer) {
    return this.#ask(setup, position, async (client) => {
      if (answer) await client.playBestMove(answer);
      return client.state();
    });
  }

  /** @param {import("./game.js").Game} game @param {number} at */
  stateAt(game, at = game.record.at) {
    return this.describe(game.record, game.position(at));
  }

  /** Null if the move is legal. @param {Setup} setup @param {string} position @param {string} move */
  whyIllegal(setup, position, move) {
    return this.#ask(setup, position, (client) => whyIllegal(client, move));
  }

  /** Notes how a game's main line ends, unless that is known. @param {import("./game.js").Game} game */
  async settle(game) {
    const [last, state] = [game.record.steps[game.record.end], await this.stateAt(game, game.record.end)];
    last.ending ??= endingOf(state);
  }

  /**
   * @template T @param {Setup} setup @param {string} position
   * @param {(client: import("./client.js").Client) => Promise<T>} question
   */
  #ask({ rules, moveLimit, seed }, position, question) {
    return this.#engine.turn(async (client) => {
      await this.#engine.configure({ Game: rules, MoveLimit: moveLimit, Seed: seed });
      await client.setPosition(position);
      return question(client);
    });
  }
}

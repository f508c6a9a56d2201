// What the engine thinks: a hint, the value of every move, and a review of a finished game.

import { Engine, positionOf, rulesFor } from "./engine.js";

/** The chance that a move must give away to be marked as a mistake. */
const MISTAKE = { trek: 0.08, two: 0.25 };

/** A value as the board shows it. @param {Value} value @param {State["kind"]} kind */
export function valueText({ chance, mate, cp, proven }, kind) {
  if (kind === "trek") return `${Math.round(chance * 100)}%`;
  if (mate !== null) return mate > 0 ? `W${mate}` : `L${-mate}`;
  return proven ? "=" : `${cp > 0 ? "+" : ""}${(cp / 100).toFixed(1)}`;
}

export class Analyst {
  /** For the position shown. @type {Map<string, Value>} */
  values = new Map();
  /** @type {string | null} */
  hint = null;
  /** For each ply of the game reviewed, so far. @type {Finding[]} */
  findings = [];
  /** @type {{ game: Game, kind: State["kind"], result: string, xBegins: boolean } | null} */
  reviewed = null;
  #version = 0;

  /** @param {{ log: (line: string) => void, died: (error: Error) => void, changed: () => void }} events */
  constructor(events) {
    this.events = events;
    this.engine = new Engine(0, "analysis", events);
  }

  /** Drops what it was doing, and looks at the position shown. @param {import("./session.js").Session} session */
  async follow({ game, cursor, state, atEnd }, everyMove = false, wantsHint = false) {
    const version = ++this.#version;
    this.engine.stop();
    this.values = new Map();
    this.hint = null;
    if (!state) return;
    if (this.reviewed?.game !== game) {
      const xBegins = (state.turn === "x") === (cursor % 2 === 0);
      this.reviewed = atEnd && state.result !== "none" ? { game, kind: state.kind, result: state.result, xBegins } : null;
      this.findings = [];
    }
    if (wantsHint && state.moves.length) {
      const best = await this.#search(version, game, cursor, 1, "movetime 400", () => {});
      if (version !== this.#version) return;
      this.hint = best;
      this.events.changed();
    }
    if (everyMove && state.moves.length) {
      await this.#search(version, game, cursor, Math.min(1000, state.moves.length), "movetime 2500", (value) => {
        this.values.set(value.move, value);
        this.events.changed();
      });
    }
    await this.#review(version);
  }

  /** @param {number} version */
  async #review(version) {
    while (this.reviewed && this.findings.length < this.reviewed.game.plies.length) {
      const [{ game, kind, xBegins }, ply] = [this.reviewed, this.findings.length];
      const chanceOf = async (/** @type {string} */ among) => {
        let chance = 0.5;
        const limits = `depth ${kind === "trek" ? 3 : 7} movetime 150${among}`;
        const move = await this.#search(version, game, ply, 1, limits, (value) => (chance = value.chance));
        return { move, chance };
      };
      // The move is compared with the best in its own position, so that a bad draw is nobody's mistake.
      const best = await chanceOf("");
      const played = best.move === game.plies[ply].move ? best : await chanceOf(` searchmoves ${game.plies[ply].move}`);
      if (version !== this.#version) return;
      const chance = xBegins === (ply % 2 === 0) ? best.chance : 1 - best.chance;
      this.findings.push({ chance, better: best.chance - played.chance >= MISTAKE[kind] ? best.move : null });
      this.events.changed();
    }
  }

  /**
   * @param {number} version
   * @param {Game} game
   * @param {number} plies
   * @param {number} lines
   * @param {string} limits
   * @param {(value: Value) => void} onValue
   */
  #search(version, game, plies, lines, limits, onValue) {
    const { engine } = this;
    const isWanted = () => version === this.#version;
    return engine.turn(async () => {
      if (isWanted()) await engine.ask([...rulesFor(engine, game), `setoption name MultiPV value ${lines}`, `position ${positionOf(game, plies)}`]);
      return isWanted() ? engine.go(limits, (value) => isWanted() && onValue(value)) : "";
    });
  }
}

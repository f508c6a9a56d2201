// What the engine thinks: a hint, the value of every move, and a review of a finished game.

import { Engine, positionOf, rulesFor } from "./engine.js";

/** The chance that a move must give away to be marked as a mistake. */
const MISTAKE = { trek: 0.08, two: 0.25 };

/** A value as the board shows it. @param {Value} value @param {State["kind"]} kind */
export function valueText({ chance, mate, cp, proven, repetition }, kind) {
  if (kind === "trek") return `${Math.round(chance * 100)}%`;
  if (repetition) return cp > 0 ? "W rep" : "L rep";
  if (mate !== null) return mate > 0 ? `W${mate}` : `L${-mate}`;
  return proven ? "=" : `${cp > 0 ? "+" : ""}${(cp / 100).toFixed(1)}`;
}

/** Whether the move surely loses. @param {Value | undefined} value */
export const isLost = (value) => value !== undefined && (value.mate !== null || value.repetition) && value.chance < 0.5;

/** What repetition makes of a move, in words, or nothing. @param {Value | undefined} value */
export const repetitionText = (value) => (value?.repetition ? `${isLost(value) ? "loses" : "wins"} by repetition` : "");

/** @param {Value} value @param {State["kind"]} kind @returns {Badge} */
export function badgeOf(value, kind) {
  const text = valueText(value, kind);
  return { rank: value.rank, text, spoken: repetitionText(value) || text, tone: value.rank === 1 ? "best" : isLost(value) ? "lost" : "" };
}

/** What a mistake cost, if repetition is the reason. @param {Value | undefined} best @param {Value | undefined} played */
function costOf(best, played) {
  if (played?.repetition) return repetitionText(played);
  return best?.repetition ? "gives up a win by repetition" : "";
}

export class Analyst {
  /** For the position shown. @type {Map<string, Value>} */
  values = new Map();
  /** @type {string | null} */
  hint = null;
  /** The value of the hint, if the engine gave one. @type {Value | undefined} */
  hintValue;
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
      const best = await this.#best(version, game, cursor, "movetime 400");
      if (version !== this.#version) return;
      [this.hint, this.hintValue] = [best.move, best.value];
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
      const limits = `depth ${kind === "trek" ? 3 : 7} movetime 150`;
      // The move is compared with the best in its own position, so that a bad draw is nobody's mistake.
      const best = await this.#best(version, game, ply, limits);
      const { move } = game.plies[ply];
      const played = best.move === move ? best : await this.#best(version, game, ply, `${limits} searchmoves ${move}`);
      if (version !== this.#version) return;
      const chance = xBegins === (ply % 2 === 0) ? best.chance : 1 - best.chance;
      // The move that lost is marked even if the estimate before it was already poor.
      const isMistake = best.chance - played.chance >= MISTAKE[kind] || (isLost(played.value) && !isLost(best.value));
      this.findings.push({ chance, better: isMistake ? best.move : null, cost: isMistake ? costOf(best.value, played.value) : "" });
      this.events.changed();
    }
  }

  /** The best move, with the last word on it. @param {number} version @param {Game} game @param {number} plies @param {string} limits */
  async #best(version, game, plies, limits) {
    /** @type {Map<string, Value>} */
    const values = new Map();
    const move = await this.#search(version, game, plies, 1, limits, (value) => values.set(value.move, value));
    const value = values.get(move);
    return { move, value, chance: value?.chance ?? 0.5 };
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

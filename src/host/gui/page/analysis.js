// What the engine thinks: a hint, the value of every move, and a review of a finished game.

import { Engine } from "./engine.js";

/** The chance that a move must give away to be marked as a mistake. */
const MISTAKE = { trek: 0.08, two: 0.25 };

/** A value as the board shows it. @param {Value} value @param {State["kind"]} kind */
function valueText({ chance, mate, cp, proven, repetition }, kind) {
  if (kind === "trek") return `${Math.round(chance * 100)}%`;
  if (repetition) return cp > 0 ? "W rep" : "L rep";
  if (mate !== null) return mate > 0 ? `W${mate}` : `L${-mate}`;
  return proven ? "=" : `${cp > 0 ? "+" : ""}${(cp / 100).toFixed(1)}`;
}

/** Whether the move surely loses. @param {Value | undefined} value */
const isLost = (value) => value !== undefined && (value.mate !== null || value.repetition) && value.chance < 0.5;

/** What repetition makes of a move, in words, or nothing. @param {Value | undefined} value */
export const repetitionText = (value) => (value?.repetition ? `${isLost(value) ? "loses" : "wins"} by repetition` : "");

/** @param {Value} value @param {State["kind"]} kind @returns {Badge} */
export function badgeOf(value, kind) {
  const text = valueText(value, kind);
  return {
    rank: value.rank,
    text,
    spoken: repetitionText(value) || text,
    tone: value.rank === 1 ? "best" : isLost(value) ? "lost" : "",
  };
}

/**
 * What a mistake cost, if repetition is the reason.
 * @param {Value | undefined} best @param {Value | undefined} played
 */
function costOf(best, played) {
  if (played?.repetition) return repetitionText(played);
  return best?.repetition ? "gives up a win by repetition" : "";
}

/** @param {import("./client.js").Info} info @returns {Value} */
const valueOf = ({ pv, rank, wdl, mate, cp, proven, repetition }) => ({
  move: pv[0],
  rank,
  chance: wdl ? (wdl[0] + wdl[1] / 2) / 1000 : 0.5,
  mate,
  cp: cp ?? 0,
  proven,
  repetition,
});

export class Analyst {
  /** For the position shown. @type {Map<string, Value>} */
  values = new Map();
  /** @type {string | null} */
  hint = null;
  /** The value of the hint, if the engine gave one. @type {Value | undefined} */
  hintValue;
  /** A line that ended the game, with a finding for each ply that has been reviewed so far. @type {Review | null} */
  review = null;
  #working = new AbortController();
  #engine;

  /** @param {EngineEvents & { changed: () => void }} events */
  constructor(events) {
    this.events = events;
    this.#engine = new Engine(0, "analysis", events);
  }

  /** Drops what it was doing, and looks at the position shown. @param {import("./session.js").Session} session */
  async follow({ game, state }, everyMove = false, wantsHint = false) {
    this.#working.abort();
    const { signal } = (this.#working = new AbortController());
    [this.values, this.hint, this.hintValue] = [new Map(), null, undefined];
    if (!state) return;
    const { record } = game;
    if (this.review?.record !== record || !this.review.line.includes(record.at)) {
      const line = [0, ...game.path(record.at)];
      const xBegins = (state.turn === "x") === (line.length % 2 === 1);
      this.review =
        state.verdict && record.at > 0
          ? { record, line, kind: state.kind, result: state.result, xBegins, findings: [] }
          : null;
    }
    const position = game.position(record.at);
    if (wantsHint && state.moves.length) {
      const best = await this.#best(record, position, { movetime: 400 }, signal);
      if (signal.aborted) return;
      [this.hint, this.hintValue] = [best.move, best.value];
      this.events.changed();
    }
    if (everyMove && state.moves.length) {
      await this.#at(record, position, Math.min(1000, state.moves.length), signal, async (client) => {
        for await (const info of client.analysis({ movetime: 2500 }, { signal })) {
          this.values.set(info.pv[0], valueOf(info));
          this.events.changed();
        }
      });
    }
    if (this.review) await this.#continueReview(this.review, game, signal);
  }

  /** @param {Review} review @param {import("./game.js").Game} game @param {AbortSignal} signal */
  async #continueReview({ record, line, kind, xBegins, findings }, game, signal) {
    const limits = { depth: kind === "trek" ? 3 : 7, movetime: 150 };
    while (findings.length < line.length - 1) {
      const ply = findings.length;
      const { move, tile } = record.steps[line[ply + 1]];
      const position = game.position(line[ply], tile);
      // The move is compared with the best in its own position, so that a bad draw is nobody's mistake.
      const best = await this.#best(record, position, limits, signal);
      const played =
        best.move === move ? best : await this.#best(record, position, { ...limits, searchmoves: [move] }, signal);
      if (signal.aborted) return;
      const chance = xBegins === (ply % 2 === 0) ? best.chance : 1 - best.chance;
      // The move that lost is marked even if the estimate before it was already poor.
      const isMistake = best.chance - played.chance >= MISTAKE[kind] || (isLost(played.value) && !isLost(best.value));
      findings.push({
        chance,
        better: isMistake ? best.move : null,
        cost: isMistake ? costOf(best.value, played.value) : "",
      });
      this.events.changed();
    }
  }

  /**
   * The best move, with the last word on it.
   * @param {Setup} setup
   * @param {string} position
   * @param {import("./client.js").Limits} limits
   * @param {AbortSignal} signal
   */
  async #best(setup, position, limits, signal) {
    /** @type {Map<string | null, Value>} */
    const values = new Map();
    const move = await this.#at(setup, position, 1, signal, (client) =>
      client.bestMove(limits, { signal, onInfo: (info) => values.set(info.pv[0], valueOf(info)) }),
    );
    const value = values.get(move);
    return { move, value, chance: value?.chance ?? 0.5 };
  }

  /**
   * Sets a position and searches it, unless it is no longer wanted when the engine is free.
   * @template T
   * @param {Setup} setup @param {string} position @param {number} lines @param {AbortSignal} signal
   * @param {(client: import("./client.js").Client) => Promise<T>} search
   */
  #at({ rules, moveLimit }, position, lines, signal, search) {
    return this.#engine.turn(async (client) => {
      if (signal.aborted) return null;
      await this.#engine.configure({ Game: rules, MoveLimit: moveLimit, MultiPV: lines });
      await client.setPosition(position);
      return search(client);
    });
  }
}

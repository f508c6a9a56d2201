// What the engine thinks: a hint, the value of every move, and a review of a finished game.

import { Engine } from "./engine.js";
import { depthsFor, verdictOn } from "./mistakes.js";

/** The most that `MultiPV` takes. */
const ALL_MOVES = 1000;
/** The review's searches end at their depth. This only keeps a huge board from holding it up. */
const LONGEST_SEARCH = 5000;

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

/**
 * The best move, and the last word on each move that the engine shows.
 * @param {import("./client.js").Client} client @param {import("./client.js").Limits} limits @param {AbortSignal} signal
 */
async function search(client, limits, signal) {
  /** @type {Map<string | null, Value>} */
  const values = new Map();
  const move = await client.bestMove(limits, { signal, onInfo: (info) => values.set(info.pv[0], valueOf(info)) });
  return { move, values };
}

/**
 * Compares a move with the best in its own position, so that a bad draw is nobody's mistake.
 * @param {import("./client.js").Client} client @param {string} move @param {AbortSignal} signal
 * @returns {Promise<Finding>} with the mover's chance
 */
async function judge(client, move, signal) {
  /** @type {Finding} */
  let finding = { chance: 0.5, better: null, cost: "" };
  for (const depth of depthsFor(await client.state())) {
    const found = await search(client, { depth, movetime: LONGEST_SEARCH }, signal);
    const [best, played] = [found.values.get(found.move), found.values.get(move)];
    const verdict = best && played && verdictOn(best, played);
    finding = { chance: best?.chance ?? 0.5, better: null, cost: "" };
    if (!verdict?.isMistake) break;
    Object.assign(finding, { better: found.move, cost: costOf(best, played) });
    if (verdict.isProven) break;
  }
  return finding;
}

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
        state.verdict && record.at > 0 ? { record, line, result: state.result, xBegins, findings: [] } : null;
    }
    const position = game.position(record.at);
    if (wantsHint && state.moves.length) {
      const best = await this.#at(record, position, 1, signal, (client) => search(client, { movetime: 400 }, signal));
      if (!best || signal.aborted) return;
      [this.hint, this.hintValue] = [best.move, best.values.get(best.move)];
      this.events.changed();
    }
    if (everyMove && state.moves.length) {
      await this.#at(record, position, Math.min(ALL_MOVES, state.moves.length), signal, async (client) => {
        for await (const info of client.analysis({ movetime: 2500 }, { signal })) {
          this.values.set(info.pv[0], valueOf(info));
          this.events.changed();
        }
      });
    }
    if (this.review) await this.#continueReview(this.review, game, signal);
  }

  /** @param {Review} review @param {import("./game.js").Game} game @param {AbortSignal} signal */
  async #continueReview({ record, line, xBegins, findings }, game, signal) {
    // This makes the review independent of what the engine has searched so far.
    if (!findings.length) await this.#engine.turn((client) => client.newGame());
    while (findings.length < line.length - 1) {
      const ply = findings.length;
      const { move, tile } = record.steps[line[ply + 1]];
      const position = game.position(line[ply], tile);
      const finding = await this.#at(record, position, ALL_MOVES, signal, (client) => judge(client, move, signal));
      if (!finding || signal.aborted) return;
      findings.push({ ...finding, chance: xBegins === (ply % 2 === 0) ? finding.chance : 1 - finding.chance });
      this.events.changed();
    }
  }

  /**
   * Sets a position and searches it, unless it is no longer wanted when the engine is free.
   * @template T
   * @param {Setup} setup @param {string} position @param {number} lines @param {AbortSignal} signal
   * @param {(client: import("./client.js").Client) => Promise<T>} use
   */
  #at({ rules, moveLimit }, position, lines, signal, use) {
    return this.#engine.turn(async (client) => {
      if (signal.aborted) return null;
      await this.#engine.configure({ Game: rules, MoveLimit: moveLimit, MultiPV: lines });
      await client.setPosition(position);
      return use(client);
    });
  }
}

// What the engine thinks: a hint, the value of every move, and a review of a finished game.

import { Engine } from "./engine.js";
import { OWN_ENGINE } from "./game.js";
import { depthsFor, verdictOn } from "./mistakes.js";

/** The most that `MultiPV` takes. */
const ALL_MOVES = 1000;
/** The review's searches end at their depth. This only keeps a huge board from holding it up. */
const LONGEST_SEARCH = 5000;

/** A value as the board shows it. @param {Value} value @param {State["kind"]} kind */
function valueText({ chance, mate, cp, proven, table, repetition }, kind) {
  if (kind === "trek") return `${Math.round(chance * 100)}%`;
  if (repetition) return cp > 0 ? "W rep" : "L rep";
  if (mate !== null) return mate > 0 ? `W${mate}` : `L${-mate}`;
  if (table) return "= tab";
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
    spoken: repetitionText(value) || (value.table ? "draws by the table" : text),
    tone: isLost(value) ? "lost" : value.rank === 1 ? "best" : "",
  };
}

/**
 * What a mistake did, in words. The worst of it comes first.
 * @param {Value} best @param {Value} played @param {State} state
 */
function costOf(best, played, { kind, turn }) {
  if (played.repetition) return repetitionText(played);
  if (played.mate !== null) return played.mate >= -1 ? "loses at once" : `loses in ${-played.mate} moves`;
  if (best.repetition || best.mate !== null) {
    return `gives up a win${best.repetition ? " by repetition" : ""}${played.table ? " for a table's draw" : ""}`;
  }
  const [before, after] = [best, played].map((value) => valueText(value, kind));
  return `lowers ${turn.toUpperCase()}'s ${kind === "trek" ? "chance" : "estimate"} from ${before} to ${after}`;
}

/** @param {import("./client.js").Info} info @returns {Value} */
const valueOf = ({ pv, rank, wdl, mate, cp, proven, table, repetition }) => ({
  move: pv[0],
  rank,
  chance: wdl && !table ? (wdl[0] + wdl[1] / 2) / 1000 : 0.5,
  mate,
  cp: cp ?? 0,
  proven,
  table,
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
 * @returns {Promise<Finding>}
 */
async function judge(client, move, signal) {
  const state = await client.state();
  /** @type {Finding} */
  let finding = { chance: 0.5 };
  for (const depth of depthsFor(state)) {
    const found = await search(client, { depth, movetime: LONGEST_SEARCH }, signal);
    const [best, own] = [found.move, move].map((word) => found.values.get(word));
    const [better, played] = [found.move, move].map((word) => state.moves.find((it) => it.move === word));
    const chance = best?.chance ?? 0.5;
    finding = { chance: state.turn === "x" ? chance : 1 - chance };
    if (!best || !own || !better || !played) break;
    const { isMistake, isKnown } = verdictOn(best, own);
    if (isMistake) finding.mistake = { played, better, cost: costOf(best, own, state) };
    if (!isMistake || isKnown) break;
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
  /** Once the game is over, one for each ply that has been reviewed so far. @type {Finding[] | null} */
  findings = null;
  /** The game that the findings are of. */
  #reviewed = "";
  #working = new AbortController();
  #engine;

  /** @param {EngineEvents & { changed: () => void }} events */
  constructor(events) {
    this.events = events;
    this.#engine = new Engine(OWN_ENGINE, "analysis", events);
  }

  /** Drops what it was doing, and looks at the position shown. @param {import("./session.js").Session} session */
  async follow({ game, state }, everyMove = false, wantsHint = false) {
    this.#working.abort();
    const { signal } = (this.#working = new AbortController());
    [this.values, this.hint, this.hintValue] = [new Map(), null, undefined];
    if (!state) return;
    const { record } = game;
    const finished =
      game.ending && record.end ? [record.rules, record.moveLimit, game.position(record.end)].join() : "";
    if (finished !== this.#reviewed) [this.#reviewed, this.findings] = [finished, finished ? [] : null];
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
    if (this.findings && !signal.aborted) await this.#continueReview(game, this.findings, signal);
  }

  /** The mistake that was made in the position shown, if one was. @param {import("./game.js").Game} game */
  mistakeAt({ isInVariation, ply }) {
    return isInVariation ? undefined : this.findings?.[ply]?.mistake;
  }

  /** @param {import("./game.js").Game} game @param {Finding[]} findings @param {AbortSignal} signal */
  async #continueReview(game, findings, signal) {
    const { record, mainLine } = game;
    // This makes the review independent of what the engine has searched so far.
    if (!findings.length) await this.#engine.turn((client) => client.newGame());
    while (findings.length < mainLine.length - 1) {
      const [position, { move }] = [
        game.position(mainLine[findings.length]),
        record.steps[mainLine[findings.length + 1]],
      ];
      const finding = await this.#at(record, position, ALL_MOVES, signal, (client) => judge(client, move, signal));
      if (!finding || signal.aborted) return;
      findings.push(finding);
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

// What the engine thinks: a hint, the value of every move, and a review of a finished game.

import { Engine } from "./engine.js";
import { OWN_ENGINE, kindOf } from "./game.js";
import { SECOND_LOOK_NODES, depthFor, isForcedLoss, isKnown, isMistake } from "./mistakes.js";
import { provideTable } from "./server.js";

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
  if (played.mate !== null && played.mate >= -1) return "loses at once";
  if (played.mate !== null && played.proven) return `loses in ${-played.mate} moves`;
  if (kind === "two" && isForcedLoss(played)) return "loses by force";
  if (kind === "two") {
    return `gives up a win${best.repetition ? " by repetition" : ""}${played.table ? " for a table's draw" : ""}`;
  }
  const [before, after] = [best, played].map((value) => valueText(value, kind));
  return `lowers ${turn.toUpperCase()}'s chance from ${before} to ${after}`;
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
 * @param {Finding} [next] of the reply. A result that is forced there is forced by this move too, however far off it is.
 * @returns {Promise<Finding>}
 */
async function judge(client, move, signal, next) {
  const state = await client.state();
  const forX = (/** @type {number} */ chance) => (state.turn === "x" ? chance : 1 - chance);
  const { values } = await search(client, { depth: depthFor(state), movetime: LONGEST_SEARCH }, signal);
  let own = values.get(move);
  if (!own) return { chance: 0.5, isExact: false };
  if (next?.isDecided && !isKnown(own)) own = { ...own, chance: forX(next.chance), proven: true };
  const others = [...values.values()].filter((value) => value.move !== move).sort((a, b) => a.rank - b.rank);
  let best = others.reduce((best, value) => (value.chance > best.chance ? value : best), own);
  if (state.kind === "two" && isForcedLoss(own) && !isKnown(best)) {
    const searchmoves = others.filter((value) => !isForcedLoss(value)).map((value) => value.move);
    await client.setOption("MultiPV", 1);
    const deeper = await search(client, { nodes: SECOND_LOOK_NODES, searchmoves }, signal);
    await client.setOption("MultiPV", ALL_MOVES);
    best = deeper.values.get(deeper.move) ?? best;
  }
  const [better, played] = [best.move, move].map((word) => state.moves.find((it) => it.move === word));
  const isUnsure = state.kind === "two" && !isKnown(best);
  const mistake = better && played && { played, better, cost: costOf(best, own, state), isUnsure };
  return {
    chance: forX(best.chance),
    isExact: isKnown(best) && isKnown(own),
    isDecided: state.kind === "two" && isKnown(best) && best.chance !== 0.5,
    mistake: isMistake(best, own, state.kind) ? mistake : undefined,
  };
}

export class Analyst {
  /** For the position shown. @type {Map<string, Value>} */
  values = new Map();
  /** @type {string | null} */
  hint = null;
  /** The value of the hint, if the engine gave one. @type {Value | undefined} */
  hintValue;
  /** Once the game is over, one for each ply, or null until that is reviewed. @type {(Finding | null)[] | null} */
  findings = null;
  /** The game that the findings are of. */
  #reviewed = "";
  /** The value for the option `Tables`, and the board that it was found for. @type {{ board: string, value: string | null }} */
  #table = { board: "", value: null };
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
    if (finished !== this.#reviewed)
      [this.#reviewed, this.findings] = [finished, finished ? game.mainLine.slice(1).map(() => null) : null];
    const position = game.position(record.at);
    const board = `${record.rules} ${record.start}`;
    const needsTable = state.kind === "two" && (everyMove || wantsHint || this.findings?.includes(null));
    const solving = needsTable && provideTable(record).then((value) => (this.#table = { board, value }));
    const hadTable = !solving || this.#table.board === board;
    if (!hadTable) this.#table = { board: "", value: null };
    if (wantsHint && state.moves.length) {
      const best = await this.#at(record, position, 1, signal, (client) => search(client, { movetime: 400 }, signal));
      if (!best || signal.aborted) return;
      [this.hint, this.hintValue] = [best.move, best.values.get(best.move)];
      this.events.changed();
    }
    const valueMoves = () =>
      this.#at(record, position, Math.min(ALL_MOVES, state.moves.length), signal, async (client) => {
        for await (const info of client.analysis({ movetime: 2500 }, { signal })) {
          this.values.set(info.pv[0], valueOf(info));
          this.events.changed();
        }
      });
    const wantsValues = everyMove && state.moves.length > 0;
    // Estimates are shown while the board is being solved.
    if (wantsValues && !hadTable) await valueMoves();
    await solving;
    if (wantsValues && (hadTable || this.#table.value)) await valueMoves();
    if (this.findings && !signal.aborted) await this.#continueReview(game, this.findings, signal);
  }

  /** The mistake that was made in the position shown, if one was. @param {import("./game.js").Game} game */
  mistakeAt({ isInVariation, ply }) {
    return isInVariation ? undefined : this.findings?.[ply]?.mistake;
  }

  /** @param {import("./game.js").Game} game @param {(Finding | null)[]} findings @param {AbortSignal} signal */
  async #continueReview(game, findings, signal) {
    const { record, mainLine } = game;
    // This makes the review independent of what the engine has searched so far.
    if (!findings.some(Boolean)) await this.#engine.turn((client) => client.newGame());
    while (findings.includes(null)) {
      // Working back carries a forced result to the move that lost.
      const ply = kindOf(record.rules) === "two" ? findings.lastIndexOf(null) : findings.indexOf(null);
      const [position, { move }] = [game.position(mainLine[ply]), record.steps[mainLine[ply + 1]]];
      const finding = await this.#at(record, position, ALL_MOVES, signal, (client) =>
        judge(client, move, signal, findings[ply + 1] ?? undefined),
      );
      if (!finding || signal.aborted) return;
      findings[ply] = finding;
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
      await this.#engine.configure({ Game: rules, MoveLimit: moveLimit, MultiPV: lines, Tables: this.#table.value });
      await client.setPosition(position);
      return use(client);
    });
  }
}

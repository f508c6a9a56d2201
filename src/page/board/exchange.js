// Between the page's games and those of the engine's library, which reads and writes PGN, journals and FENs.

import { Game, kindOf, randomNumber, recordOf, withHand } from "./game.js";
import { exchange } from "./server.js";

/** @typedef {import("../common/state.js").PgnContents} Contents */
/** @typedef {Contents["games"][number]} Entry */

/**
 * @param {string} job `journal`, or `pgn` and any rule set @param {string} file
 * @returns {Promise<Contents>}
 */
export const readGames = async (job, file) => JSON.parse(await exchange(job, file));

/** @param {object} request as src/exchange/position.rs has it @returns {Promise<{ Ok: Entry } | { Err: PositionFault }>} */
export const readPosition = async (request) => JSON.parse(await exchange("position", JSON.stringify(request)));

/** A record stores no empty list and no null. @param {Entry["steps"][number]} step */
const stepOf = (step) =>
  /** @type {Step} */ (
    Object.fromEntries(Object.entries(step).filter(([, it]) => it !== null && !(Array.isArray(it) && !it.length)))
  );

/** @param {Entry} entry */
export function gameOf({ game: rules, move_limit, x, o, fen, seed, result, reason, verdict, ...entry }) {
  const steps = entry.steps.map(stepOf);
  // A move comes before its variations.
  const end = steps.reduce((last, { parent }, at) => (parent === last ? at : last), 0);
  if (verdict) steps[end].ending = { result, verdict, reason };
  const record = recordOf({ rules, seed: seed ?? randomNumber(), moveLimit: move_limit, names: { x, o } }, fen);
  const tags = Object.fromEntries(entry.tags);
  const game = new Game({ ...record, steps: steps.slice(0, 1), tags, realBag: entry.real_bag });
  game.record.at = game.graft(steps)[end];
  game.endAt(game.record.at);
  return game;
}

/** The game as a file of PGN, with its variations and notes. @param {Game} game */
export function pgnOf({ record, mainLine, ending, lackingFirstTiles }) {
  const { rules, moveLimit, names, start, steps, tags = {} } = record;
  const isTrek = kindOf(rules) === "trek";
  if (lackingFirstTiles || (isTrek && !steps[0].draw && !ending))
    throw new Error("There is no game to save yet. First enter the tiles that were drawn.");
  const moves = mainLine.slice(1).flatMap((at) => [steps[at].move, steps[at].draw ?? []].flat());
  const setup = { game: rules, move_limit: moveLimit, fen: withHand(start, steps[0].draw) };
  const about = { ...names, tags: Object.entries(tags), real_bag: record.realBag && isTrek };
  return exchange("write", JSON.stringify({ ...setup, ...about, ...ending, moves, steps }));
}

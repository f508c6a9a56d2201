// The page's side of PGN. The engine's library reads and writes it.

import { parseJson } from "../shared/formats.js";
import { sourceOf } from "./journal.js";
import { readPgn, writePgn } from "./server.js";
import { kindOf } from "./words.js";

const TAG = /\[\s*\w+\s*["“]/;
/** A plain list of moves is left to `parseCommands`, which tries every rule set. */
const ANNOTATED_MOVES = /^\s*1\.[^]*([{(*!?$]|1-0|0-1|1\/2)/;

/** @param {string} text */
export const isPgn = (text) =>
  (TAG.test(text.replace(/^#.*/gm, "")) || ANNOTATED_MOVES.test(text)) && parseJson(text) === null;

/**
 * A game that names no rule set gets the one on the board, or else the other game's first.
 * @param {import("./session.js").Session} session @param {Input} input
 * @returns {Promise<Offer>}
 */
export async function offerOfPgn(session, { text, bytes, isCut }) {
  const [{ rules }, { choices, default: usual }] = [session.game.record, await session.ruleSets()];
  const other = [usual, ...choices].find((name) => kindOf(name) !== kindOf(rules)) ?? usual;
  const kind = /[xo][a-z]@-?\d|\d\.\s*-?\d+,-?\d/i.test(text) ? "trek" : "two";
  const game = kind === kindOf(rules) ? rules : other;
  // The library gets a file's own bytes, as it knows where one that is not valid is harmless.
  const { games, errors, warnings, has_more } = await readPgn(bytes ?? text, { game });
  if (isCut && !has_more && games.length > 1) games.pop();
  if (!games.length) throw new Error(`That PGN cannot be opened: ${errors[0] ?? "it holds no game"}.`);
  const omissions = [
    errors.length === 1 && `One game is left out: ${errors[0]}.`,
    errors.length > 1 && `${errors.length} games are left out; the first is at ${errors[0]}.`,
    (isCut || has_more) && `The page stopped reading after game ${games[games.length - 1].id}.`,
    ...warnings.map((warning) => `Note: ${warning}.`),
  ];
  const entries = games.map((game) => ({
    name: `Game ${game.id}`,
    label: `Game ${game.id}: ${game.x || "X"} – ${game.o || "O"}${game.result === "none" ? "" : `, ${game.result}`}`,
    source: { ...sourceOf(game), seed: game.seed ?? undefined },
  }));
  return { entries, note: "", omissions: omissions.filter((sentence) => sentence !== false) };
}

/** @param {Shared} shared */
export function pgnOf({ rules, moveLimit, names, position, realBag, result, reason }) {
  if (!position.includes(" moves ") && /(^startpos| -)$/.test(position))
    throw new Error("There is no game to save yet. First enter the tiles that were drawn.");
  const [fen, moves] = position.replace(/^fen /, "").split(" moves ");
  const game = { game: rules, move_limit: moveLimit, ...names, fen, moves: moves?.split(" ") ?? [] };
  return writePgn({ ...game, result, reason, real_bag: realBag });
}

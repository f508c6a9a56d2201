// The page's side of PGN. The engine's library reads it.

import { parseJson } from "../common/formats.js";
import { sourceOf } from "./journal.js";
import { readPgn } from "./server.js";

const TAG = /\[\s*\w+\s*["“]/;
const NUMBERED_MOVES = /^\s*1\./;
const NO_RULE_SET = "Choose its rule set under “PGN with no Variant tag”, and open it again.";

/** @param {string} text */
export const isPgn = (text) =>
  (TAG.test(text.replace(/^#.*/gm, "")) || NUMBERED_MOVES.test(text)) && parseJson(text) === null;

/**
 * @param {Input} input @param {string} game the rule set of the games that name none, if the person has chosen one
 * @returns {Promise<Offer>}
 */
export async function offerOfPgn({ text, bytes, isCut }, game) {
  // The library gets a file's own bytes, as it knows where one that is not valid is harmless.
  const { games, errors, lacks_rule_set, has_more } = await readPgn(bytes ?? text, { game });
  if (isCut && !has_more && games.length > 1) games.pop();
  const advice = lacks_rule_set ? [NO_RULE_SET] : [];
  if (!games.length)
    throw new Error([`That PGN cannot be opened: ${errors[0] ?? "it holds no game"}.`, ...advice].join(" "));
  const omissions = [
    errors.length === 1 && `One game is left out: ${errors[0]}.`,
    errors.length > 1 && `${errors.length} games are left out; the first is at ${errors[0]}.`,
    ...advice,
    (isCut || has_more) && `The page stopped reading after game ${games[games.length - 1].id}.`,
  ];
  const note = errors.length > 1 ? errors.map((error) => `Left out at ${error}.`).join(" ") : "";
  const entries = games.map((game) => ({
    name: `Game ${game.id}`,
    label: `Game ${game.id}: ${game.x || "X"} – ${game.o || "O"}${game.result === "none" ? "" : `, ${game.result}`}`,
    source: { ...sourceOf(game), seed: game.seed ?? undefined },
  }));
  return { entries, note, omissions: omissions.filter((sentence) => sentence !== false) };
}

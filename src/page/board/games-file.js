// A file of several games, PGN or a run's games.jsonl, for a person to choose from.

import { SCORES, parseJson } from "../common/formats.js";
import { readGames } from "./exchange.js";

const JOURNAL_LINE = /^\s*\{.*"moves"\s*:/m;
const TAG = /\[\s*\w+\s*["“]/;
const NUMBERED_MOVES = /^\s*1\./;
const NO_RULE_SET = "Choose its rule set under “PGN with no Variant tag”, and open it again.";
const JOURNAL_NOTE = "Each line as it stands; a run's report may not count them all.";
const MOST_ERRORS_LISTED = 20;

/** Null if the text is neither kind. @param {string} text */
export function kindOfFile(text) {
  if (JOURNAL_LINE.test(text)) return "journal";
  const isPgn = (TAG.test(text.replace(/^#.*/gm, "")) || NUMBERED_MOVES.test(text)) && parseJson(text) === null;
  return isPgn ? "pgn" : null;
}

/**
 * @param {Input} input @param {"pgn" | "journal"} kind
 * @param {string} rules of the games that name none, if the person has chosen some
 * @returns {Promise<Offer>}
 */
export async function offerOf({ text, invalidLines, isCut }, kind, rules) {
  // The library knows where a byte that is not valid is harmless, and takes a NUL for one.
  const marked = invalidLines.length ? text.replaceAll("\ufffd", "\0") : text;
  const { games, errors, lacks_rule_set, has_more } = await readGames(`${kind} ${rules}`, marked);
  // What the cut leaves of a line is an error, but what it leaves of PGN may pass for a game.
  if (isCut && !has_more && kind === "journal") errors.pop();
  else if (isCut && !has_more && games.length > 1) games.pop();
  const advice = lacks_rule_set ? [NO_RULE_SET] : [];
  const noun = kind === "pgn" ? "PGN" : "games.jsonl";
  if (!games.length)
    throw new Error([`That ${noun} cannot be opened: ${errors[0] ?? "it holds no game"}.`, ...advice].join(" "));
  const omissions = [
    errors.length === 1 && `One game is left out: ${errors[0]}.`,
    errors.length > 1 && `${errors.length} games are left out; the first is at ${errors[0]}.`,
    ...advice,
    (isCut || has_more) && `The page stopped reading after game ${games[games.length - 1].id}.`,
  ];
  const others = errors.slice(1, MOST_ERRORS_LISTED).map((error) => `Left out at ${error}.`);
  const labels = games.map(({ id, x, o, result }) => `Game ${id}: ${x || "X"} – ${o || "O"}, ${SCORES[result]}`);
  const notes = kind === "journal" ? [JOURNAL_NOTE, ...others] : others;
  return { games, labels, notes, omissions: omissions.filter((sentence) => sentence !== false) };
}

// A run's games.jsonl, line by line. Which games count depends on the run's settings, which the page is not given.

import { parseJson } from "../common/formats.js";
import { LINE_END, notText } from "./file.js";
import { count } from "./words.js";

const MOST_LINES = 5000;
const NOTE = "Each line as it stands; a run's report may not count them all.";

/**
 * @typedef {object} PlayedGame
 * @property {number} id
 * @property {string} game
 * @property {number} move_limit
 * @property {string} x
 * @property {string} o
 * @property {string} fen
 * @property {string[]} moves
 * @property {"p1win" | "p2win" | "draw"} result
 * @property {string} reason
 */

/**
 * @typedef {object} Journal
 * @property {{ line: number, game: PlayedGame }[]} entries the lines that are games, in their order
 * @property {number[]} others the numbers of the lines that are neither games nor blank
 * @property {number[]} invalid the numbers of the games that are left out for a byte that is not valid
 * @property {number | null} lastRead the number of the last line that was read, if more follow
 */

/** @param {Input} input @returns {Journal} */
function parseJournal({ text, invalidLines, isCut }) {
  const all = text.trimEnd().split(LINE_END, MOST_LINES + 1);
  const hasMore = isCut || all.length > MOST_LINES;
  // The last line is then either beyond the limit, or perhaps cut short.
  const lines = hasMore ? all.slice(0, -1) : all;
  /** @type {Journal} */
  const journal = { entries: [], others: [], invalid: [], lastRead: hasMore ? lines.length : null };
  for (const [index, line] of lines.entries()) {
    const game = parseJson(line);
    const isGame = typeof game?.fen === "string" && Array.isArray(game.moves);
    if (isGame && invalidLines.includes(index + 1)) journal.invalid.push(index + 1);
    else if (isGame) journal.entries.push({ line: index + 1, game });
    else if (line.trim()) journal.others.push(index + 1);
  }
  return journal;
}

/** @param {Journal["entries"][number]} entry */
const labelOf = ({ line, game: { id, x, o, result, reason } }) =>
  `Line ${line}, id ${id}: ${x} – ${o}, ${result} (${reason})`;

/** What is left out of a journal's entries, in sentences. @param {Journal} journal */
function omissionsOf({ others, invalid, lastRead }) {
  return [
    others.length === 1 && `Line ${others[0]} is not a game.`,
    others.length > 1 && `${others.length} lines are not games; the first is line ${others[0]}.`,
    invalid.length > 0 && `${count(invalid.length, "game")} cannot be opened. ${notText(invalid[0])}`,
    lastRead !== null && `The page stopped reading after line ${lastRead}.`,
  ].filter((sentence) => sentence !== false);
}

/** @param {import("../common/state.js").PgnGame} game @returns {import("../common/formats.js").Source} */
export const sourceOf = ({ game, move_limit, x, o, fen, moves, result, reason, real_bag }) => ({
  rules: game && String(game),
  limit: move_limit,
  names: { x: String(x ?? ""), o: String(o ?? "") },
  position: `fen ${fen} moves ${moves.join(" ")}`,
  realBag: real_bag || undefined,
  result,
  reason,
});

/** It has no entries if the text is no journal. @param {Input} input @returns {Offer} */
export function offerOfJournal(input) {
  const journal = parseJournal(input);
  const entries = journal.entries.map((entry) => ({
    name: `Line ${entry.line}`,
    label: labelOf(entry),
    source: sourceOf(entry.game),
  }));
  return { entries, note: NOTE, omissions: omissionsOf(journal) };
}

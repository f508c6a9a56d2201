// Games as text: what is copied, and what can be pasted, opened as a file, or given in a link.

import { Refusal } from "./client.js";
import { VERSION, isRecord } from "./game.js";
import { TITLES, kindOf, partsOf } from "./words.js";

const [MOST_CHARACTERS, MOST_GAMES, QUOTED_CHARACTERS] = [200000, 5000, 40];
/** A semicolon, or a comma that is not part of a Trek square such as 0,-1. */
const BETWEEN_MOVES = /;|,(?!-?\d)/g;

/** A game to open; with no `rules`, each rule set is tried.
 * @typedef {{ rules?: string, seed?: string, limit?: string | number | null, names?: Setup["names"], position: string, ply?: number }} Source */
/** @typedef {{ id: number, game: string, move_limit: number, x: string, o: string, fen: string, moves: string[], result: string, reason: string }} RunGame */

/** @param {string} text */
const quote = (text) => `“${text.slice(0, QUOTED_CHARACTERS)}${text.length > QUOTED_CHARACTERS ? "…" : ""}”`;

/** @param {string} text */
function parseJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** The commands that set a position up on any engine. @param {Setup} setup @param {string} position */
export const commandsOf = ({ rules, moveLimit }, position) =>
  `setoption name Game value ${rules}\n${moveLimit === null ? "" : `setoption name MoveLimit value ${moveLimit}\n`}position ${position}`;

/** The fragment of an address that opens a game. @param {Setup} setup @param {string} position @param {number} ply */
export function fragmentOf({ rules, moveLimit, names }, position, ply) {
  const limit = moveLimit === null ? [] : [["limit", String(moveLimit)]];
  return `#${new URLSearchParams([["game", rules], ["position", position], ["ply", String(ply)], ...limit, ...Object.entries(names ?? {})])}`;
}

/** The game in an address's fragment, if it has one. @param {string} fragment @returns {Source | null} */
export function parseFragment(fragment) {
  const values = new URLSearchParams(fragment.replace(/^#/, ""));
  if (!values.has("game") && !values.has("position")) return null;
  const names = Object.fromEntries([...values].filter(([key]) => key === "x" || key === "o"));
  const ply = /^\d+$/.test(values.get("ply") ?? "") ? Number(values.get("ply")) : undefined;
  return { rules: values.get("game") ?? undefined, limit: values.get("limit"), names, position: values.get("position") ?? "startpos", ply };
}

/** The games in a run's games.jsonl. @param {string} text @returns {RunGame[]} */
export const parseRun = (text) =>
  text.split(/\r\n?|\n/, MOST_GAMES).map(parseJson).filter((game) => typeof game?.fen === "string" && Array.isArray(game.moves)).sort((a, b) => a.id - b.id);

/** @param {RunGame} game @returns {Source} */
export const sourceOf = ({ game, move_limit, x, o, fen, moves }) =>
  ({ rules: game && String(game), limit: move_limit, names: { x: String(x ?? ""), o: String(o ?? "") }, position: `fen ${fen} moves ${moves.join(" ")}` });

/** A FEN, a list of moves, what follows `position`, or whole commands. @param {string} text @returns {Source} */
function parseCommands(text) {
  const option = (/** @type {string} */ name) => new RegExp(`name\\s+${name}\\s+value\\s+(\\S+)`, "i").exec(text)?.[1];
  const words = text.replace(/^[ \t]*(setoption|#).*/gim, "").trim().replace(/\s+/g, " ").replace(/^(position|response|fen:) /i, "");
  const setup = { rules: option("Game"), limit: option("MoveLimit"), seed: option("Seed") };
  if (/^(fen|startpos)\b/i.test(words)) return { ...setup, position: words };
  if (/^([xo\d]+\/|[xo][a-z]@)/i.test(words)) return { ...setup, position: `fen ${words}` };
  const moves = words.replace(BETWEEN_MOVES, " ").replace(/(^| )(\d+\.|moves\b)/gi, " ").trim();
  if (/^(@?[a-h]\d|-?\d+,-?\d)/i.test(moves)) return { ...setup, position: `startpos moves ${moves}` };
  throw new Error(`${quote(words || text)} is not a position or a game. Use what Copy position or Copy game gives, or a list of moves.`);
}

/** A refusal of a source, in a player's words. @param {Refusal} refusal @param {string} position @param {string} rules */
function explain(refusal, position, rules) {
  const [start, moves = ""] = position.replace(/^fen /i, "").split(/ moves /i);
  const title = TITLES[kindOf(rules)];
  if (refusal.code === "illegal-move") {
    const { move, place, why } = partsOf(refusal);
    const number = moves.split(" ").slice(0, place).filter((word) => !word.startsWith("+")).length;
    return `That game of ${title} cannot be opened. ${move.startsWith("+") ? "The tile" : `Move ${number},`} ${quote(move)}, is not possible: ${why}.`;
  }
  if (refusal.code === "bad-value") return `That game cannot be opened: ${refusal.message}.`;
  const why = refusal.code === "bad-fen" && !refusal.message.includes("fields") ? refusal.message : "a part of it is missing, or does not belong";
  return `${quote(start)} is not a position of ${title}: ${why}.`;
}

/** @param {import("./session.js").Session} session @param {Source} source */
export async function openSource(session, { rules, seed = "1", limit, names, position: words, ply }) {
  const position = words.trim().replace(/\s+/g, " ");
  if (position.length > MOST_CHARACTERS) throw new Error("That game is too long: the page takes up to 200,000 characters.");
  if (limit && !/^\d{1,10}$/.test(String(limit))) throw new Error(`${quote(String(limit))} is not a move limit, which is a number of moves.`);
  const { choices, default: usual } = await session.ruleSets();
  if (rules && !choices.includes(rules.toLowerCase())) throw new Error(`${quote(rules)} is not a rule set. They are ${choices.join(", ")}.`);
  const current = session.game.record.rules;
  const kind = position === "startpos" ? kindOf(current) : /\d,-?\d/.test(position) ? "trek" : "two";
  const candidates = rules ? [rules.toLowerCase()] : [current, usual, ...choices].filter((name) => name && kindOf(name) === kind);
  const moveLimit = String(limit ?? "") === "" ? null : Number(limit);
  let complaint = "";
  for (const name of new Set(candidates)) {
    try {
      return await session.open({ rules: name, seed, moveLimit, names }, position, ply);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      complaint ||= explain(error, position, name);
    }
  }
  throw new Error(complaint);
}

/** Opens whatever was pasted, or read from a file. @param {import("./session.js").Session} session @param {string} pasted */
export async function openText(session, pasted) {
  const text = pasted.trim();
  if (!text) throw new Error("There is nothing to open. Paste a position or a game into the box, or choose a file that holds one.");
  if (text.includes("\0")) throw new Error("That is not UTF-8 text. If it was saved as UTF-16, save it again as UTF-8.");
  const saved = parseJson(text);
  if (isRecord(saved)) {
    return session.openSaved(saved).catch((error) => {
      throw error instanceof Refusal ? new Error(`That saved game is damaged: ${error.message}.`) : error;
    });
  }
  if (saved?.version > VERSION) throw new Error("That game was saved by a later version of tictac.");
  const [played] = parseRun(text);
  if (!played && text.startsWith("{")) throw new Error(`${quote(text)} is not a whole saved game, nor a game from a run's games.jsonl.`);
  const link = /^\S*(#\S+)$/.exec(text)?.[1];
  return openSource(session, played ? sourceOf(played) : (link && parseFragment(link)) || parseCommands(text));
}

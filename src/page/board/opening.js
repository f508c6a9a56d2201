// Puts a game from outside on the board, or says in a player's words why it cannot be opened.

import { isComment, parseCommands, parseFragment, parseJson, quote } from "../common/formats.js";
import { Refusal } from "./client.js";
import { gameOf, readPosition } from "./exchange.js";
import { LINE_END, notText } from "./file.js";
import { OWN_ENGINE, VERSION, kindOf, randomNumber, shortCommand, today } from "./game.js";
import { recordIn } from "./saved.js";
import { engineNames } from "./server.js";
import { TITLES } from "./words.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {import("./storage.js").Library} Library */

/** The server takes no longer line for an engine. */
const MOST_CHARACTERS = 200000;
const LARGEST_MOVE_LIMIT = 1e9;
const TOO_LONG = "That game is too long: the page takes up to 200,000 characters.";

/**
 * Why a position cannot be opened, in a player's words.
 * @param {Session} session @param {string} position @param {number | null} moveLimit @param {PositionFault} fault
 */
async function explain({ host }, position, moveLimit, { game: rules, cause, stop }) {
  const title = TITLES[kindOf(rules)];
  if (!stop) return `${quote(position.replace(/^fen /i, ""))} is not a position of ${title}: ${cause}.`;
  const [before, plies, word] = stop;
  const why = (await host.whyIllegal({ rules, moveLimit, seed: "1" }, before, word)) ?? cause;
  const place = word.startsWith("+") ? "The tile" : `Move ${plies + 1},`;
  return `That game of ${title} cannot be opened. ${place} ${quote(word)}, is not possible: ${why}.`;
}

/**
 * Opens a game between the present players, unless a link names others. The engines wait for a move.
 * @param {Session} session @param {Library} library @param {import("./game.js").Game} game
 * @param {import("../common/formats.js").Source} [source] if it is not from a file of games
 */
export function openGame(session, library, game, source) {
  if (game.position(game.record.end).length > MOST_CHARACTERS) throw new Error(TOO_LONG);
  return session.open(() => {
    const record = { ...game.record, players: structuredClone(session.game.record.players) };
    const adopted = library.adopt(record, { players: source?.players, isBare: Boolean(source) });
    if (source?.isOfToday) adopted.record.tags = { Date: today(), ...adopted.record.tags };
    return adopted;
  });
}

/** A link names a bot without its folders. @param {GameRecord["players"]} players */
async function seatsOf(players) {
  for (const player of Object.values(players).filter(({ engine }) => engine && engine !== OWN_ENGINE)) {
    const [match, rival] = (await engineNames()).filter((command) => shortCommand(command) === player.engine);
    if (match && !rival) player.engine = match;
  }
  return players;
}

/** @param {Session} session @param {Library} library @param {import("../common/formats.js").Source} source */
export async function openSource(session, library, source) {
  const { rules, limit, names = {}, position, ply = Infinity, realBag = false, variation, result, reason } = source;
  if (Math.max(position.length, variation?.length ?? 0) > MOST_CHARACTERS) throw new Error(TOO_LONG);
  if (limit && !(/^\d+$/.test(limit) && Number(limit) <= LARGEST_MOVE_LIMIT))
    throw new Error(`${quote(limit)} is not a move limit, which is a number of moves.`);
  const { choices, default: usual } = await session.host.ruleSets();
  if (rules && !choices.includes(rules.toLowerCase()))
    throw new Error(`${quote(rules)} is not a rule set. They are ${choices.join(", ")}.`);
  const [moveLimit, newSeed] = [limit ? Number(limit) : null, randomNumber()];
  // Moves that do not name their tiles were played with the engine's usual deal. What is still to come is dealt anew.
  const seed = source.seed ?? (/ moves \S/i.test(position) ? "1" : newSeed);
  const settings = { game: rules, current: session.game.record.rules || usual, move_limit: moveLimit, seed };
  const read = await readPosition({ ...settings, position, result, reason });
  if ("Err" in read) throw new Error(await explain(session, position, moveLimit, read.Err));

  const game = gameOf({ ...read.Ok, seed: read.Ok.seed ?? source.seed ?? newSeed });
  const dealtTiles = kindOf(read.Ok.game) === "trek" && /^startpos$/i.test(position) ? 2 : 0;
  Object.assign(game.record, { names, moveLimit, realBag, dealtTiles, at: Math.min(ply, game.record.end) });
  if (variation) {
    const line = await readPosition({ ...settings, game: read.Ok.game, position: variation });
    const other = "Ok" in line && gameOf(line.Ok).record;
    if (!other || other.start !== game.record.start) throw new Error("That link's variation cannot be played.");
    game.record.at = game.graft(other.steps)[other.end];
  }
  return openGame(session, library, game, { ...source, players: source.players && (await seatsOf(source.players)) });
}

/**
 * Opens a saved game, a link, a position or a list of moves.
 * @param {Session} session @param {Library} library @param {Input} input
 */
export async function openText(session, library, input) {
  const [text, lines] = [input.text.trim(), input.text.split(LINE_END)];
  // UTF-16 without its mark is valid UTF-8, but full of NULs.
  const nul = lines.findIndex((line) => line.includes("\0")) + 1;
  const invalid = nul || input.invalidLines.find((number) => !isComment(lines[number - 1]));
  if (invalid) throw new Error(notText(invalid));
  if (!text)
    throw new Error(
      "There is nothing to open. Paste a position or a game into the box, or choose a file that holds one.",
    );
  const saved = parseJson(text);
  const record = recordIn(saved);
  if (record) {
    return session
      .open(() => library.adopt(record))
      .catch((error) => {
        throw error instanceof Refusal ? new Error(`That saved game is damaged: ${error.message}.`) : error;
      });
  }
  if (saved?.version > VERSION) throw new Error("That game was saved by a later version of tictac.");
  if (text.startsWith("{"))
    throw new Error(`${quote(text)} is not a whole saved game, nor a game from a run's games.jsonl.`);
  const link = /^\S*(#\S+)$/.exec(text)?.[1];
  return openSource(session, library, (link && parseFragment(link)) || { ...parseCommands(text), isOfToday: true });
}

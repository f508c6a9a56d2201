// Puts a game from outside on the board, or says in a player's words why it cannot be opened.

import { isComment, parseCommands, parseFragment, parseJson, quote } from "../common/formats.js";
import { Refusal } from "./client.js";
import { isAccepted } from "./engine.js";
import { LINE_END, notText } from "./file.js";
import { VERSION, kindOf, randomNumber } from "./game.js";
import { recordIn } from "./saved.js";
import { TITLES } from "./words.js";

const MOST_CHARACTERS = 200000;

/**
 * How many of some moves can be played, if not all can. It halves the list, as a game may be very long.
 * @param {string[]} words @param {(words: string[]) => Promise<unknown>} play fails with a Refusal if they cannot
 */
async function countLegal(words, play) {
  let [legal, refused] = [0, words.length];
  while (refused - legal > 1) {
    const middle = Math.floor((legal + refused) / 2);
    if (await isAccepted(play(words.slice(0, middle)))) legal = middle;
    else refused = middle;
  }
  return legal;
}

/**
 * A refusal of a position, in a player's words.
 * @param {import("./session.js").Session} session @param {Setup} setup @param {string} position
 * @param {Refusal} refusal
 */
async function explain(session, setup, position, { code, message }) {
  const [start, ...lists] = position.split(/ moves(?= )/i);
  const title = TITLES[kindOf(setup.rules)];
  if (code === "bad-value") return `That game cannot be opened: ${message}.`;
  if (code !== "illegal-move") {
    const why = code === "bad-fen" ? message : "a part of it is missing, or does not belong";
    return `${quote(start.replace(/^fen /i, ""))} is not a position of ${title}: ${why}.`;
  }
  const words = lists.join(" moves").trim().split(" ");
  const after = (/** @type {string[]} */ played) => [start, "moves", ...played].join(" ");
  const played = words.slice(0, await countLegal(words, (some) => session.describe(setup, after(some))));
  const word = words[played.length];
  const why = (await session.whyIllegal(setup, after(played), word)) ?? message;
  const place = word.startsWith("+") ? "The tile" : `Move ${played.filter((it) => !it.startsWith("+")).length + 1},`;
  return `That game of ${title} cannot be opened. ${place} ${quote(word)}, is not possible: ${why}.`;
}

/** @param {import("./session.js").Session} session @param {import("../common/formats.js").Source} source */
export async function openSource(session, source) {
  const { rules, limit, names, ply, realBag, variation, players, result, reason } = source;
  const position = source.position
    .trim()
    .replace(/\s+/g, " ")
    .replace(/ moves$/i, "");
  if (Math.max(position.length, variation?.length ?? 0) > MOST_CHARACTERS)
    throw new Error("That game is too long: the page takes up to 200,000 characters.");
  if (limit && !/^\d{1,10}$/.test(String(limit)))
    throw new Error(`${quote(String(limit))} is not a move limit, which is a number of moves.`);
  const { choices, default: usual } = await session.ruleSets();
  if (rules && !choices.includes(rules.toLowerCase()))
    throw new Error(`${quote(rules)} is not a rule set. They are ${choices.join(", ")}.`);
  const current = session.game.record.rules;
  const kind = position === "startpos" ? kindOf(current) : /\d,-?\d/.test(position) ? "trek" : "two";
  const candidates = rules
    ? [rules.toLowerCase()]
    : [current, usual, ...choices].filter((name) => name && kindOf(name) === kind);
  const moveLimit = String(limit ?? "") === "" ? null : Number(limit);
  const named = /^fen \S+ [xo] [a-z-] (\d+)/i.exec(position)?.[1] ?? source.seed;
  const nextSeed = named ?? randomNumber();
  // Moves that do not name their tiles were played with the engine's usual deal. What is still to come is dealt anew.
  const seed = named ?? (/ moves /i.test(position) ? "1" : nextSeed);
  const details = { nextSeed, ply, realBag, variation, players, result, reason };
  const refusals = [];
  for (const name of new Set(candidates)) {
    const setup = { rules: name, seed, moveLimit, names };
    try {
      return await session.open(setup, position, details);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusals.push({ setup, error });
    }
  }
  const [{ setup, error }] = refusals;
  if (variation && (await isAccepted(session.describe(setup, position))))
    throw new Error("That link's variation cannot be played.");
  throw new Error(await explain(session, setup, position, error));
}

/**
 * Opens a saved game, a link, a position or a list of moves.
 * @param {import("./session.js").Session} session @param {Input} input
 */
export async function openText(session, input) {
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
    return session.openSaved(record).catch((error) => {
      throw error instanceof Refusal ? new Error(`That saved game is damaged: ${error.message}.`) : error;
    });
  }
  if (saved?.version > VERSION) throw new Error("That game was saved by a later version of tictac.");
  if (text.startsWith("{"))
    throw new Error(`${quote(text)} is not a whole saved game, nor a game from a run's games.jsonl.`);
  const link = /^\S*(#\S+)$/.exec(text)?.[1];
  return openSource(session, (link && parseFragment(link)) || parseCommands(text));
}

// Games in and out of the page: copying, pasting, and a run's games.jsonl.

import { byId, field, html } from "./dom.js";
import { Refusal, positionOf } from "./engine.js";

/** Of a larger file, only the beginning is listed. */
const [MOST_BYTES, MOST_GAMES] = [20e6, 5000];

/** @typedef {{ id: number, game: string, move_limit: number, x: string, o: string, fen: string, moves: string[], result: string, reason: string }} Stored */

/** @param {string} line @returns {Stored[]} */
function parseStored(line) {
  try {
    const game = JSON.parse(line);
    return typeof game.fen === "string" && Array.isArray(game.moves) ? [game] : [];
  } catch {
    return [];
  }
}

/** @param {import("./session.js").Session} session @param {Stored} stored */
const openStored = (session, { game, fen, moves, move_limit }) => session.begin(game, `fen ${fen} moves ${moves.join(" ")}`, move_limit, true);

/**
 * Takes a FEN, what follows `position`, whole commands, or a line of games.jsonl.
 * If no rule set is named, the host is asked for each in turn.
 * @param {import("./session.js").Session} session @param {string} text @param {string[]} ruleSets
 */
async function paste(session, text, ruleSets) {
  const [stored] = parseStored(text);
  if (stored) return openStored(session, stored);
  const option = (/** @type {string} */ name) => new RegExp(`name\\s+${name}\\s+value\\s+(\\S+)`, "i").exec(text)?.[1];
  const words = text.replace(/^\s*(setoption|#).*/gim, "").trim().replace(/\s+/g, " ").replace(/^(position|response|fen:) /i, "");
  if (!words || words.length > 200000) throw new Refusal("Paste a position or a game of up to 200,000 characters first.");
  const position = /^(fen|startpos)\b/i.test(words) ? words : `fen ${words}`;
  const [named, limit] = [option("Game"), option("MoveLimit")];
  let firstRefusal;
  for (const rules of named ? [named.toLowerCase()] : [session.game.rules, ...ruleSets]) {
    try {
      return await session.begin(rules, position, limit ? Number(limit) : null, true);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      firstRefusal ??= error;
    }
  }
  throw firstRefusal;
}

/** @param {import("./session.js").Session} session @param {string[]} ruleSets @param {(task: () => unknown) => () => void} guarded */
export function wireTransfer(session, ruleSets, guarded) {
  const box = field("text");
  const copy = (/** @type {string} */ text) => {
    box.value = text;
    box.select();
    // If the clipboard is refused, the text is still there, selected.
    return navigator.clipboard.writeText(text).catch(() => {});
  };
  byId("copy-position").onclick = guarded(() => copy(session.state?.fen ?? ""));
  byId("copy-game").onclick = guarded(() => {
    const { game } = session;
    const limit = game.moveLimit === null ? "" : `setoption name MoveLimit value ${game.moveLimit}\n`;
    return copy(`setoption name Game value ${game.rules}\n${limit}position ${positionOf(game, game.plies.length)}`);
  });
  byId("paste").onclick = guarded(() => paste(session, box.value, ruleSets));

  /** @type {Stored[]} */
  let games = [];
  const list = field("stored-games");
  list.onchange = guarded(() => openStored(session, games[Number(list.value)]));
  byId("file").onchange = guarded(async () => {
    const text = (await field("file").files?.[0]?.slice(0, MOST_BYTES).text()) ?? "";
    games = text.split("\n", MOST_GAMES).flatMap(parseStored).sort((a, b) => a.id - b.id);
    list.hidden = games.length === 0;
    list.replaceChildren(...games.map(({ id, x, o, result, reason }, at) => html("option", { value: at }, `${id}: ${x} – ${o}, ${result} (${reason})`)));
    if (!games.length) throw new Refusal("That file has no games. Choose the games.jsonl in a run's folder.");
    await openStored(session, games[0]);
  });
}

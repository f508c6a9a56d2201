// Results and tags, which the host engine keeps. Each function goes on from the position that the host holds.

import { isAccepted } from "./engine.js";

/** @typedef {import("./client.js").Client} Client */

/** @type {Record<string, string>} */
const PGN_RESULTS = { p1win: "1-0", p2win: "0-1", draw: "1/2-1/2" };
const LONGEST_REASON = 40;

/** @param {State} state @returns {Ending | undefined} */
export const endingOf = ({ result, verdict }) => (verdict ? { result, verdict } : undefined);

/**
 * Ends the game as a record says that it ended, unless the moves have ended it.
 * @param {Client} host @param {{ result?: unknown, reason?: unknown }} stated @returns {Promise<Ending | undefined>}
 */
export async function endAs(host, stated) {
  const [result, words] = [String(stated.result), String(stated.reason ?? "")];
  if (!Object.hasOwn(PGN_RESULTS, result) || (await host.query("gameover")) === "true") return undefined;
  const reason = words.replace(/[\s"\\]+/g, " ").slice(0, LONGEST_REASON);
  if (!(await isAccepted(host.end(result, reason)))) {
    // Another program may give a reason of its own, or none, which only PGN can say.
    const tags = `[Result "${PGN_RESULTS[result]}"]${reason && ` [Reason "${reason}"]`}`;
    const pgn = await host.query("pgn");
    if (!(await isAccepted(host.setPgn(pgn.replace('[Result "*"]', () => tags))))) await host.setPgn(pgn);
  }
  const ending = endingOf(await host.state());
  return ending && { ...ending, reason };
}

/** The game as a file of PGN. @param {Client} host @param {Shared} shared */
export async function pgnOf(host, shared) {
  const { names, position, realBag } = shared;
  await endAs(host, shared);
  for (const [tag, value] of Object.entries({ White: names?.x, Black: names?.o, Bag: realBag && "real" }))
    if (value) await host.setTag(tag, value.replace(/[\r\n]+/g, " "));
  const line = await host.query("pgn");
  const tags = line.match(/\[\w+ "(?:[^"\\]|\\.)*"\] /gy) ?? [];
  const moves = line.slice(tags.join("").length);
  // The host has dealt a tile that is still in the real bag.
  const known = /\+[a-z]$/.test(position) ? moves : moves.replace(/ \+[a-z]( \S+)$/, "$1");
  const wrapped = `${known} `.replace(/(.{0,78}[^.\s]) (?!\+)/g, "$1\n");
  return `${tags.map((tag) => tag.trimEnd()).join("\n")}\n\n${wrapped}\n`;
}

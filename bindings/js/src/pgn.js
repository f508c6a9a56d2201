// PGN, read and written by the engine's library.

import { instantiate } from "./instance.js";
import { loadModule } from "./module.js";

/**
 * A job for the library. It is exported for the board alone, and may change. Each call has an instance of its own,
 * whose memory then goes.
 * @param {string} job @param {string} input @param {import("./module.js").Wasm} [wasm]
 */
export async function exchange(job, input, wasm) {
  let answer = "";
  const call = await instantiate(await loadModule(wasm), (text) => (answer = text));
  if (!call("exchange", `${job}\n${input}`)) throw new Error(answer);
  return answer;
}

/**
 * Reads each game in some PGN.
 * @param {string} pgn
 * @param {{ game?: string, wasm?: import("./module.js").Wasm }} [options] `game` is the rule set of the games that name
 *   none
 * @returns {Promise<import("../../../src/page/common/state.js").PgnContents>}
 */
export const readPgn = async (pgn, { game = "", wasm } = {}) => JSON.parse(await exchange(`pgn ${game}`, pgn, wasm));

/**
 * @param {import("../../../src/page/common/state.js").PgnGame} game
 * @param {{ wasm?: import("./module.js").Wasm }} [options]
 */
export const writePgn = (game, { wasm } = {}) => exchange("write", JSON.stringify(game), wasm);

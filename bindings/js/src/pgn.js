// PGN, read and written by the engine's library.

import { instantiate } from "./instance.js";
import { loadModule } from "./module.js";

/**
 * Each call has an instance of its own, whose memory then goes.
 * @param {import("./instance.js").Export} name @param {(string | Uint8Array)[]} input
 * @param {import("./module.js").Wasm} [wasm]
 */
async function ask(name, input, wasm) {
  let answer = "";
  const call = await instantiate(await loadModule(wasm), (text) => (answer = text));
  if (!call(name, ...input)) throw new Error(answer);
  return answer;
}

/**
 * Reads the main line of each game in some PGN.
 * @param {string | Uint8Array} pgn the text, or a file's bytes
 * @param {{ game?: string, wasm?: import("./module.js").Wasm }} [options] `game` is the rule set of the games that name
 *   none
 * @returns {Promise<import("../../../src/page/common/state.js").PgnContents>}
 */
export const readPgn = async (pgn, { game = "", wasm } = {}) =>
  JSON.parse(await ask("read_pgn", [`${game}\n`, pgn], wasm));

/**
 * @param {import("../../../src/page/common/state.js").PgnGame} game
 * @param {{ wasm?: import("./module.js").Wasm }} [options]
 */
export const writePgn = (game, { wasm } = {}) => ask("write_pgn", [JSON.stringify(game)], wasm);

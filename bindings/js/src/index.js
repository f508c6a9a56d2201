// The client is the page's own, so that there is one.

export { Client, Refusal, overWebSocket } from "../../../src/page/board/client.js";
export { Engine, createEngine } from "./engine.js";
export { exchange, readPgn, writePgn } from "./pgn.js";

/** @typedef {import("../../../src/page/board/client.js").Transport} Transport */
/** @typedef {import("../../../src/page/board/client.js").Limits} Limits */
/** @typedef {import("../../../src/page/board/client.js").Info} Info */
/** @typedef {import("../../../src/page/common/state.js").State} State */
/** @typedef {import("../../../src/page/common/state.js").PgnGame} PgnGame */

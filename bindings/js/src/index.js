// The client is the page's own, so that there is one.

export { Client, Refusal, overWebSocket } from "../../../src/host/gui/page/client.js";
export { Engine, createEngine } from "./engine.js";
export { readPgn, writePgn } from "./pgn.js";

/** @typedef {import("../../../src/host/gui/page/client.js").Transport} Transport */
/** @typedef {import("../../../src/host/gui/page/client.js").Limits} Limits */
/** @typedef {import("../../../src/host/gui/page/client.js").Info} Info */
/** @typedef {import("../../../src/host/gui/page/state.js").State} State */
/** @typedef {import("../../../src/host/gui/page/state.js").PgnGame} PgnGame */

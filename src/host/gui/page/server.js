// Where the page's engines come from. Nothing else in the page knows of the server.

import { overWebSocket } from "./client.js";

/** The names of the engines on offer. The first is tictac itself. @returns {Promise<string[]>} */
export const engineNames = async () => (await fetch("engines")).json();

/** Starts an engine, by its place among the names. @param {number} index */
export const connect = (index) =>
  overWebSocket(new WebSocket(new URL(`engines/${index}`, location.href).href.replace(/^http/, "ws")));

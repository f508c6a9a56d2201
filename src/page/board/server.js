// Where the page's engines come from. Nothing else in the page knows of the server.

import { EngineFailure, overWebSocket } from "./client.js";

/** The names of the engines on offer, once they can be started. @returns {Promise<string[]>} */
export const engineNames = async () => (await fetch("engines")).json();

/**
 * Starts an engine. Its number is looked up each time, as the page may outlast the server and its list.
 * @param {string} name @param {(line: string) => void} hear gets its standard error
 */
export async function connect(name, hear) {
  const names = await engineNames().catch(() => null);
  if (!names) throw new EngineFailure("cannot be reached; is tictac gui still running?");
  const number = names.indexOf(name);
  if (number < 0) throw new EngineFailure("is not on offer; choose another, or name it with tictac gui --engine");
  const socket = new WebSocket(new URL(`engines/${number}?stderr`, location.href).href.replace(/^http/, "ws"));
  socket.binaryType = "arraybuffer";
  socket.addEventListener("message", (event) => {
    if (typeof event.data === "string") return;
    event.stopImmediatePropagation();
    hear(new TextDecoder().decode(event.data));
  });
  return overWebSocket(socket);
}

/**
 * Waits until a game's board is solved, if it can be.
 * @param {GameRecord} record @returns {Promise<string | null>} the value for the option `Tables`
 */
export async function provideTable({ rules, start }) {
  const response = await fetch(`tables/${rules}`, { method: "POST", body: start }).catch(() => null);
  return response?.ok ? response.text() : null;
}

/** A job for the engine's library. @param {string} job @param {string} input */
export async function exchange(job, input) {
  const response = await fetch("exchange", { method: "POST", body: `${job}\n${input}` }).catch(() => null);
  if (!response) throw new Error("The server cannot be reached; is tictac gui still running?");
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

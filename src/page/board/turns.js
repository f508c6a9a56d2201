// Who is to move in the position shown, and letting an engine do so.

import { Seats } from "./seats.js";

/** @typedef {import("./session.js").Session} Session */

/**
 * After a move, an engine answers in any line. After a visit it plays only at the end of the game, and after an undo
 * it waits. While an engine is idle, a person may move for it.
 * @param {Session} session @returns {"person" | "engine" | "idle engine" | "another tab" | null}
 */
export function whoMoves({ game: { record, isLive }, state, arrival }) {
  if (!state?.moves.length) return null;
  if (!record.players[state.turn].engine) return "person";
  if (record.paused || record.isWaiting || arrival === "undo") return "idle engine";
  if (arrival === "move") return "engine";
  if (!isLive) return "idle engine";
  return arrival === "another tab" ? arrival : "engine";
}

export class Turns {
  #thinking = new AbortController();
  #seats;
  #events;

  /** @param {import("./host.js").Host} host @param {EngineEvents} events */
  constructor(host, events) {
    this.#seats = new Seats(host, events);
    this.#events = events;
  }

  /** Drops any search, and has an engine move if it is its turn. @param {Session} session */
  async follow(session) {
    this.#thinking.abort();
    const { signal } = (this.#thinking = new AbortController());
    if (session.arrival === "opening") this.#seats.beginGame();
    if (!session.state || whoMoves(session) !== "engine") return;
    try {
      const move = await this.#seats.choose(session.game, session.state, signal);
      if (!signal.aborted) await session.play(move, true);
    } catch (error) {
      if (signal.aborted) return;
      session.set({ paused: true });
      this.#events.failed(error);
    }
  }
}

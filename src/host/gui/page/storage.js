// The recent games. Each has its own entry in localStorage, and a tab keeps its own game in sessionStorage too.

import { VERSION, isRecord, randomNumber, recordOf } from "./game.js";

const PREFIX = `tictac-${VERSION}:`;
const TAB_KEY = `tictac-${VERSION}-tab`;
/** Where release 1.0 kept its one game. */
const FIRST_KEY = "tictac-1";

/** What two tabs must not overwrite for each other. @param {GameRecord} record */
const contentOf = ({ rules, moveLimit, names, start, steps }) =>
  JSON.stringify([
    rules,
    moveLimit,
    names,
    start,
    steps.map(({ parent, move, tile, draw, entered }) => [parent, move, tile, entered && draw]),
  ]);

/** Runs a reader of storage, which may be forbidden or hold anything. @template T @param {() => T} read */
function attempt(read) {
  try {
    return read();
  } catch {
    return null;
  }
}

/** @param {string} key @returns {GameRecord | null} */
function stored(key) {
  const value = attempt(() => JSON.parse(localStorage.getItem(key) ?? ""));
  return isRecord(value) ? value : null;
}

/** The game that release 1.0 stored, unless it is among the recent games already. */
function inherited() {
  const record = attempt(() => {
    const { game, cursor, players, paused, realBag } = JSON.parse(localStorage.getItem(FIRST_KEY) ?? "");
    const id = `${game.seed}-${game.plies.length}`;
    return { ...recordOf(game, game.start, game.plies), id, at: cursor, players, paused, realBag, opened: true };
  });
  return isRecord(record) && !stored(PREFIX + record.id) ? record : null;
}

export class Library {
  /** @type {Map<string, GameRecord>} */
  #records = new Map();
  /** The entry of this tab's game, as this tab last saw it. */
  #seen = { id: "", content: "" };
  #claim = { id: "", release() {} };

  /** @param {() => void} changed called when another tab has stored a game */
  constructor(changed) {
    for (const key of attempt(() => Object.keys(localStorage)) ?? []) this.#read(key);
    addEventListener("storage", ({ key }) => {
      this.#read(key ?? "");
      changed();
    });
  }

  /** The latest first. */
  get recent() {
    return [...this.#records.values()].sort((a, b) => b.updated - a.updated);
  }

  /** The game to show when the page loads: this tab's own, or else the latest, unless another tab has that open. */
  async resume() {
    const tab = attempt(() => JSON.parse(sessionStorage.getItem(TAB_KEY) ?? ""));
    const old = inherited();
    if (old) return old;
    if (isRecord(tab?.record) && tab.seen) {
      this.#seen = tab.seen;
      return /** @type {GameRecord} */ (tab.record);
    }
    const [latest] = this.recent;
    const locks = await navigator.locks?.query().catch(() => null);
    return latest && !locks?.held?.some(({ name }) => name === PREFIX + latest.id) ? structuredClone(latest) : null;
  }

  /** The entry that holds the very same game, if there is one. @param {GameRecord} record */
  twinOf(record) {
    const content = contentOf(record);
    return this.recent.find((other) => other.start === record.start && contentOf(other) === content);
  }

  /**
   * Stores this tab's game. If another tab has played on in the same entry, this game gets a new one.
   * @param {GameRecord} record
   */
  save(record) {
    const content = contentOf(record);
    if (this.#seen.id !== record.id) this.#seen = { id: record.id, content };
    const entry = stored(PREFIX + record.id);
    const [isChanged, isTaken] = [
      content !== this.#seen.content,
      entry !== null && contentOf(entry) !== this.#seen.content,
    ];
    if (isChanged) record.updated = Date.now();
    if (isChanged && isTaken) record.id = randomNumber();
    this.#hold(record.id);
    try {
      if ((isChanged || !isTaken) && (record.steps.length > 1 || record.opened)) {
        this.#records.set(record.id, structuredClone(record));
        localStorage.setItem(PREFIX + record.id, JSON.stringify(record));
      }
      this.#seen = { id: record.id, content };
    } finally {
      // Even if localStorage is full, the game outlasts a reload.
      sessionStorage.setItem(TAB_KEY, JSON.stringify({ record, seen: this.#seen }));
    }
  }

  /** Lets other tabs see that this one has a game open. @param {string} id */
  #hold(id) {
    if (this.#claim.id === id) return;
    this.#claim.release();
    const released = new Promise((resolve) => (this.#claim = { id, release: () => resolve(null) }));
    navigator.locks?.request(PREFIX + id, { mode: "shared" }, () => released).catch(() => {});
  }

  /** @param {string} key */
  #read(key) {
    const record = key.startsWith(PREFIX) && stored(key);
    if (record) this.#records.set(record.id, record);
  }
}

// The recent games. Each has one entry in localStorage, which all tabs share. A tab keeps its own game in
// sessionStorage too, and the games that it has deleted.

import { parseJson } from "../common/formats.js";
import { Game, VERSION, pathTo, randomNumber } from "./game.js";
import { recordIn } from "./saved.js";

/** The keys do not change with the format. */
const [PREFIX, TAB_KEY, DELETED_KEY] = ["tictac-2:", "tictac-2-tab", "tictac-2-deleted"];
/** Where release 1.0 kept its one game. */
const FIRST_KEY = "tictac-1";
const USUAL_MOVE_LIMIT = 200;

/** All that is the same in each tab that shows the game. @param {GameRecord} record */
const contentOf = (record) => JSON.stringify({ ...record, at: 0, updated: 0 });

/** All but the moves that two records of one game have in common. @param {GameRecord} record */
function setupOf({ rules, moveLimit, names, start, steps, end }) {
  const { result, reason } = steps[end].ending ?? {};
  const offTheBoard = reason === undefined ? [] : [result, reason];
  return JSON.stringify([rules, moveLimit ?? USUAL_MOVE_LIMIT, names.x || "", names.o || "", start, ...offTheBoard]);
}

/** @param {GameRecord} record */
const lineOf = ({ steps, end }) => String(pathTo(steps, end).map((at) => [steps[at].tile, steps[at].move]));

/** A test for the same main line, with any tile in hand unless the record names one. @param {GameRecord} record */
function alikeTo(record) {
  const [setup, line, hand] = [setupOf(record), lineOf(record), record.steps[record.end].draw];
  return (/** @type {GameRecord} */ other) =>
    setupOf(other) === setup && lineOf(other) === line && (!hand || hand === other.steps[other.end].draw);
}

/** Whether a record has every move, note and tag of another. @param {GameRecord} record @param {GameRecord} other */
function holdsAllOf(record, other) {
  const both = new Game(structuredClone(record));
  both.graft(other.steps);
  const hasTags = Object.entries(other.tags ?? {}).every(([name, value]) => record.tags?.[name] === value);
  return hasTags && JSON.stringify(both.record.steps) === JSON.stringify(record.steps);
}

/** Runs a user of storage, which may be forbidden or full. @template T @param {() => T} use */
function attempt(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

/** @param {string} key */
const stored = (key) => parseJson(attempt(() => localStorage.getItem(key)) ?? "");

export class Library {
  /** By their keys. @type {Map<string, GameRecord>} */
  #records = new Map();
  /** This tab's game, as it was when it was last saved. */
  #saved = { id: "", content: "" };
  #claim = { id: "", release() {} };
  /** The games of each deletion in this tab, the latest last. @type {GameRecord[][]} */
  #deleted =
    attempt(() =>
      JSON.parse(sessionStorage.getItem(DELETED_KEY) ?? "").map((/** @type {unknown[]} */ games) =>
        games.flatMap((game) => recordIn(game) ?? []),
      ),
    ) ?? [];

  /** @param {() => void} changed called when another tab has stored or deleted a game */
  constructor(changed) {
    for (const key of attempt(() => Object.keys(localStorage)) ?? []) this.#read(key);
    addEventListener("storage", ({ key }) => {
      for (const each of key ? [key] : [...this.#records.keys()]) this.#read(each);
      changed();
    });
  }

  /** The latest first. */
  get recent() {
    return [...this.#records.values()].sort((a, b) => b.updated - a.updated);
  }

  /** The game to show when the page loads: this tab's own, or else the latest, unless another tab has that open. */
  async resume() {
    const inherited = recordIn(stored(FIRST_KEY));
    if (inherited && !this.#records.has(PREFIX + inherited.id)) return inherited;
    const own = recordIn(attempt(() => JSON.parse(sessionStorage.getItem(TAB_KEY) ?? "").record));
    if (own) return own;
    const [latest] = this.recent;
    const locks = await navigator.locks?.query().catch(() => null);
    return latest && !locks?.held?.some(({ name }) => name === PREFIX + latest.id) ? structuredClone(latest) : null;
  }

  /** The game's entry, if another tab has changed it since. @param {GameRecord} record */
  newerThan({ id, updated }) {
    const entry = this.#read(PREFIX + id);
    return entry && entry.updated > updated ? structuredClone(entry) : null;
  }

  /**
   * A game from outside, ready for the board. It joins its entry, if it has one already. A file is shown as it is, so it
   * joins only an entry that has nothing more. A link or a list of moves has no notes of its own, and gets the entry's.
   * @param {GameRecord} record
   * @param {{ players?: GameRecord["players"], isBare?: boolean }} [details] `players` are a link's
   */
  adopt(record, { players, isBare = false } = {}) {
    const seating = { paused: false, isWaiting: true, ...(players && { players }) };
    const game = new Game({ ...record, ...seating, id: randomNumber(), updated: Date.now(), opened: true });
    const isAlike = alikeTo(record);
    const entry = this.recent.find((other) => isAlike(other) && (isBare || holdsAllOf(record, other)));
    if (!entry) return game;
    const stamp = { id: entry.id, updated: Math.max(Date.now(), entry.updated + 1) };
    if (holdsAllOf(record, entry)) return new Game({ ...game.record, ...stamp });
    const twin = new Game({ ...structuredClone(entry), ...stamp, ...seating, uncorrected: undefined });
    // A position with no moves gets its new deal.
    if (entry.steps.length === 1)
      Object.assign(twin.record, { seed: record.seed }).steps[0].draw = record.steps[0].draw;
    twin.record.at = twin.graft(record.steps)[record.at];
    return twin;
  }

  /**
   * Stores this tab's game, unless another tab has just gone on with it.
   * @param {GameRecord} record @param {boolean} isTakenUp whether it has just come from elsewhere, and is no change of this tab's
   */
  save(record, isTakenUp) {
    this.#hold(record.id);
    if (this.newerThan(record)) return;
    const content = contentOf(record);
    if (!isTakenUp && this.#saved.id === record.id && this.#saved.content !== content)
      record.updated = Math.max(Date.now(), record.updated + 1);
    this.#saved = { id: record.id, content };
    try {
      if (record.steps.length > 1 || record.opened || this.#records.has(PREFIX + record.id)) this.store(record);
    } finally {
      // Even if localStorage is full, the game outlasts a reload.
      sessionStorage.setItem(TAB_KEY, JSON.stringify({ record }));
    }
  }

  /** @param {GameRecord} record */
  store(record) {
    localStorage.setItem(PREFIX + record.id, JSON.stringify(record));
    this.#records.set(PREFIX + record.id, structuredClone(record));
  }

  /** How many games `restore` would bring back. */
  get restorable() {
    return this.#deleted.at(-1)?.length ?? 0;
  }

  /** Returns whether the deletion can still be undone after a reload. @param {GameRecord[]} records */
  remove(records) {
    this.#deleted.push(records);
    for (const { id } of records) {
      localStorage.removeItem(PREFIX + id);
      if (recordIn(stored(FIRST_KEY))?.id === id) localStorage.removeItem(FIRST_KEY);
      this.#records.delete(PREFIX + id);
    }
    return this.#keepDeleted();
  }

  /** Undoes the latest deletion. A game that another tab has stored again since stays as it is. */
  restore() {
    for (const record of this.#deleted.at(-1) ?? []) if (!this.#read(PREFIX + record.id)) this.store(record);
    this.#deleted.pop();
    this.#keepDeleted();
  }

  #keepDeleted() {
    return attempt(() => sessionStorage.setItem(DELETED_KEY, JSON.stringify(this.#deleted))) !== null;
  }

  /** Writes the entries of earlier releases anew. @param {(game: Game) => Promise<unknown>} complete */
  async upgrade(complete) {
    for (const [key, record] of [...this.#records]) {
      const isOld = () => stored(key)?.version < VERSION;
      if (!isOld()) continue;
      await complete(new Game(record)).catch(() => {});
      if (isOld()) attempt(() => this.store(record));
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
    const record = key.startsWith(PREFIX) ? recordIn(stored(key)) : null;
    if (record) this.#records.set(key, record);
    else this.#records.delete(key);
    return record;
  }
}

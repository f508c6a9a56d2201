// The one model of a game: a tree of moves that only ever grows, and who plays it.
// It knows no rules, and holds only words that the engine has accepted.

/** The version of `GameRecord`, in the browser's storage and in saved files. */
export const VERSION = 2;

export const randomNumber = () => String(crypto.getRandomValues(new BigUint64Array(1))[0]);

/** A FEN of Trek with another tile in hand, or with none named. @param {string} fen @param {string | null} draw */
export const withHand = (fen, draw) => fen.replace(/ [a-z-]$/, ` ${draw?.slice(1) ?? "-"}`);

/**
 * @param {string} move @param {string | null} tile @param {string | null} draw @param {number} parent @returns {Step}
 */
const stepOf = (move, tile, draw, parent) => ({ parent, move, tile, draw, entered: false, undone: false });

/**
 * The record of a game that has one line of moves.
 * @param {Setup} setup @param {string} start @param {Ply[]} plies @returns {GameRecord}
 */
export function recordOf({ rules, seed, moveLimit, names = {} }, start, plies) {
  const hand = / ([a-z])$/.exec(start)?.[1];
  const steps = [stepOf("", null, hand ? `+${hand}` : null, -1)];
  for (const [parent, { move, draw }] of plies.entries()) steps.push(stepOf(move, steps[parent].draw, draw, parent));
  return {
    version: VERSION,
    id: randomNumber(),
    updated: Date.now(),
    rules,
    seed,
    moveLimit,
    names,
    start,
    steps,
    at: plies.length,
    players: { x: { engine: null, skill: 10 }, o: { engine: 0, skill: 10 } },
    paused: false,
    realBag: false,
    opened: false,
    verdict: null,
  };
}

/**
 * Whether a value from storage or a file has the shape of a record.
 * @param {any} value @returns {value is GameRecord}
 */
export function isRecord(value) {
  const isText = (/** @type {unknown} */ text) => typeof text === "string";
  const isStep = (/** @type {any} */ step, /** @type {number} */ at) =>
    isText(step?.move) &&
    [step.tile, step.draw].every((draw) => draw === null || isText(draw)) &&
    Number.isInteger(step.parent) &&
    step.parent < at &&
    step.parent >= (at ? 0 : -1);
  const isPlayer = (/** @type {any} */ player) =>
    Number.isInteger(player?.skill) && (player.engine === null || player.engine >= 0);
  return (
    value?.version === VERSION &&
    [value.id, value.rules, value.seed, value.start].every(isText) &&
    Number.isFinite(value.updated) &&
    Array.isArray(value.steps) &&
    value.steps.every(isStep) &&
    Number.isInteger(value.at) &&
    value.at in value.steps &&
    [value.players?.x, value.players?.o].every(isPlayer) &&
    Boolean(value.names) &&
    Object.values(value.names).every(isText)
  );
}

/** Positions are named by their place in `record.steps`; the start is 0. */
export class Game {
  /** For each position, those that follow it, the main line first. @type {number[][]} */
  children = [];
  /** For each position, the one after it that was last looked at. @type {Map<number, number>} */
  #followed = new Map();

  /** @param {GameRecord} record */
  constructor(record) {
    this.record = record;
    record.steps.forEach((_, at) => this.#link(at));
    for (const at of this.path(record.at)) this.#followed.set(record.steps[at].parent, at);
  }

  get step() {
    return this.record.steps[this.record.at];
  }

  /** Whether no move has been made yet from the position shown, with the tile that is now in hand. */
  get atEnd() {
    return !this.children[this.record.at].some((child) => this.record.steps[child].tile === this.step.draw);
  }

  /** The positions from the first move up to this one. @param {number} at */
  path(at) {
    const path = [];
    for (; at > 0; at = this.record.steps[at].parent) path.push(at);
    return path.reverse();
  }

  /** The line that is being looked at, from the start to its last position. */
  line() {
    const line = [0];
    for (let at = 0; this.children[at].length; line.push(at)) at = this.#followed.get(at) ?? this.children[at][0];
    return line;
  }

  /**
   * Whether the tile in hand at a position, if there is one, has yet to be drawn from a real bag.
   * @param {number} at
   */
  lacksTile(at) {
    return this.record.realBag && !this.record.steps[at].entered && this.children[at].length === 0;
  }

  /**
   * The words after `position` that lead to a position.
   * @param {number} at @param {string | null} draw the tile in hand there
   */
  position(at, draw = this.record.steps[at].draw) {
    const plies = this.path(at).map((ply) => this.record.steps[ply]);
    const [hand, ...words] = [...plies.flatMap(({ tile, move }) => [tile, move]), draw];
    const moves = words.filter(Boolean).join(" ");
    return `fen ${withHand(this.record.start, hand)}${moves && ` moves ${moves}`}`;
  }

  /** The record without the tiles that nobody drew. They are asked for again when it is opened. */
  exported() {
    const steps = this.record.steps.map((step, at) => (this.lacksTile(at) ? { ...step, draw: null } : step));
    return { ...this.record, steps, start: withHand(this.record.start, steps[0].draw) };
  }

  /** The position that a move leads to from the one shown, if it has been played before. @param {string} move */
  find(move) {
    return this.children[this.record.at].find(
      (child) => this.record.steps[child].move === move && this.record.steps[child].tile === this.step.draw,
    );
  }

  /** Adds a move after the position shown, and returns the new position. @param {Ply} ply */
  add({ move, draw }) {
    const at = this.record.steps.push(stepOf(move, this.step.draw, draw, this.record.at)) - 1;
    this.#link(at);
    return at;
  }

  /** @param {number} at */
  visit(at) {
    const { steps } = this.record;
    this.record.at = at;
    for (const ply of this.path(at)) {
      this.#followed.set(steps[ply].parent, ply);
      steps[steps[ply].parent].draw = steps[ply].tile;
    }
  }

  /** Marks a move as taken back, so that the next one played in its place becomes the main line. @param {number} at */
  takeBack(at) {
    this.record.steps[at].undone = true;
  }

  /** @param {number} at */
  #link(at) {
    const { steps } = this.record;
    this.children[at] = [];
    const siblings = this.children[steps[at].parent];
    if (siblings?.length && steps[siblings[0]].undone) siblings.unshift(at);
    else siblings?.push(at);
  }
}

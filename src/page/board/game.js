// The one model of a game: a tree of moves, which line of it is the game that was played, and who plays it.
// It knows no rules, and holds only words that the engine has accepted.

/** The version of `GameRecord`, in the browser's storage and in saved files. */
export const VERSION = 3;
/** What the server calls the engine that it has built in. */
export const OWN_ENGINE = "tictac";

/** @param {string} rules */
export const kindOf = (rules) => (rules.startsWith("trek") ? "trek" : "two");

export const randomNumber = () => String(crypto.getRandomValues(new BigUint64Array(1))[0]);

/** A FEN of Trek with another tile in hand, or with none named. @param {string} fen @param {string} [draw] */
export const withHand = (fen, draw) => fen.replace(/ [a-z-]$/, ` ${draw?.slice(1) ?? "-"}`);

/** The positions from the first move up to this one. @param {Step[]} steps @param {number} at */
export function pathTo(steps, at) {
  const path = [];
  for (; at > 0; at = steps[at].parent) path.push(at);
  return path.reverse();
}

/** As PGN writes it. */
export function today() {
  const now = new Date();
  return [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((it) => String(it).padStart(2, "0")).join(".");
}

/** A bot's command as others may see it. Of its folders, only the one that names a `bot` or `main` stays. @param {string} command */
export const shortCommand = (command) =>
  command.replace(/\S*?([^\s/\\]+[/\\](?:bot|main)(?:\.\w+)?|[^\s/\\]+)[/\\]?(?=\s|$)/gi, "$1");

/** What a game calls a seat's player. @param {Player} player */
export function nameOf({ engine, skill, name }) {
  if (engine === OWN_ENGINE) return `Computer, level ${skill}`;
  return engine ? shortCommand(engine) : name;
}

/** The record of a game that has no moves yet. @param {Setup} setup @param {string} start @returns {GameRecord} */
export function recordOf({ rules, seed, moveLimit, names = {} }, start) {
  return {
    version: VERSION,
    id: randomNumber(),
    updated: Date.now(),
    rules,
    seed,
    moveLimit,
    names,
    start: withHand(start),
    steps: [{ parent: -1, move: "" }],
    end: 0,
    at: 0,
    players: { x: { engine: null, skill: 10 }, o: { engine: OWN_ENGINE, skill: 10 } },
    paused: false,
    realBag: false,
    dealtTiles: 0,
    opened: false,
  };
}

/** The keys of a step that hold what a PGN said of it. */
export const NOTES = /** @type {const} */ (["marks", "before", "comments"]);

/** @param {Step} step @param {Step} other the same move in another record */
function addNotes(step, other) {
  for (const key of NOTES) {
    const added = other[key]?.filter((note) => !step[key]?.includes(note));
    if (added?.length) step[key] = [...(step[key] ?? []), ...added];
  }
}

/** Positions are named by their place in `record.steps`; the start is 0. */
export class Game {
  /** For each position, those that follow it, the oldest first. @type {number[][]} */
  children = [];
  /** The game that was played, from the start to its last position. Every other line is a variation. @type {number[]} */
  mainLine = [];

  /** @param {GameRecord} record */
  constructor(record) {
    this.record = record;
    record.steps.forEach((_, at) => this.#link(at));
    this.endAt(record.end);
  }

  get step() {
    return this.record.steps[this.record.at];
  }

  /** How the game ended, if it has. */
  get ending() {
    return this.record.steps[this.record.end].ending;
  }

  /** Whether a move in the position shown continues the game, rather than a variation. */
  get isLive() {
    return this.record.at === this.record.end && !this.ending;
  }

  get isInVariation() {
    return !this.mainLine.includes(this.record.at);
  }

  /** Where the game would end if the line shown were made the main line. A resignation ends a line that goes on. */
  get promotedEnd() {
    const { steps, at } = this.record;
    const line = this.line();
    return line.slice(line.indexOf(at)).find((each) => steps[each].ending) ?? line[line.length - 1];
  }

  /** The ply of the game that is shown, or that the variation shown branches from. */
  get ply() {
    return this.path(this.record.at).filter((at, index) => at === this.mainLine[index + 1]).length;
  }

  /** How many of Trek's first two tiles have yet to be drawn from a real bag. */
  get lackingFirstTiles() {
    const { realBag, dealtTiles, steps } = this.record;
    return realBag && steps.length === 1 ? dealtTiles : 0;
  }

  /** @param {number} at */
  path(at) {
    return pathTo(this.record.steps, at);
  }

  /** The line through the position shown, from the start to its last position. */
  line() {
    if (!this.isInVariation) return this.mainLine;
    const line = [0, ...this.path(this.record.at)];
    for (let at = this.record.at; this.children[at].length; line.push(at)) at = this.children[at][0];
    return line;
  }

  /** The words after `position` that lead to a position. @param {number} at */
  position(at) {
    const { steps, start } = this.record;
    const [hand, ...words] = [...this.path(at).flatMap((ply) => [steps[ply].tile, steps[ply].move]), steps[at].draw];
    const moves = words.filter(Boolean).join(" ");
    return `fen ${withHand(start, hand)}${moves && ` moves ${moves}`}`;
  }

  /** The position that a move leads to, if it has been played before. @param {Step} step */
  find({ parent, move, tile }) {
    const { steps } = this.record;
    return this.children[parent].find((child) => steps[child].move === move && steps[child].tile === tile);
  }

  /** Returns the new position. @param {Step} step */
  add(step) {
    const at = this.record.steps.push(step) - 1;
    this.#link(at);
    return at;
  }

  /**
   * Adds the moves and notes of another record of this game, and returns where each of its positions is here.
   * @param {Step[]} steps @param {Set<number>} skipped each has the place of the last position before it
   */
  graft(steps, skipped = new Set()) {
    const places = [0];
    addNotes(this.record.steps[0], steps[0]);
    for (const step of steps.slice(1)) {
      const moved = { ...step, parent: places[step.parent] };
      const known = skipped.has(places.length) ? undefined : this.find(moved);
      if (known) addNotes(this.record.steps[known], step);
      places.push(skipped.has(places.length) ? moved.parent : (known ?? this.add(moved)));
    }
    return places;
  }

  /** Makes the line up to a position the game. @param {number} end */
  endAt(end) {
    const { steps } = this.record;
    [this.record.end, this.mainLine] = [end, [0, ...this.path(end)]];
    for (const at of this.mainLine.slice(1)) steps[steps[at].parent].draw = steps[at].tile;
  }

  /** The first move in a game from outside sets its engines going. A person who makes it takes that side. @param {Side} side */
  stopWaiting(side) {
    const { record } = this;
    const { x, o } = record.players;
    if (record.isWaiting && record.players[side].engine && !(x.engine && o.engine)) record.players = { x: o, o: x };
    delete record.isWaiting;
  }

  /** Notes who plays a side, and when, unless that is known. @param {Side} side @param {boolean} isByEngine */
  credit(side, isByEngine) {
    const { record } = this;
    if (isByEngine === Boolean(record.players[side].engine)) record.names[side] ||= nameOf(record.players[side]);
    record.tags = { Date: today(), ...record.tags };
  }

  /** Gives a position another tile in hand, which the moves from there then lay. @param {number} at @param {string} draw */
  setHand(at, draw) {
    const { steps } = this.record;
    for (const child of this.children[at]) if (steps[child].tile === steps[at].draw) steps[child].tile = draw;
    steps[at].draw = draw;
  }

  /**
   * The game without some positions, among which must be all that follow them. Lines that have become alike are joined.
   * @param {Set<number>} dropped
   */
  without(dropped) {
    const { steps, at, end } = this.record;
    const game = new Game({ ...this.record, steps: steps.slice(0, 1), at: 0, end: 0 });
    const places = game.graft(steps, dropped);
    game.record.at = places[at];
    game.endAt(places[end]);
    return game;
  }

  /** @param {number} at */
  #link(at) {
    this.children[at] = [];
    this.children[this.record.steps[at].parent]?.push(at);
  }
}

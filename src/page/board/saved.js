// A game as any release has stored it, or saved it as a file.

import { NOTES, OWN_ENGINE, VERSION, recordOf } from "./game.js";

/** Formats 1 and 2 knew a bot only by its place in a list that may have changed since. */
const UNKNOWN_BOT = "an unnamed bot";

/** @param {unknown} text */
const isText = (text) => typeof text === "string";
/** @param {unknown} text */
const isTextOrAbsent = (text) => text === undefined || isText(text);

/** @param {any} step @param {number} at */
const isStep = (step, at) =>
  isText(step.move) &&
  [step.tile, step.draw, step.ending?.reason].every(isTextOrAbsent) &&
  NOTES.every((key) => (step[key] ?? []).every(isText)) &&
  (step.ending === undefined || (isText(step.ending.verdict) && /^(p[12]win|draw)$/.test(step.ending.result))) &&
  Number.isInteger(step.parent) &&
  step.parent < at &&
  step.parent >= (at ? 0 : -1);

/** @param {any} player */
const isPlayer = ({ skill, engine, name }) =>
  Number.isInteger(skill) && isTextOrAbsent(name) && (engine === null || isText(engine));

/** It throws for some values that are no record. @param {any} value @returns {value is GameRecord} */
const isRecord = (value) =>
  value.version === VERSION &&
  [value.id, value.rules, value.seed, value.start, ...Object.values(value.tags ?? {})].every(isText) &&
  Object.values(value.names).every(isTextOrAbsent) &&
  !Number.isNaN(new Date(value.updated).getTime()) &&
  value.steps.every(isStep) &&
  [value.at, value.end].every((at) => Number.isInteger(at) && at in value.steps) &&
  [0, 1, 2].includes(value.dealtTiles) &&
  [value.players.x, value.players.o].every(isPlayer) &&
  (!value.uncorrected || isRecord({ ...value, ...value.uncorrected, uncorrected: undefined }));

/** @param {Record<Side, { engine: number | null, skill: number }>} players @returns {GameRecord["players"]} */
function byName(players) {
  const named = (/** @type {Side} */ side) => {
    const { engine, skill } = players[side];
    return { engine: engine === null ? null : engine === 0 ? OWN_ENGINE : UNKNOWN_BOT, skill };
  };
  return { x: named("x"), o: named("o") };
}

/** Format 1 has no number, and one line of moves. @param {any} value */
function fromFirst({ game, cursor, players, paused, realBag }) {
  const id = `${game.seed}-${game.plies.length}`;
  const hand = / ([a-z])$/.exec(game.start)?.[1];
  /** @type {Step[]} */
  const steps = [{ parent: -1, move: "", draw: hand && `+${hand}` }];
  for (const [parent, { move, draw }] of game.plies.entries())
    steps.push({ parent, move, tile: steps[parent].draw, draw: draw ?? undefined });
  const record = { ...recordOf(game, game.start), steps, end: game.plies.length };
  return { ...record, id, at: cursor, players: byName(players), paused, realBag, opened: true };
}

/** In format 2, the main line follows the first move made in each position, unless that was `undone`. @param {any} old */
function fromSecond(old) {
  /** @type {(Step & { undone: boolean, entered: boolean })[]} */
  const steps = old.steps;
  /** @type {number[]} */
  const next = [];
  for (const [at, { parent }] of steps.entries())
    if (parent < at && (!next[parent] || steps[next[parent]].undone)) next[parent] = at;
  let end = 0;
  while (next[end]) end = next[end];
  const { id, updated, at, paused, realBag, opened } = old;
  return {
    ...recordOf(old, old.start),
    ...{ id, updated, at, end, paused, realBag, opened, players: byName(old.players) },
    steps: steps.map(({ parent, move, tile, draw, entered }, at) => ({
      parent,
      move,
      tile: tile ?? undefined,
      draw: (realBag && !entered && !next[at] ? null : draw) ?? undefined,
    })),
  };
}

/** The record in today's format, or null if the value is none. @param {any} value @returns {GameRecord | null} */
export function recordIn(value) {
  try {
    const record = value.version === 2 ? fromSecond(value) : value.version ? value : fromFirst(value);
    return isRecord(record) ? record : null;
  } catch {
    return null;
  }
}

// Trek with a real bag, where the players name each tile, and the engine's own deal must not show.

import { isAccepted } from "./engine.js";
import { withHand } from "./game.js";

/**
 * A state without the tile in hand, and without all that follows from it.
 * @param {TrekState} state @param {number} firstTiles how many of the tiles on the table are not known either
 * @returns {TrekState}
 */
export function concealed(state, firstTiles) {
  const unknown = state.cells.filter(({ side }) => firstTiles === 2 || (firstTiles === 1 && side === "o"));
  const bag = { ...state.bag };
  for (const terrain of [state.hand, ...unknown.map((cell) => cell.terrain)]) if (terrain) bag[terrain]++;
  return {
    ...state,
    fen: withHand(state.fen),
    cells: state.cells.filter((cell) => !unknown.includes(cell)),
    open: unknown,
    hand: null,
    bag,
    draws: Object.keys(bag).flatMap((terrain) => (bag[terrain] ? { terrain, draw: `+${terrain[0]}` } : [])),
    moves: [],
  };
}

/**
 * The start in which one of the first two tiles is the one drawn.
 * @param {TrekState} state @param {Side} side whose tile it is @param {string} draw
 */
export function startWith({ starts, cells }, side, draw) {
  const wanted = ["x", "o"].map((own) => (own === side ? draw[1] : cells.find((it) => it.side === own)?.terrain[0]));
  return starts.find(({ terrains }) => terrains.every((terrain, index) => terrain[0] === wanted[index]))?.fen;
}

/**
 * The positions that a corrected tile has made impossible. A later tile that the bag no longer has is forgotten.
 * @param {import("./game.js").Game} game @param {number} from where the tile was corrected
 * @param {(at: number) => Promise<unknown>} check fails with a Refusal if the position is not legal
 */
export async function impossibleAfter(game, from, check) {
  const { steps } = game.record;
  const isLegal = (/** @type {number} */ at) => isAccepted(check(at));
  /** @type {Set<number>} */
  const dropped = new Set();
  const later = [...game.children[from]];
  for (const at of later) {
    later.push(...game.children[at]);
    if (!dropped.has(steps[at].parent) && (await isLegal(at))) continue;
    delete steps[at].draw;
    if (dropped.has(steps[at].parent) || !(await isLegal(at))) dropped.add(at);
  }
  return dropped;
}

// Trek with a real bag, where the players name each tile, and the engine's own deal must not show.

import { isAccepted } from "./engine.js";
import { Game, randomNumber, withHand } from "./game.js";

/** @typedef {import("./session.js").Session} Session */

/** Whose tile must be drawn before the game can go on. @param {Session} session @returns {Side | null} */
export function awaitedTile({ dealt, game: { lackingFirstTiles, record, step } }) {
  if (dealt?.kind !== "trek" || !dealt.hand || !record.realBag || step.draw) return null;
  return lackingFirstTiles === 1 ? "o" : dealt.turn;
}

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
function startWith({ starts, cells }, side, draw) {
  const wanted = ["x", "o"].map((own) => (own === side ? draw[1] : cells.find((it) => it.side === own)?.terrain[0]));
  return starts.find(({ terrains }) => terrains.every((terrain, index) => terrain[0] === wanted[index]))?.fen;
}

/**
 * The positions that a corrected tile has made impossible. A later tile that the bag no longer has is forgotten.
 * @param {Game} game @param {number} from where the tile was corrected
 * @param {(at: number) => Promise<unknown>} check fails with a Refusal if the position is not legal
 */
async function impossibleAfter(game, from, check) {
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

/**
 * Corrects the game on the board, and returns how many moves of its main line that has made impossible. Those are kept
 * as they were.
 * @param {Session} session @param {(game: Game) => Correction} choose
 */
async function correct(session, choose) {
  let lost = 0;
  await session.revise(async (current) => {
    const [{ from, mend }, { steps, end, uncorrected: earlier }] = [choose(current), current.record];
    const uncorrected = earlier?.at === from ? earlier : structuredClone({ steps, end, at: from });
    const before = { ...current.record, ...structuredClone(uncorrected), uncorrected };
    const draft = new Game(structuredClone(before));
    mend(draft);
    const dropped = await impossibleAfter(draft, from, (at) => session.host.stateAt(draft, at));
    const game = draft.without(dropped);
    if (dropped.size && game.record.start === before.start) game.graft(before.steps);
    else if (dropped.size) game.record.id = randomNumber();
    lost = draft.mainLine.length - game.mainLine.length;
    return game;
  });
  return lost;
}

/** @typedef {{ from: number, mend: (game: Game) => unknown }} Correction `from` is the step that changes */

/** @param {Game} game @param {string} fen @param {number} dealtTiles @returns {Correction} */
function ofStart(game, fen, dealtTiles) {
  // The uncorrected moves belong to another start.
  delete game.record.uncorrected;
  const mended = { start: withHand(fen), dealtTiles, uncorrected: undefined };
  return { from: 0, mend: ({ record }) => Object.assign(record, mended, { at: record.end }) };
}

/** @param {Session} session @param {string} fen */
export const correctFirstTiles = (session, fen) => correct(session, (game) => ofStart(game, fen, 0));

/** Names the tile that was drawn, or corrects it. @param {Session} session @param {string} draw */
export const enterTile = (session, draw) =>
  correct(session, (game) => {
    const [state, side, { lackingFirstTiles, record }] = [session.dealt, awaitedTile(session), game];
    const start = state?.kind === "trek" && side && lackingFirstTiles && startWith(state, side, draw);
    if (start) return ofStart(game, start, lackingFirstTiles - 1);
    return { from: record.at, mend: (draft) => draft.setHand(record.at, draw) };
  });

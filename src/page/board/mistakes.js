// When a move is a mistake. `tictac review` has the same rule and limits, and a test holds the two together.

/** By an estimate, a mistake gives away more than this expected score. */
const THRESHOLD = 0.1;
/** Chances come in thousandths, so values that are no further apart may be equal. */
const ROUNDING = 0.001;
const TREK_DEPTH = 2;
/** With no more tiles left than this, the search goes to the end. */
const TILES_SOLVED = 6;
const TWO_DEPTH = 4;
/** A move that loses may have had no better alternative, so the others get a deeper look. */
export const SECOND_LOOK_NODES = 1000000;

/** Whether it is no estimate. A table's draw counts as a proven one does. @param {Value} value */
export const isKnown = ({ proven, table, mate, repetition }) => proven || table || mate !== null || repetition;

/** @param {Value | undefined} value */
export const isForcedLoss = (value) => value !== undefined && isKnown(value) && value.chance === 0;

/** @param {State} state */
export function depthFor(state) {
  if (state.kind !== "trek") return TWO_DEPTH;
  const left = Object.values(state.bag).reduce((sum, tiles) => sum + tiles, 1);
  return left <= TILES_SOLVED ? left : TREK_DEPTH;
}

/** @param {Value} best @param {Value} played @param {State["kind"]} kind */
export function isMistake(best, played, kind) {
  const loss = Math.round((best.chance - played.chance) * 1e4) / 1e4;
  if (isKnown(best) && isKnown(played)) return loss > ROUNDING;
  // Beside a known draw, an estimate is of a result that may not come within the move limit.
  const isInDoubt = [best, played].some((value) => isKnown(value) && value.chance === 0.5);
  // In Tic Tac Two, an estimate is too rough to blame a move.
  return !isInDoubt && loss > THRESHOLD && (kind === "trek" || isForcedLoss(played));
}

// When a move is a mistake. `tictac review` has the same rule and limits, and a test holds the two together.

/** By an estimate, a mistake gives away more than this expected score. */
const THRESHOLD = 0.1;
/** Chances come in thousandths, so values that are no further apart may be equal. */
const ROUNDING = 0.001;
const TREK_DEPTH = 2;
/** With no more tiles left than this, the search goes to the end. */
const TILES_SOLVED = 6;
/** What looks like a mistake in Tic Tac Two may be a slower win, so it gets a deeper look. */
const TWO_DEPTHS = [4, 7];

/** Whether it is no estimate. A table's draw counts as a proven one does. @param {Value} value */
const isKnownValue = ({ proven, table, mate, repetition }) => proven || table || mate !== null || repetition;

/** The depths to search in turn, for as long as the move is a mistake only by an estimate. @param {State} state */
export function depthsFor(state) {
  if (state.kind !== "trek") return TWO_DEPTHS;
  const left = Object.values(state.bag).reduce((sum, tiles) => sum + tiles, 1);
  return [left <= TILES_SOLVED ? left : TREK_DEPTH];
}

/** @param {Value} best @param {Value} played */
export function verdictOn(best, played) {
  const isKnown = isKnownValue(best) && isKnownValue(played);
  // Beside a known draw, an estimate is of a result that may not come within the move limit.
  const isInDoubt = !isKnown && [best, played].some((value) => isKnownValue(value) && value.chance === 0.5);
  const loss = Math.round((best.chance - played.chance) * 1e4) / 1e4;
  return { isKnown, isMistake: !isInDoubt && loss > (isKnown ? ROUNDING : THRESHOLD) };
}

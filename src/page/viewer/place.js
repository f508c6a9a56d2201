// The reader's place, as the address holds it: `#player=NAME&result=won&page=2`, and with a game, `&game=17&ply=5`.

/** @returns {ReadersPlace} */
export const placeInAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** @param {ReadersPlace} place */
export function linkTo(place) {
  const given = Object.entries(place).filter(([, value]) => value !== "" && value !== undefined);
  return `#${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`;
}

/**
 * A number from the address, brought within its range.
 * @param {unknown} text @param {number} least @param {number} most
 */
export const within = (text, least, most) => Math.max(least, Math.min(most, Math.trunc(Number(text)) || 0));

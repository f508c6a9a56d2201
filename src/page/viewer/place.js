// The reader's place, as the address holds it: `#player=NAME&result=won&page=2`, and with a game, `&game=17&ply=5`.
// How far the page is scrolled is kept beside the address, in the browser's history.

/** Browsers refuse to change the address very often, as a held arrow key would. */
const ADDRESS_DELAY_MS = 200;
let timer = 0;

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

/** What scrolls. */
const views = () => [document.scrollingElement, ...document.querySelectorAll(".wide")];

/** @returns {Scrolls} */
export const scrolls = () => views().map((view) => ({ left: view?.scrollLeft, top: view?.scrollTop }));

/** @param {Scrolls} kept */
export const scrollBack = (kept) => views().forEach((view, index) => view?.scrollTo(kept[index] ?? {}));

/** @param {ReadersPlace} place */
export function remember(place) {
  clearTimeout(timer);
  history.replaceState(scrolls(), "", linkTo(place));
}

/** @param {ReadersPlace} place */
export function rememberSoon(place) {
  clearTimeout(timer);
  const from = location.hash;
  timer = setTimeout(() => location.hash === from && remember(place), ADDRESS_DELAY_MS);
}

// The list of a game's moves, in the element `#moves`. It needs record.css.

import { button, byId, html, redraw } from "./dom.js";

/**
 * @typedef {object} ListedMove
 * @property {number} at names the position after the move
 * @property {number} ply
 * @property {string} text
 * @property {Record<string, string>} [marks] attributes of its button
 * @property {ListedMove[][]} [variations] the lines that were played in its place
 */

/** The one move that Tab stops at: the one on the board, or at the start, the first. */
const tabStop = () => /** @type {HTMLElement | null} */ (document.querySelector('#moves [tabindex="0"]'));

const hasFocus = () => byId("moves").contains(document.activeElement);

/**
 * @param {ListedMove[]} moves
 * @param {number} shown the position on the board; the start is 0
 * @param {(at: number) => void} goTo
 * @param {ListedMove[][]} sequels the variations that go on from the last move
 */
export function drawMoveList(moves, shown, goTo, sequels = []) {
  const first = moves[0] ?? sequels[0]?.[0];
  /** @param {ListedMove} move @returns {HTMLElement[]} */
  function entriesOf({ at, ply, text, marks, variations = [] }) {
    const attributes = {
      ...marks,
      "aria-current": String(at === shown),
      tabindex: at === (shown || first.at) ? 0 : -1,
    };
    const entry = button(String(at), () => goTo(at), attributes, html("small", {}, String(ply)), text);
    return [entry, ...variations.map(variationOf)];
  }
  /** @param {ListedMove[]} line */
  function variationOf(line) {
    const attributes = {
      class: "variation",
      role: "group",
      "aria-label": "Variation",
      "data-key": `from-${line[0].at}`,
    };
    return html("div", attributes, ...line.flatMap(entriesOf));
  }

  const hadFocus = hasFocus();
  const entries = [...moves.flatMap(entriesOf), ...sequels.map(variationOf)];
  redraw("moves", first ? entries : [html("p", { class: "faint" }, "No moves yet.")]);
  if (hadFocus && !hasFocus()) tabStop()?.focus({ preventScroll: true });
}

/** Scrolls the list, and not the page, to the move on the board. The list's `scroll-padding` is left around it. */
export function revealMove() {
  const [list, move] = [byId("moves"), tabStop()];
  if (!move) return;
  const room = parseFloat(getComputedStyle(list).scrollPaddingTop) || 0;
  const [top, bottom] = [move.offsetTop - room, move.offsetTop + move.offsetHeight + room];
  list.scrollTop = Math.min(top, Math.max(list.scrollTop, bottom - list.clientHeight));
  if (hasFocus()) move.focus({ preventScroll: true });
}

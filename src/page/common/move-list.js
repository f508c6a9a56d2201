// The list of a game's moves, in the element `#moves`. It needs record.css.

import { button, byId, html, icon, redraw } from "./dom.js";
import { chipOf } from "./trek.js";

/**
 * @typedef {object} ListedMove
 * @property {number} at names the position after the move
 * @property {number} index as PGN counts: X's first move is 0 and O's is 1, even if O begins
 * @property {string} move
 * @property {string} [terrain] the tile that it laid
 * @property {string} [mark] such as `?!`
 * @property {string} [fault] what it cost, if it is a mistake
 * @property {string[]} [before] the comments before it
 * @property {string[]} [comments]
 * @property {ListedMove[][]} [variations] the lines that were played in its place
 */

/** Such a comment, as an engine's score, fits beside its move. */
const SHORT_COMMENT = 18;

/** A move's number as PGN writes it. @param {number} index */
export const numberOf = (index) => `${Math.floor(index / 2) + 1}${index % 2 ? "…" : "."}`;

/** The one move that Tab stops at: the one on the board, or at the start, the first. */
const tabStop = () => /** @type {HTMLElement | null} */ (document.querySelector('#moves [tabindex="0"]'));

const hasFocus = () => byId("moves").contains(document.activeElement);

/** @param {string[]} comments */
const paragraphsOf = (comments = []) => comments.map((comment) => html("p", { class: "comment" }, comment));

/**
 * @param {ListedMove[]} moves
 * @param {number} shown the position on the board; the start is 0
 * @param {(at: number) => void} goTo
 * @param {{ preface?: string[], sequels?: ListedMove[][] }} [rest] the comments before the game, and the variations
 *   that go on from its last move
 */
export function drawMoveList(moves, shown, goTo, { preface = [], sequels = [] } = {}) {
  const first = moves[0] ?? sequels[0]?.[0];
  /** @param {ListedMove} move @param {HTMLElement[]} lead @param {HTMLElement[]} tail */
  function entryOf({ at, index, move, terrain, mark, fault }, lead, tail) {
    const attributes = {
      ...(fault && { class: "mistake", title: fault }),
      "data-side": index % 2 ? "o" : "x",
      "aria-label": [numberOf(index), terrain, move, mark].filter(Boolean).join(" "),
      "aria-current": String(at === shown),
      tabindex: at === (shown || first.at) ? 0 : -1,
    };
    const words = html("span", {}, html("span", { class: "move" }, move), mark ?? "");
    return button(
      String(at),
      () => goTo(at),
      attributes,
      ...lead,
      ...(terrain ? [chipOf(terrain)] : []),
      words,
      ...tail,
    );
  }
  /** @param {ListedMove[]} line @returns {HTMLElement} */
  function variationOf(line) {
    const attributes = {
      class: "variation",
      role: "group",
      "aria-label": "Variation",
      "data-key": `from-${line[0].at}`,
    };
    const entries = line.flatMap((move, place) => {
      const isNumbered = move.index % 2 === 0 || place === 0 || line[place - 1].variations?.length;
      const entry = entryOf(move, isNumbered ? [html("small", {}, numberOf(move.index))] : [], []);
      return [
        ...paragraphsOf(move.before),
        entry,
        ...paragraphsOf(move.comments),
        ...(move.variations ?? []).map(variationOf),
      ];
    });
    return html("div", attributes, ...entries);
  }

  const entries = paragraphsOf(preface);
  // A comment or a variation breaks the row, so O's move then needs the number again.
  let isRowOpen = false;
  for (const move of moves) {
    const { index, before = [], comments = [], variations = [] } = move;
    const isShort = comments.length === 1 && comments[0].length <= SHORT_COMMENT;
    const after = [...paragraphsOf(isShort ? [] : comments), ...variations.map(variationOf)];
    const number = isRowOpen && !before.length ? [] : [html("small", { class: "number" }, numberOf(index))];
    const entry = entryOf(move, [], isShort ? [html("small", { class: "comment" }, comments[0])] : []);
    entries.push(...paragraphsOf(before), ...number, entry, ...after);
    isRowOpen = index % 2 === 0 && !after.length;
  }

  const hadFocus = hasFocus();
  const head = html("div", { class: "sides", "data-key": "sides" }, icon("x"), icon("o"));
  byId("moves").hidden = !first && !preface.length;
  redraw("moves", [head, ...entries, ...sequels.map(variationOf)]);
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

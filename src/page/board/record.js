// The game so far: its moves with the variations, and its review.

import { button, byId, html, redraw } from "../common/dom.js";
import { graphOf } from "../common/graph.js";
import { drawMoveList, numberOf, revealMove } from "../common/move-list.js";
import { terrainOf } from "../common/trek.js";
import { kindOf } from "./game.js";
import { count, dayOf, faultOf, inWords } from "./words.js";

/** @typedef {import("./game.js").Game} Game */

/** @type {Record<string, number>} */
const X_CHANCE_AT_END = { p1win: 1, p2win: 0, draw: 0.5 };

/** PGN's numbered marks. @type {Record<string, string>} */
const GLYPHS = {
  ...{ $1: "!", $2: "?", $3: "!!", $4: "??", $5: "!?", $6: "?!" },
  ...{ $10: "=", $13: "∞", $14: "⩲", $15: "⩱", $16: "±", $17: "∓", $18: "+-", $19: "-+" },
};

/** @param {Mistake} mistake */
const adviceOn = ({ better, isUnsure }) =>
  isUnsure
    ? `The board shows ${inWords(better)}, after which no forced loss was found.`
    : `The board shows the better move, ${inWords(better)}.`;

/** The game and the position that the list last scrolled to. */
let revealed = "";

/** 1 if O began the game, whose first move PGN then numbers as the second. @param {Game} game @param {State} state */
const firstIndexOf = (game, { turn }) => (game.path(game.record.at).length + Number(turn === "o")) % 2;

/** Where and when a game from a PGN was played. @param {GameRecord} record */
function occasionOf(record) {
  const { Event, Site, Round } = record.tags ?? {};
  const facts = [Event, Site, Round && `Round ${Round}`, record.opened && record.tags?.Date && dayOf(record)];
  return facts.filter(Boolean).join(" · ");
}

/** @param {Game} game @param {State} state @param {(Finding | null)[] | null} findings @param {(at: number) => void} goTo */
export function drawMoves(game, state, findings, goTo) {
  const [{ record, children, mainLine }, firstIndex] = [game, firstIndexOf(game, state)];
  /**
   * @param {number} at @param {number} ply @param {number[]} others the moves that were tried in its place
   * @returns {import("../common/move-list.js").ListedMove}
   */
  function listed(at, ply, others) {
    const mistake = at === mainLine[ply] ? findings?.[ply - 1]?.mistake : undefined;
    const { move, tile, marks = mistake ? ["?"] : [], before, comments } = record.steps[at];
    return {
      ...{ at, move, before, comments },
      index: firstIndex + ply - 1,
      terrain: terrainOf(tile),
      mark: marks.map((mark) => GLYPHS[mark] ?? mark).join(" "),
      fault: mistake && faultOf(mistake),
      variations: others.map((other) => variationFrom(other, ply)),
    };
  }
  /** @param {number} first @param {number} ply */
  function variationFrom(first, ply) {
    const moves = [];
    for (let choices = [first]; choices.length; choices = children[choices[0]])
      moves.push(listed(choices[0], ply++, choices.slice(1)));
    return moves;
  }
  const rivalsOf = (/** @type {number} */ at) => children[record.steps[at].parent].filter((other) => other !== at);
  const moves = mainLine.slice(1).map((at, index) => listed(at, index + 1, rivalsOf(at)));
  const sequels = children[record.end].map((at) => variationFrom(at, mainLine.length));
  drawMoveList(moves, record.at, goTo, { preface: record.steps[0].comments, sequels });
  redraw("occasion", [occasionOf(record)].filter(Boolean));

  // The list scrolls only when another move is shown, so that it stays where the reader has put it.
  const shown = `${record.id} ${record.at}`;
  if (shown !== revealed) revealMove();
  revealed = shown;
}

/** @param {Game} game @param {State} state @param {(Finding | null)[] | null} findings @param {(at: number) => void} goTo */
export function drawReview(game, state, findings, goTo) {
  const { record, mainLine, ply: shown, isInVariation, ending } = game;
  byId("review").hidden = !findings || !ending;
  document.body.classList.toggle("reviewing", !byId("review").hidden);
  if (!findings || !ending) return;
  const plies = mainLine.length - 1;
  const done = !findings.includes(null);
  const chances = [...findings.map((finding) => finding?.chance), X_CHANCE_AT_END[ending.result]];
  const points = chances.flatMap((chance, ply) =>
    chance === undefined || (ply === plies && !findings[ply - 1]) ? [] : { ply, lead: 2 * chance - 1 },
  );
  const isIncomplete = done && kindOf(record.rules) === "two" && findings.some((finding) => !finding?.isExact);
  const dots = points.filter(({ ply }) => findings[ply]?.mistake);
  const label = "X's chances over the game";
  const graph = graphOf({ label, plies, shown, curves: { x: points }, dots }, (ply) => goTo(mainLine[ply]));

  // The better move is named only in the position where it can be played.
  const [last, coming] = isInVariation ? [] : [findings[shown - 1]?.mistake, findings[shown]?.mistake];
  const index = firstIndexOf(game, state) + shown;
  const sentences = [
    `${ending.verdict}.`,
    done ? `${count(dots.length, "mistake")} found.` : "Reviewing the game…",
    isIncomplete && "Some moves had no exact value, so earlier mistakes may be unseen.",
    last && `\n${numberOf(index - 1)} ${faultOf(last)}`,
    coming && `\n${numberOf(index)} ${faultOf(coming)} ${adviceOn(coming)}`,
  ];
  const next = dots.find(({ ply }) => ply > shown) ?? dots[0];
  // Both are always there, so that what stands below them does not move.
  const jump = (/** @type {string} */ key, /** @type {string} */ label, /** @type {number | undefined} */ ply) =>
    button(key, () => ply !== undefined && goTo(mainLine[ply]), { "aria-disabled": String(ply === undefined) }, label);
  const buttons = [
    jump("next", "Next mistake", next?.ply),
    jump("better", last ? `Better than ${last.played.move}` : "Better move", last && shown - 1),
  ];
  redraw("review", [
    graph,
    html("div", { class: "row spread" }, ...buttons),
    html("p", { class: "faint" }, sentences.filter(Boolean).join(" ")),
  ]);
}

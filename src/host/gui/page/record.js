// The game so far: its moves with the variations, and its review.

import { byId, html, redraw } from "./dom.js";
import { graphOf } from "./graph.js";
import { drawMoveList, revealMove } from "./move-list.js";

/** @type {Record<string, number>} */
const X_CHANCE_AT_END = { p1win: 1, p2win: 0, draw: 0.5 };

/** The game and the position that the list last scrolled to. */
let revealed = "";

/** @param {import("./game.js").Game} game @param {Review | null} review @param {(at: number) => void} goTo */
export function drawMoves({ record, children }, review, goTo) {
  const findings = new Map(review?.findings.map((finding, ply) => [review.line[ply + 1], finding]));
  /** The line that begins with the first of these moves. @param {number[]} choices @param {number} ply */
  function lineOf(choices, ply) {
    /** @type {import("./move-list.js").ListedMove[]} */
    const moves = [];
    for (; choices.length; choices = children[choices[0]], ply++) {
      const [at, ...others] = choices;
      const { better, cost } = findings.get(at) ?? {};
      moves.push({
        at,
        ply,
        text: record.steps[at].move + (better ? " ?" : ""),
        marks: better ? { class: "mistake", title: `A mistake${cost && ` that ${cost}`}; ${better} was better` } : {},
        variations: others.map((other) => lineOf([other], ply)),
      });
    }
    return moves;
  }
  drawMoveList(lineOf(children[0], 1), record.at, goTo);

  // The list scrolls only when another move is shown, so that it stays where the reader has put it.
  const shown = `${record.id} ${record.at}`;
  if (shown !== revealed) revealMove();
  revealed = shown;
}

/** @param {Review | null} review @param {(at: number) => void} goTo */
export function drawReview(review, goTo) {
  byId("review").hidden = !review;
  if (!review) return;
  const { record, line, findings, result } = review;
  const [plies, shown] = [line.length - 1, line.indexOf(record.at)];
  const done = findings.length === plies;
  const chances = [...findings.map(({ chance }) => chance), ...(done ? [X_CHANCE_AT_END[result]] : [])];
  const points = chances.map((chance, ply) => ({ ply, lead: 2 * chance - 1 }));
  const mistakes = findings.flatMap(({ better, cost }, ply) => (better ? [{ better, cost, ply }] : []));
  const dots = mistakes.map(({ ply }) => points[ply]);
  const label = "X's chances over the game";
  const graph = graphOf({ label, plies, shown, curves: { x: points }, dots }, (ply) => goTo(line[ply]));

  const here = mistakes.find(({ ply }) => ply === shown || ply + 1 === shown);
  let summary = `${mistakes.length} ${mistakes.length === 1 ? "mistake" : "mistakes"} found.`;
  if (here) {
    const { move } = record.steps[line[here.ply + 1]];
    summary += ` At move ${here.ply + 1}, ${here.better} was better than ${move}${here.cost && `, which ${here.cost}`}.`;
  }
  redraw("review", [graph, html("p", { class: "faint" }, done ? summary : "Reviewing the game…")]);
}

// The scores that the two engines gave, as a graph.

import { html, svg } from "./dom.js";

/** A score of this many hundredths is drawn halfway to the edge, where a forced win is. */
const HALFWAY = 200;

/** From -1 to 1, for the side that gave the score. @param {EngineScore} score */
const heightOf = (score) => ("mate" in score ? (score.mate > 0 ? 1 : -1) : score.cp / (Math.abs(score.cp) + HALFWAY));

/**
 * @param {{ side: Side, score: EngineScore | null }[]} plies
 * @param {Record<Side, string>} names
 * @param {number} shown the number of plies played on the board
 * @param {(ply: number) => void} go
 */
export function scoreGraph(plies, names, shown, go) {
  if (!plies.some(({ score }) => score)) return [html("figcaption", {}, "The engines gave no scores.")];
  const across = (/** @type {number} */ ply) => (100 * ply) / plies.length;
  const curve = (/** @type {Side} */ by) => {
    const points = plies.flatMap(({ side, score }, ply) => (score && side === by ? `${across(ply + 1)} ${heightOf(score) * (by === "x" ? -1 : 1)}` : []));
    // The first point is given twice, so that a single score still shows.
    return svg("path", { class: `by-${by}`, d: points.length ? `M${points[0]}L${points.join("L")}` : "" });
  };
  const graph = svg(
    "svg",
    { viewBox: "-2 -1.1 104 2.2", preserveAspectRatio: "none", role: "img", "aria-label": "The engines' scores over the game" },
    svg("line", { class: "even", x2: 100 }),
    svg("line", { class: "now", x1: across(shown), x2: across(shown), y1: -1.1, y2: 1.1 }),
    curve("x"),
    curve("o"),
  );
  graph.onclick = ({ currentTarget, clientX }) => {
    const toGraph = /** @type {SVGSVGElement} */ (currentTarget).getScreenCTM()?.inverse();
    go(Math.round((new DOMPoint(clientX).matrixTransform(toGraph).x * plies.length) / 100));
  };
  const key = (/** @type {Side} */ side, /** @type {string} */ stroke) => html("span", { class: `by-${side}` }, `${stroke} ${names[side]}`);
  return [graph, html("figcaption", {}, "Scores by ", key("x", "—"), " and ", key("o", "- -"), ". Higher is better for X.")];
}

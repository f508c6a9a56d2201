// Who was ahead over a game, as a graph. A click on it goes to that ply. It needs record.css.

import { svg } from "./dom.js";

/** In percent of the graph's width and height: the room that a dot needs at an edge. */
const [SIDE_MARGIN, TOP_MARGIN] = [2.5, 7];

/** @typedef {{ ply: number, lead: number }} Point `lead` runs from -1, a win for O, to 1, a win for X */

/**
 * @typedef {object} Graph
 * @property {string} label
 * @property {number} plies the length of the game
 * @property {number} shown the ply on the board
 * @property {Partial<Record<Side, Point[]>>} curves each is drawn in its side's colour
 * @property {Point[]} [dots]
 */

/** @param {Graph} graph @param {(ply: number) => void} goTo */
export function graphOf({ label, plies, shown, curves, dots = [] }, goTo) {
  const plyWidth = (100 - 2 * SIDE_MARGIN) / plies;
  const x = (/** @type {number} */ ply) => SIDE_MARGIN + ply * plyWidth;
  const y = (/** @type {number} */ lead) => 50 - lead * (50 - TOP_MARGIN);
  const paths = Object.entries(curves).map(([side, points]) => {
    const places = points.map(({ ply, lead }) => `${x(ply)} ${y(lead)}`);
    // The first point is given twice, so that a single one still shows.
    return svg("path", { class: `by-${side}`, d: places.length ? `M${places[0]}L${places.join("L")}` : "" });
  });

  const graph = svg(
    "svg",
    { class: "graph", role: "img", "aria-label": label },
    svg("line", { class: "even", x2: "100%", y1: "50%", y2: "50%" }),
    svg("line", { class: "now", x1: `${x(shown)}%`, x2: `${x(shown)}%`, y2: "100%" }),
    svg("text", { x: `${SIDE_MARGIN}%`, dx: 4, y: 14 }, "X ahead"),
    svg("text", { x: `${SIDE_MARGIN}%`, dx: 4, y: "100%", dy: -6 }, "O ahead"),
    // Only the curves are stretched to fit, so that words and dots keep their shape.
    svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, ...paths),
    ...dots.map(({ ply, lead }) => svg("circle", { cx: `${x(ply)}%`, cy: `${y(lead)}%`, r: 4.5 })),
  );
  graph.onclick = ({ currentTarget, clientX }) => {
    const { left, width } = /** @type {Element} */ (currentTarget).getBoundingClientRect();
    const ply = Math.round(((100 * (clientX - left)) / width - SIDE_MARGIN) / plyWidth);
    goTo(Math.max(0, Math.min(plies, ply)));
  };
  return graph;
}

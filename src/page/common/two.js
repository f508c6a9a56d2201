// How a state of Tic Tac Two looks.

import { button, html, icon } from "./dom.js";

/** @param {TwoState} state @returns {Scene} */
export function twoScene({ size, cells, grid, line }) {
  const draw = (/** @type {TwoState["cells"][number]} */ cell) => ({
    ...cell,
    label: `${cell.square}, ${cell.piece?.toUpperCase() ?? "empty"}${cell.in_grid ? ", in the grid" : ""}`,
    classes: [cell.in_grid ? "inside" : "outside", line?.includes(cell.square) ? "winning" : ""],
    content: [html("span", { class: "name" }, cell.square), ...(cell.piece ? [icon(cell.piece)] : [])],
  });
  return { left: 0, bottom: 0, span: size, cells: cells.map(draw), frame: grid };
}

/** @param {TwoState} state @param {Side} side */
export const twoStanding = ({ reserves }, side) => [
  html("span", {}, html("b", {}, String(reserves[side])), " in reserve"),
];

/** @param {TwoState} state @param {(fen: string) => void} begin */
export function twoStarts({ starts, start, size }, begin) {
  // Another size gets a new element, as the server's policy lets no redraw copy a style.
  const picker = html("div", {
    class: "grid-starts",
    role: "group",
    "aria-label": "New game, with the grid on",
    "data-key": size,
  });
  picker.style.setProperty("--across", String(size - 2));
  for (const { square, fen } of [...starts].sort((a, b) => b.y - a.y || a.x - b.x)) {
    picker.append(button(square, () => begin(fen), { "aria-pressed": String(fen === start) }, square));
  }
  return [html("span", {}, "New game, with the grid on"), picker];
}

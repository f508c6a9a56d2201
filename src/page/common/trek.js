// How a state of Trek looks.

import { button, field, html, icon } from "./dom.js";

const SMALLEST_SPAN = 6;
const TERRAINS = ["desert", "forest", "grassland", "lake", "mountain"];

/** @param {string} [draw] such as `+g` */
export const terrainOf = (draw) => TERRAINS.find((terrain) => terrain[0] === draw?.[1]);

/** @param {string} terrain */
export const chipOf = (terrain) => html("span", { class: `chip ${terrain}`, title: terrain }, icon(terrain));

/** The view is the smallest square that holds the table and its rim. @param {TrekState} state @returns {Scene} */
export function trekScene({ cells, open, moves }) {
  const extent = (/** @type {"x" | "y"} */ axis) =>
    [Math.min, Math.max].map((end) =>
      end(...(cells.length > 1 ? cells : [...cells, ...open]).map((cell) => cell[axis])),
    );
  const [[left, right], [bottom, top]] = [extent("x"), extent("y")];
  const span = Math.max(SMALLEST_SPAN, right - left + 3, top - bottom + 3);

  const tiles = cells.map((tile) => ({
    ...tile,
    label: `${tile.square}, ${tile.side.toUpperCase()}'s ${tile.terrain}${tile.fire ? `, with a fire worth ${tile.worth}` : ""}`,
    classes: ["tile", tile.terrain],
    content: [
      icon(tile.terrain),
      icon(tile.side),
      ...(tile.fire ? [html("span", { class: "fire" }, icon("fire"), String(tile.worth))] : []),
    ],
  }));
  const openings = open.map((place) => {
    const lights = moves.some(({ to, fire }) => fire && to === place.square);
    const content = [html("span", { class: "name" }, place.square), ...(lights ? [icon("fire")] : [])];
    return { ...place, label: `${place.square}${lights ? ", lights a fire" : ""}`, classes: ["open"], content };
  });
  return {
    left: (left + right + 1 - span) / 2,
    bottom: (bottom + top + 1 - span) / 2,
    span,
    cells: [...tiles, ...openings],
    frame: null,
  };
}

/** @param {TrekState} state @param {Side} side */
export const trekStanding = ({ score, fires_left }, side) => [
  html("span", {}, html("b", {}, String(score[side])), " points"),
  html(
    "span",
    { class: "fires" },
    icon("fire"),
    `${fires_left[side]} ${fires_left[side] === 1 ? "fire" : "fires"} left`,
  ),
];

/** The tile in hand and the bag; or, given `enter`, a button for each tile that could have been drawn.
 * @param {TrekState} state @param {((draw: string) => void) | null} enter */
export function trekSupply({ hand, bag, draws }, enter) {
  if (enter) {
    return draws.map(({ terrain, draw }) => {
      const marks = { class: `supply ${terrain === hand ? "hand" : ""}`, "aria-pressed": String(terrain === hand) };
      return button(
        terrain,
        () => enter(draw),
        marks,
        chipOf(terrain),
        terrain,
        html("small", {}, `${bag[terrain]} left`),
      );
    });
  }
  const counts = Object.entries(bag).map(([terrain, count]) =>
    html(
      "span",
      { class: `supply ${count ? "" : "spent"}`, role: "img", "aria-label": `${count} ${terrain}` },
      chipOf(terrain),
      String(count),
    ),
  );
  const inHand = hand
    ? [html("span", { class: "supply hand" }, chipOf(hand), html("span", {}, html("small", {}, "In hand"), hand))]
    : [];
  return [...inHand, html("span", { class: "bag" }, html("small", {}, "Bag"), ...counts)];
}

/**
 * @param {TrekState} state @param {string} start this game's, with no tile in hand @param {(fen: string) => void} begin
 * @param {((fen: string) => void) | null} correct for a game with a real bag
 */
export function trekStarts({ starts }, start, begin, correct) {
  const options = starts.map(({ terrains, fen }) =>
    html("option", { value: fen }, `X ${terrains[0]}, O ${terrains[1]}`),
  );
  const picker = html("select", { id: "first-tiles", "aria-label": "First tiles", "data-key": "tiles" }, ...options);
  options[starts.findIndex(({ fen }) => fen === start)]?.setAttribute("selected", "");
  const chosen = () => field("first-tiles").value;
  return [
    picker,
    button("begin", () => begin(chosen()), {}, "Start with these tiles"),
    ...(correct ? [button("correct", () => correct(chosen()), {}, "Correct this game's first tiles")] : []),
  ];
}

// One game, stepped through on the board.

import { Board } from "../common/board.js";
import { button, byId, html, icon, redraw } from "../common/dom.js";
import { fragmentOf } from "../common/formats.js";
import { graphOf } from "../common/graph.js";
import { drawMoveList, numberOf } from "../common/move-list.js";
import { terrainOf, trekStanding, trekSupply } from "../common/trek.js";
import { twoStanding } from "../common/two.js";

/** The list of moves shows only so many plies each way, as a game may have 100,000. */
const PLIES_LISTED = 1000;
/** A score of this many hundredths is drawn halfway to the graph's edge, where a forced win is. */
const HALFWAY = 200;

const SCORE = new Intl.NumberFormat("en", { minimumFractionDigits: 2, signDisplay: "exceptZero" });

const board = new Board(byId("board"));

/** @param {string} file @returns {Promise<GameBatch>} */
export function loadBatch(file) {
  return new Promise((resolve, reject) => {
    const script = html("script", { src: `games/${file}` });
    script.addEventListener("games", (event) => resolve(/** @type {CustomEvent} */ (event).detail));
    script.onload = script.onerror = () => {
      script.remove();
      reject(new Error(`The file games/${file}, which holds this game, could not be loaded. Try reloading the page.`));
    };
    document.head.append(script);
  });
}

/**
 * The state after some plies: the facts that then hold, put together.
 * @param {RunIndex} run @param {GameBatch} batch @param {StoredGame} game @param {number} ply
 */
function stateAt({ kind }, { facts }, game, ply) {
  const holding = new Set(game.start);
  for (const [, changes] of game.plies.slice(0, ply))
    for (const fact of changes) if (!holding.delete(fact)) holding.add(fact);
  /** @type {Record<string, any>} */
  const state = { kind, moves: [], open: [], draws: [], last: null, hand: null };
  for (const [key, value] of [...holding].flatMap((fact) => Object.entries(facts[fact]))) {
    if (Array.isArray(value)) state[key] = [...(state[key] ?? []), ...value];
    else state[key] = typeof value === "object" ? { ...state[key], ...value } : value;
  }
  // The facts come in no order, and the terrains would change places.
  state.bag &&= Object.fromEntries(Object.entries(state.bag).sort());
  return /** @type {State} */ (state);
}

/** From -1 to 1, for the side that gave the score. @param {EngineScore} score */
const leadOf = (score) => ("mate" in score ? (score.mate > 0 ? 1 : -1) : score.cp / (Math.abs(score.cp) + HALFWAY));

/** What the mover said of a ply. Like the graph, it gives the score from X's side. @param {ReplayedPly} ply */
function reportOf({ side, score, depth, ms }) {
  if (ms === null) return "It comes from the opening book.";
  const sign = side === "x" ? 1 : -1;
  const forced = (/** @type {number} */ moves) =>
    `${moves > 0 === (side === "x") ? "X" : "O"} wins${moves ? ` in ${Math.abs(moves)}` : ""}`;
  const facts = [
    score &&
      ("mate" in score ? `Score: ${forced(score.mate)}` : `Score for X: ${SCORE.format((sign * score.cp) / 100)}`),
    depth !== null && `Depth: ${depth}`,
    `Time: ${ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(1)} s`}`,
  ];
  return facts.filter(Boolean).join(" · ");
}

/**
 * @param {ReplayedPly[]} plies
 * @param {Record<Side, string>} names
 * @param {number} shown
 * @param {(ply: number) => void} go
 */
function drawScores(plies, names, shown, go) {
  if (!plies.some(({ score }) => score))
    return redraw("graph", [html("figcaption", {}, "The engines gave no scores.")]);
  const curve = (/** @type {Side} */ by, /** @type {number} */ sign) =>
    plies.flatMap(({ ply, side, score }) => (score && side === by ? { ply, lead: sign * leadOf(score) } : []));
  const curves = { x: curve("x", 1), o: curve("o", -1) };
  const key = (/** @type {Side} */ side, /** @type {string} */ stroke) =>
    html("span", { class: `by-${side}` }, `${stroke} ${names[side]}`);
  redraw("graph", [
    graphOf({ label: "The engines' scores over the game", plies: plies.length, shown, curves }, go),
    html("figcaption", {}, "Scores by ", key("x", "—"), " and ", key("o", "- -"), "."),
  ]);
}

/** @param {ReplayedPly[]} plies @param {number} shown @param {(ply: number) => void} go */
function drawMoves(plies, shown, go) {
  const listed = plies.slice(Math.max(0, shown - PLIES_LISTED), shown + PLIES_LISTED);
  const moves = listed.map(({ ply, index, words, terrain }) => ({
    at: ply,
    index,
    move: words.split(" ")[0],
    terrain,
  }));
  drawMoveList(moves, shown, go);
}

/**
 * @param {RunIndex} run
 * @param {GameRow} row
 * @param {GameBatch} batch
 * @param {StoredGame} game
 * @param {number} shown
 * @param {(ply: number) => void} go
 */
export function drawReplay(run, row, batch, game, shown, go) {
  const notes = game.forfeit ? [html("p", { class: "warning" }, game.forfeit)] : [];
  redraw("outcome", [html("p", { id: "verdict" }, game.verdict), ...notes]);
  byId("game").hidden = false;

  const [state, last] = [stateAt(run, batch, game, shown), game.plies.length];
  board.draw(state);
  const seat = (/** @type {Side} */ side) => {
    const standing = state.kind === "two" ? twoStanding(state, side) : trekStanding(state, side);
    const moves = state.turn === side && (shown < last || game.forfeit);
    return html(
      "div",
      { class: moves ? "seat to-move" : "seat" },
      icon(side),
      html("strong", { title: row[side] }, row[side]),
      ...standing,
    );
  };
  redraw("seats", [seat("x"), seat("o")]);
  redraw("supply", state.kind === "trek" ? trekSupply(state, null) : []);

  const start = stateAt(run, batch, game, 0);
  /** @type {ReplayedPly[]} */
  const plies = game.plies.map(([words, , score, depth, ms], before) => {
    const index = before + Number(start.turn === "o");
    const terrain = before ? terrainOf(game.plies[before - 1][0].split(" ")[1]) : "hand" in start && start.hand;
    return {
      ply: before + 1,
      index,
      side: index % 2 ? "o" : "x",
      words,
      terrain: terrain || undefined,
      score,
      depth,
      ms,
    };
  });
  const played = plies[shown - 1];
  const caption = played
    ? `${played.side.toUpperCase()} played ${numberOf(played.index)} ${played.words}`
    : "The start";
  redraw("said", [caption, html("small", {}, played ? reportOf(played) : "The arrow keys step through the game.")]);
  drawScores(plies, row, shown, go);
  drawMoves(plies, shown, go);
  const steps = Object.entries({ Start: 0, Back: Math.max(0, shown - 1), Next: Math.min(last, shown + 1), End: last });
  redraw(
    "steps",
    steps.map(([name, ply]) => button(name, () => go(ply), { "aria-disabled": String(ply === shown) }, name)),
  );

  const position = `fen ${game.fen}${last ? " moves " : ""}${plies.map(({ words }) => words).join(" ")}`;
  const { x, o, result, reason } = row;
  const shared = { rules: run.game, moveLimit: game.limit, names: { x, o }, position, realBag: false, result, reason };
  document.getElementById("analyse")?.setAttribute("href", `index.html${fragmentOf(shared, shown)}`);
}

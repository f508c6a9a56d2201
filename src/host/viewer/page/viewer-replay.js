// One game, stepped through on the board.

import { Board } from "./board.js";
import { button, byId, html, icon, redraw } from "./dom.js";
import { trekStanding, trekSupply } from "./trek.js";
import { twoStanding } from "./two.js";
import { scoreGraph } from "./viewer-graph.js";

/** The list of moves shows only so many plies each way, as a game may have 100,000. */
const PLIES_LISTED = 1000;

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

/** The state after some plies: the facts that then hold, put together. @param {RunIndex} run @param {GameBatch} batch @param {StoredGame} game @param {number} ply */
function stateAt({ kind }, { facts }, game, ply) {
  const holding = new Set(game.start);
  for (const [, changes] of game.plies.slice(0, ply)) for (const fact of changes) if (!holding.delete(fact)) holding.add(fact);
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

/** Scrolls the list of moves, and not the page, to the move on the board. */
export function revealMove() {
  const [list, move] = [byId("moves"), /** @type {HTMLElement | null} */ (document.querySelector('#moves [aria-current="true"]'))];
  const [top, height] = [move?.offsetTop ?? 0, move?.offsetHeight ?? 0];
  list.scrollTop = Math.max(top + 2 * height - list.clientHeight, Math.min(list.scrollTop, top - height));
  if (list.contains(document.activeElement)) move?.focus({ preventScroll: true });
}

/** @param {{ side: Side, words: string }[]} plies @param {number} shown @param {(ply: number) => void} go */
function moveList(plies, shown, go) {
  const [skipped, first] = [plies[0]?.side === "o" ? 1 : 0, Math.max(0, shown - PLIES_LISTED)];
  return plies.slice(first, shown + PLIES_LISTED).flatMap(({ side, words }, offset) => {
    const ply = first + offset + 1;
    const number = html("span", {}, String(Math.ceil((ply + skipped) / 2)));
    const before = side === "x" ? [number] : offset === 0 ? [number, html("span")] : [];
    const tabindex = ply === Math.max(1, shown) ? 0 : -1;
    return [...before, button(String(ply), () => go(ply), { "aria-current": String(ply === shown), tabindex }, words)];
  });
}

/** @param {RunIndex} run @param {GameRow} row @param {GameBatch} batch @param {StoredGame} game @param {number} shown @param {(ply: number) => void} go */
export function drawReplay(run, row, batch, game, shown, go) {
  const notes = [game.forfeit, game.flaw].flatMap((note) => (note ? html("p", { class: "warning" }, note) : []));
  redraw("outcome", [html("p", { id: "verdict" }, game.verdict), ...notes]);
  byId("game").hidden = game.start.length === 0;
  if (game.start.length === 0) return;

  const [state, last] = [stateAt(run, batch, game, shown), game.plies.length];
  board.draw(state);
  const seat = (/** @type {Side} */ side) => {
    const standing = state.kind === "two" ? twoStanding(state, side) : trekStanding(state, side);
    const moves = state.turn === side && (shown < last || game.forfeit);
    return html("div", { class: moves ? "seat to-move" : "seat" }, icon(side), html("strong", { title: row[side] }, row[side]), ...standing);
  };
  redraw("seats", [seat("x"), seat("o")]);
  redraw("supply", state.kind === "trek" ? trekSupply(state, null) : []);

  /** @type {Side[]} */
  const order = stateAt(run, batch, game, 0).turn === "x" ? ["x", "o"] : ["o", "x"];
  const plies = game.plies.map(([words, , said, score], ply) => ({ side: order[ply % 2], words, said, score }));
  const played = plies[shown - 1];
  const caption = played ? `Ply ${shown} of ${last}: ${played.side.toUpperCase()} played ${played.words}` : "The start";
  redraw("said", [caption, html("small", {}, played?.said ?? "The arrow keys step through the game.")]);
  redraw("graph", scoreGraph(plies, row, shown, go));
  redraw("moves", moveList(plies, shown, go));
  const steps = Object.entries({ Start: 0, Back: Math.max(0, shown - 1), Next: Math.min(last, shown + 1), End: last });
  redraw("steps", steps.map(([name, ply]) => button(name, () => go(ply), { "aria-disabled": String(ply === shown) }, name)));

  const position = `fen ${game.fen}${last ? " moves " : ""}${plies.map(({ words }) => words).join(" ")}`;
  const fields = Object.entries({ game: run.game, position, limit: game.limit, ply: shown, x: row.x, o: row.o });
  document.getElementById("analyse")?.setAttribute("href", `index.html#${fields.map(([key, value]) => `${key}=${encodeURIComponent(value)}`).join("&")}`);
}

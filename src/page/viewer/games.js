// The list of games, with its filters.

import { field, html, redraw } from "../common/dom.js";
import { SCORES } from "../common/formats.js";
import { linkTo, within } from "./place.js";

const GAMES_A_PAGE = 100;

/** @param {GameRow} game */
const sidesOf = ({ x, o, result }) =>
  result === "draw" ? {} : result === "p1win" ? { winner: x, loser: o } : { winner: o, loser: x };

/**
 * Each choice of result: its label, and its test of a game.
 * @param {ReadersPlace} place @returns {Map<string, [string, (game: GameRow) => boolean]>}
 */
function resultsFor({ player }) {
  /** @type {[string, [string, (game: GameRow) => boolean]][]} */
  const ofPlayer = [
    ["won", ["Won", (game) => sidesOf(game).winner === player]],
    ["lost", ["Lost", (game) => sidesOf(game).loser === player]],
    ["forfeit-lost", ["Lost by forfeit", (game) => game.forfeit && sidesOf(game).loser === player]],
  ];
  return new Map([
    ["", ["Any", () => true]],
    ...(player ? ofPlayer : []),
    ["draw", ["Drawn", (game) => game.result === "draw"]],
    ["p1win", ["X won", (game) => game.result === "p1win"]],
    ["p2win", ["O won", (game) => game.result === "p2win"]],
    ["forfeit", ["Forfeited", (game) => game.forfeit]],
  ]);
}

/** The games that pass the filters. @param {RunIndex} run @param {ReadersPlace} place */
export function gamesAt(run, place) {
  const passes = resultsFor(place).get(String(place.result))?.[1] ?? (() => true);
  const names = [place.player, place.opponent].filter(Boolean);
  return run.games.filter((game) => names.every((name) => name === game.x || name === game.o) && passes(game));
}

/** @param {number} position a game's place among those that pass the filters */
export const pageOf = (position) => Math.floor(position / GAMES_A_PAGE) + 1;

/** @param {string} id @param {string[][]} choices each a value and its label @param {unknown} chosen */
function drawFilter(id, choices, chosen) {
  redraw(
    id,
    choices.map(([value, label]) => html("option", { value, "data-key": value }, label)),
  );
  const value = choices.find(([value]) => value === chosen)?.[0] ?? "";
  // Setting it needlessly would disturb a list that is open.
  if (field(id).value !== value) field(id).value = value;
}

/** @param {GameRow} game @param {ReadersPlace} place */
function gameRow(game, place) {
  const href = linkTo({ ...place, page: "", game: game.id });
  // The whole row is the link, but the keyboard stops at it only once.
  const cell = (/** @type {string} */ kind, /** @type {string} */ text) =>
    html("td", { class: kind }, html("a", { href, tabindex: -1 }, text));
  const engine = (/** @type {string} */ name) => cell(name === sidesOf(game).winner ? "engine won" : "engine", name);
  const cells = [
    engine(game.x),
    engine(game.o),
    cell("", SCORES[game.result]),
    cell("text", game.reason),
    cell("", String(game.plies)),
  ];
  return html(
    "tr",
    { "data-key": game.id },
    html("td", {}, html("a", { href, "aria-label": `Game ${game.id}` }, String(game.id))),
    ...cells,
  );
}

/** @param {RunIndex} run @param {ReadersPlace} place */
export function drawGames(run, place) {
  const named = [...run.engines, place.player, place.opponent].filter(Boolean).map(String);
  const anyOf = (/** @type {unknown} */ other) => [
    ["", "Any"],
    ...[...new Set(named)].filter((name) => name !== other).map((name) => [name, name]),
  ];
  drawFilter("player", anyOf(place.opponent), place.player);
  drawFilter("opponent", anyOf(place.player), place.opponent);
  drawFilter(
    "result",
    [...resultsFor(place)].map(([value, [label]]) => [value, label]),
    place.result,
  );

  const games = gamesAt(run, place);
  const pages = pageOf(games.length - 1);
  const page = within(place.page, 1, pages);
  const first = (page - 1) * GAMES_A_PAGE;
  const shown = games.slice(first, first + GAMES_A_PAGE);
  const turn = (/** @type {string} */ label, /** @type {number} */ to) =>
    html("a", to === page || to < 1 || to > pages ? {} : { href: linkTo({ ...place, page: to }) }, label);
  const range = html(
    "span",
    { role: "status" },
    games.length ? `${first + 1} to ${first + shown.length} of ${games.length}` : "No games",
  );
  redraw("pages", [
    ...(pages > 1 ? [turn("First", 1), turn("Previous", page - 1), turn("Next", page + 1), turn("Last", pages)] : []),
    range,
    ...(run.walkovers ? [html("small", {}, "Games against those who sat out count, but were not played.")] : []),
  ]);

  const columns = Object.entries({ Game: "", X: "text", O: "text", Result: "", Reason: "text", Moves: "" });
  const head = html("tr", {}, ...columns.map(([name, kind]) => html("th", { scope: "col", class: kind }, name)));
  redraw("games", [head, ...shown.map((game) => gameRow(game, place))]);
}

// The viewer of a run. A site holds the run's index in its page; `gui --run` is asked for it again and again.

import { byId, field, html, redraw } from "../common/dom.js";
import { revealMove } from "../common/move-list.js";
import { drawGames, gamesAt, pageOf } from "./games.js";
import { linkTo, placeInAddress, remember, rememberSoon, scrollBack, scrolls, within } from "./place.js";
import { drawReplay, loadBatch } from "./replay.js";
import { drawTables, findInTables, titleOf } from "./tables.js";

const SHORTEST_PAUSE_MS = 1000;
/** Reading a large run takes time from its engines, so each look is followed by a pause this many times as long. */
const PAUSE_FACTOR = 4;

/** @type {RunIndex | null} */
let run = null;
/**
 * The index that the tables show. A large crosstable is slow to draw, so it waits until it is seen.
 * @type {RunIndex | null}
 */
let tabulated = null;
let place = placeInAddress();
/** The batch that was last asked for. @type {{ file: string, batch?: GameBatch, failure?: string } | null} */
let loaded = null;
/** How many plies the open game has, and how many of them are on the board. */
let [plies, shown] = [0, 0];
/** @type {Scrolls} */
let overviewScrolls = [];

/** @param {number} ply */
function go(ply) {
  place.ply = within(ply, 0, plies);
  draw();
  revealMove();
  rememberSoon(place);
}

/** @param {string} file */
async function load(file) {
  const wanted = (loaded = { file });
  Object.assign(
    wanted,
    await loadBatch(file).then(
      (batch) => ({ batch }),
      (error) => ({ failure: error.message }),
    ),
  );
  draw();
  revealMove();
}

/** @param {RunIndex} run */
function drawGame(run) {
  const [id, games] = [Number(place.game), gamesAt(run, place)];
  const [row, position] = [run.games.find((game) => game.id === id), games.findIndex((game) => game.id === id)];
  const filters = { ...place, game: "", ply: "" };
  const neighbour = (/** @type {string} */ label, /** @type {GameRow | undefined} */ game) =>
    html("a", game ? { href: linkTo({ ...filters, game: game.id }) } : {}, label);
  const back = html(
    "a",
    { href: linkTo({ ...filters, page: pageOf(position) > 1 ? pageOf(position) : "" }) },
    "← All games",
  );
  redraw("around", [
    back,
    neighbour("Previous game", games[position - 1]),
    neighbour("Next game", games[position + 1]),
  ]);
  document.title = row ? `Game ${id}: ${row.x} against ${row.o}` : `This run has no game ${place.game}`;
  redraw("players", [document.title]);

  if (row && loaded?.file !== row.file) load(row.file);
  const game = row && loaded?.batch?.games.find((game) => game.id === id);
  if (row && loaded?.batch && game) {
    plies = game.plies.length;
    // A forfeit opens where it happened.
    shown = within(place.ply ?? (game.forfeit ? plies : 0), 0, plies);
    drawReplay(run, row, loaded.batch, game, shown, go);
  } else {
    byId("game").hidden = true;
    redraw("outcome", row ? [html("p", {}, loaded?.failure ?? "Loading…")] : []);
  }
}

function draw() {
  if (!run) return;
  byId("overview").hidden = Boolean(place.game);
  byId("replay").hidden = !place.game;
  if (place.game) return drawGame(run);
  if (tabulated !== run) drawTables(run);
  tabulated = run;
  findInTables(String(place.find ?? ""));
  drawGames(run, place);
  const news = document.querySelector("#sprt:not(.undecided) h2") ?? byId("progress");
  document.title = `${news.textContent}: ${titleOf(run)}, ${run.game}`;
}

/** @param {RunIndex} index */
function show(index) {
  const isFirst = !run;
  run = index;
  if (loaded?.failure) loaded = null;
  draw();
  if (!isFirst || place.game) return;
  if (history.state) scrollBack(history.state);
  else if (place.player || place.result || place.page) byId("list").scrollIntoView();
}

/** Asks for the run until the page is closed. Trouble is shown beside the last good view. */
async function follow() {
  let tag = null;
  for (;;) {
    const began = performance.now();
    let trouble = "";
    try {
      const response = await fetch("run.json");
      const text = await response.text();
      if (!response.ok) trouble = `Waiting for the run, which cannot be read yet: ${text}.`;
      else if (response.headers.get("ETag") !== tag) show(JSON.parse(text));
      tag = response.headers.get("ETag");
    } catch (error) {
      trouble = "The server does not answer. Is tictac gui still running?";
      console.warn(error);
    }
    redraw("trouble", [trouble]);
    byId("trouble").hidden = !trouble;
    await new Promise((resolve) =>
      setTimeout(resolve, Math.max(SHORTEST_PAUSE_MS, PAUSE_FACTOR * (performance.now() - began))),
    );
    if (document.hidden)
      await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
  }
}

history.scrollRestoration = "manual";
addEventListener("hashchange", () => {
  const wasGame = Boolean(place.game);
  if (!wasGame) overviewScrolls = scrolls();
  place = placeInAddress();
  draw();
  if (place.game) revealMove();
  // Only an address that the reader has come back to has a state.
  if (history.state) scrollBack(history.state);
  else if (wasGame !== Boolean(place.game)) scrollBack(wasGame ? overviewScrolls : [{ top: 0 }]);
  rememberSoon(place);
});
addEventListener("scroll", () => rememberSoon(place), { capture: true });
for (const leaving of ["click", "change"]) addEventListener(leaving, () => run && remember(place), { capture: true });

byId("tables").addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("a")) byId("list").scrollIntoView();
});
byId("tables").addEventListener("input", () => {
  place.find = field("find").value;
  draw();
  rememberSoon(place);
});

for (const id of ["player", "opponent", "result"]) {
  byId(id).addEventListener("change", () => (location.hash = linkTo({ ...place, [id]: field(id).value, page: 1 })));
}

addEventListener("keydown", (event) => {
  const ply = { ArrowLeft: shown - 1, ArrowRight: shown + 1, Home: 0, End: plies }[event.key];
  if (!place.game || ply === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  go(ply);
});

const embedded = document.getElementById("index")?.textContent;
if (embedded) show(JSON.parse(embedded));
else follow();

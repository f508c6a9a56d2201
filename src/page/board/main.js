// Wires the controls to the session, and draws the page from it.

import { Board } from "../common/board.js";
import { button, byId, field, html, redraw } from "../common/dom.js";
import { parseFragment } from "../common/formats.js";
import { trekSupply } from "../common/trek.js";
import { Analyst, badgeOf } from "./analysis.js";
import { Game, kindOf } from "./game.js";
import { Host } from "./host.js";
import { complain, guarded, tell } from "./messages.js";
import { openSource } from "./opening.js";
import { correcting, drawSetup, wirePanels } from "./panels.js";
import { drawPlayers, wirePlayers } from "./players.js";
import { ProtocolPanel } from "./protocol.js";
import { enterTile } from "./real-bag.js";
import { drawRecent } from "./recent.js";
import { drawReview, drawMoves } from "./record.js";
import { engineNames } from "./server.js";
import { Session } from "./session.js";
import { Library } from "./storage.js";
import { wireTabs } from "./tabs.js";
import { wireTransfer } from "./transfer.js";
import { Turns, whoMoves } from "./turns.js";
import { LEGENDS, statusOf, whyNot } from "./words.js";

/** @type {Record<string, number>} */
const LIST_KEYS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity };

const protocol = new ProtocolPanel();
/** @type {EngineEvents} */
const events = {
  log: ({ name, role, isBot }, line) => protocol.add(`${role}: ${name}`, `${role} ${line}`, isBot),
  failed: complain,
};
const host = new Host(events);
const turns = new Turns(host, events);
const analyst = new Analyst({ ...events, changed: drawSoon });
/** @type {Library} */
const library = new Library(() => session.catchUp().then(() => drawRecent(session, library), complain));
/** @type {Session} */
const session = new Session(host, { newer: (record) => library.newerThan(record), shown });
const board = new Board(byId("board"), {
  play: guarded((move) => session.play(move)),
  refuse: guarded(async (clicks) => complain(await whyNot(session, clicks))),
  changed: drawSoon,
});
const goTo = guarded((/** @type {number} */ at) => session.goTo(at));
const step = guarded((/** @type {number} */ plies) => session.step(plies));
const pressTile = correcting((draw) => enterTile(session, draw), "as a variation");
/** The players change sides. Trek gets new first tiles. */
const rematch = guarded(() => {
  const { rules, start, moveLimit, players } = session.game.record;
  const position = kindOf(rules) === "trek" ? "startpos" : `fen ${start}`;
  return session.begin(rules, position, { moveLimit, players: { x: players.o, o: players.x } });
});
const wake = guarded(() => session.set({ paused: false }));
const analyse = (wantsHint = false) => analyst.follow(session, field("analyse").checked, wantsHint).catch(complain);

/** The names of the engines on offer. @type {string[]} */
let engines = [];
let drawPending = false;
let drawnSetup = "";

/** Follows each change of the session. */
function shown() {
  try {
    library.save(session.game.record, session.arrival === "opening" || session.arrival === "another tab");
  } catch {
    const advice = "Delete some of the recent games, or keep this one with Save as a file.";
    complain(`The browser's storage is full or switched off. ${advice}`);
  }
  drawAll();
  turns.follow(session);
}

function drawSoon() {
  if (!drawPending) requestAnimationFrame(draw);
  drawPending = true;
}

/** Draws all that an engine's report or a selection can change. */
function draw() {
  drawPending = false;
  const { state, game } = session;
  if (!state) return;
  const values = new Map([...analyst.values].map(([move, value]) => [move, badgeOf(value, state.kind)]));
  const mover = whoMoves(session);
  board.draw(state, {
    active: mover !== null && mover !== "engine",
    values,
    hint: analyst.hint ?? analyst.mistakeAt(game)?.better.move,
  });
  const [headline, ...notes] = statusOf(session, state, board.selected, analyst);
  const isIdle = (mover === "idle engine" || mover === "another tab") && !game.step.ending;
  const offers = [
    ...(isIdle ? [button("wake", wake, {}, "Let the engine move")] : []),
    ...(game.ending && game.record.at === game.record.end
      ? [button("rematch", rematch, { id: "rematch" }, "Rematch")]
      : []),
  ];
  redraw("status", [html("b", {}, headline), ...notes.map((note) => ` ${note}`), " ", ...offers]);
  drawMoves(game, state, analyst.findings, goTo);
  drawReview(game, state, analyst.findings, goTo);
  byId("legend").hidden = !field("analyse").checked;
  redraw("legend", [LEGENDS[state.kind]]);
}

function drawAll() {
  const { state, game } = session;
  if (!state) return;
  const { id, start, at, end, paused, realBag } = game.record;
  analyse();
  draw();
  drawPlayers(session, state, engines);
  drawRecent(session, library);
  const setup = [id, start, realBag].join();
  if (setup !== drawnSetup) drawSetup(session, state);
  drawnSetup = setup;
  redraw("supply", state.kind === "trek" ? trekSupply(state, realBag && !state.verdict ? pressTile : null) : []);
  document.body.classList.toggle("past", at !== end);
  for (const id of ["first", "back", "undo"]) byId(id).ariaDisabled = String(at === 0);
  byId("forward").ariaDisabled = String(at === game.line().at(-1));
  byId("last").ariaDisabled = String(at === end);
  byId("promote").hidden = !game.isInVariation && (at === end || !game.step.ending);
  byId("hint").ariaDisabled = String(state.moves.length === 0);
  redraw("pause", [paused ? "Resume" : "Pause"]);
}

function wireButtons() {
  byId("new-game").onclick = byId("rule-set").onchange = guarded(async () => {
    const hadMoves = session.game.record.steps.length > 1;
    await session.begin(field("rule-set").value);
    tell(hadMoves ? "A new game. The last one is kept under Recent games." : "A new game.");
  });
  for (const [id, plies] of Object.entries({ first: -Infinity, back: -1, forward: 1, last: Infinity }))
    byId(id).onclick = () => step(plies);
  byId("undo").onclick = guarded(() => session.undo());
  byId("promote").onclick = guarded(() => session.promote());
  byId("hint").onclick = guarded(async () =>
    session.state?.moves.length ? analyse(true) : complain(await whyNot(session, [])),
  );
  byId("pause").onclick = guarded(() => session.set({ paused: !session.game.record.paused }));
  byId("analyse").onchange = guarded(drawAll);
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (!(target instanceof Element) || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const isFree =
      /Left|Right/.test(key) && !target.closest("#board, #tabs, input:not([type=checkbox]), select, textarea, pre");
    if (!(key in LIST_KEYS) || !(isFree || target.closest("#moves"))) return;
    event.preventDefault();
    step(LIST_KEYS[key]);
  });
}

/** Opens the game in the address. The address is then cleared, so that a reload keeps the moves played since. */
async function followLink() {
  const source = parseFragment(location.hash);
  if (!source) return;
  await openSource(session, library, source);
  history.replaceState(null, "", location.pathname + location.search);
}

async function start() {
  byId("dismiss").onclick = guarded(() => {});
  wireTabs();
  engines = await engineNames();
  const ruleSets = await host.ruleSets();
  wirePlayers(session);
  wirePanels(session, ruleSets.choices);
  const kept = await library.resume();
  if (kept) await session.open(() => new Game(kept)).catch(complain);
  await followLink().catch(complain);
  if (!session.state) await session.begin(ruleSets.default);
  wireButtons();
  wireTransfer(session, library);
  addEventListener("hashchange", guarded(followLink));
  await library.upgrade((game) => host.settle(game));
  drawRecent(session, library);
}

start().catch((error) => {
  complain(error);
  if (!session.state) redraw("status", [error.message]);
});

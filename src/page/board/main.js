// Wires the controls to the session, and draws the page from it.

import { Board } from "../common/board.js";
import { button, byId, field, html, redraw } from "../common/dom.js";
import { parseFragment } from "../common/formats.js";
import { trekSupply } from "../common/trek.js";
import { Analyst, badgeOf } from "./analysis.js";
import { complain, guarded, tell } from "./messages.js";
import { openSource } from "./opening.js";
import { correcting, drawPlayers, drawSetup, wirePanels } from "./panels.js";
import { ProtocolPanel } from "./protocol.js";
import { drawRecent } from "./recent.js";
import { drawReview, drawMoves } from "./record.js";
import { engineNames } from "./server.js";
import { Session } from "./session.js";
import { Library } from "./storage.js";
import { wireTransfer } from "./transfer.js";
import { LEGENDS, statusOf, whyNot } from "./words.js";

/** @type {Record<string, number>} */
const LIST_KEYS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity };

const protocol = new ProtocolPanel();
/** @type {EngineEvents} */
const events = {
  log: ({ name, role, isBot }, line) => protocol.add(`${role}: ${name}`, `${role} ${line}`, isBot),
  botFailed: ({ name, role }) => protocol.reveal(`${role}: ${name}`),
  failed: complain,
};
const analyst = new Analyst({ ...events, changed: drawSoon });
const library = new Library(() => session.catchUp().then(() => drawRecent(session), complain));
/** @type {Session} */
const session = new Session(library, { ...events, changed: drawAll });
const board = new Board(byId("board"), {
  play: guarded((move) => session.play(move)),
  refuse: guarded(async (clicks) => complain(await whyNot(session, clicks))),
  changed: drawSoon,
});
const goTo = guarded((/** @type {number} */ at) => session.goTo(at));
const step = guarded((/** @type {number} */ plies) => session.step(plies));
const enterTile = correcting((draw) => session.enterTile(draw), "as a variation");
const wake = guarded(() => session.set({ paused: false }));
const analyse = (wantsHint = false) => analyst.follow(session, field("analyse").checked, wantsHint).catch(complain);

let drawPending = false;
let drawnSetup = "";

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
  board.draw(state, {
    active: session.personMoves,
    values,
    hint: analyst.hint ?? analyst.mistakeAt(game)?.better.move,
  });
  const [headline, ...notes] = statusOf(session, state, board.selected, analyst);
  const isIdle = session.isEnginesTurn && !session.engineMoves && !game.step.ending;
  const waking = isIdle ? [button("wake", wake, {}, "Let the engine move")] : [];
  redraw("status", [html("b", {}, headline), ...notes.map((note) => ` ${note}`), " ", ...waking]);
  drawMoves(game, analyst.findings, goTo);
  drawReview(game, analyst.findings, goTo);
  byId("legend").hidden = !field("analyse").checked;
  redraw("legend", [LEGENDS[state.kind]]);
}

function drawAll() {
  const { state, game } = session;
  if (!state) return;
  const { id, start, at, end, paused, realBag } = game.record;
  analyse();
  draw();
  drawPlayers(session, state);
  drawRecent(session);
  const setup = [id, start, realBag].join();
  if (setup !== drawnSetup) drawSetup(session, state);
  drawnSetup = setup;
  redraw("supply", state.kind === "trek" ? trekSupply(state, realBag && !state.verdict ? enterTile : null) : []);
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
      /Left|Right/.test(key) && !target.closest("#board, input:not([type=checkbox]), select, textarea, pre");
    if (!(key in LIST_KEYS) || !(isFree || target.closest("#moves"))) return;
    event.preventDefault();
    step(LIST_KEYS[key]);
  });
}

/** Opens the game in the address. The address is then cleared, so that a reload keeps the moves played since. */
async function followLink() {
  const source = parseFragment(location.hash);
  if (!source) return;
  await openSource(session, source);
  history.replaceState(null, "", location.pathname + location.search);
}

async function start() {
  byId("dismiss").onclick = guarded(() => {});
  session.engines = await engineNames();
  const ruleSets = await session.ruleSets();
  wirePanels(session, ruleSets.choices);
  const kept = await library.resume();
  if (kept) await session.resume(kept).catch(complain);
  await followLink().catch(complain);
  if (!session.state) await session.begin(ruleSets.default);
  wireButtons();
  wireTransfer(session);
  addEventListener("hashchange", guarded(followLink));
  await library.upgrade((game) => session.settle(game));
  drawRecent(session);
}

start().catch((error) => {
  complain(error);
  if (!session.state) redraw("status", [error.message]);
});

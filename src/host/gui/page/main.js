// Wires the controls to the session, and draws the page from it.

import { Analyst, badgeOf, repetitionText } from "./analysis.js";
import { Board } from "./board.js";
import { byId, field, html, redraw } from "./dom.js";
import { drawGraph, drawMoves } from "./record.js";
import { Session } from "./session.js";
import { wireTransfer } from "./transfer.js";
import { trekStanding, trekStarts, trekSupply } from "./trek.js";
import { twoStanding, twoStarts } from "./two.js";

/** @type {Side[]} */
const SIDES = ["x", "o"];
const LOG_LINES = 300;
const TWO_LEGEND =
  "W3 wins in 3 moves, and L2 loses in 2. W rep wins by repetition, and L rep loses by it: the loser's saving move gets barred. " +
  "= is drawn; other numbers are estimates.";

/** @type {string[]} */
const protocol = [];
let drawPending = false;
let logPending = false;

/** @param {unknown} error */
function complain(error) {
  byId("problem-text").textContent = error instanceof Error ? error.message : String(error);
  byId("problem").hidden = false;
}

/** A handler that clears the last problem, and shows its own. @param {() => unknown} task */
const guarded = (task) => () => {
  byId("problem").hidden = true;
  Promise.resolve().then(task).catch(complain);
};

/** @param {string} line */
function log(line) {
  protocol.push(line.length > 400 ? `${line.slice(0, 400)}…` : line);
  protocol.splice(0, protocol.length - LOG_LINES);
  if (logPending) return;
  logPending = true;
  setTimeout(() => {
    logPending = false;
    byId("protocol").textContent = protocol.join("\n");
    byId("protocol").scrollTop = byId("protocol").scrollHeight;
  }, 100);
}

function drawSoon() {
  if (!drawPending) requestAnimationFrame(draw);
  drawPending = true;
}

/** @param {boolean} wantsHint */
const analyse = (wantsHint) => analyst.follow(session, field("analyse").checked, wantsHint).catch(complain);

const analyst = new Analyst({ log, died: complain, changed: drawSoon });
const session = new Session({
  log,
  died: complain,
  changed() {
    analyse(false);
    draw();
    drawSetup();
  },
});
const board = new Board(byId("board"), { play: (move) => guarded(() => session.play(move))(), refuse() {}, changed: drawSoon });

/** @param {number} plies */
const goTo = (plies) => guarded(() => session.goTo(plies))();

/** @param {State} state */
function statusOf(state) {
  const side = state.turn.toUpperCase();
  if (state.verdict) return `${state.verdict}.`;
  if (session.awaitsTile) return `Which tile did ${side} draw?`;
  const outlook = repetitionText(analyst.hintValue);
  if (analyst.hint) return `${side} to move. Try ${analyst.hint}.${outlook && ` With best play, ${side} ${outlook}.`}`;
  if (!session.personMoves) return session.atEnd ? `${side} is thinking…` : `${side} to move. Go to the last move to play on.`;
  if (board.selected) return state.kind === "trek" ? "Choose the fire to move there." : "Choose where it goes.";
  if (state.kind === "two" && state.barred.length) return `${side} to move. Repetition bars ${state.barred.join(", ")}.`;
  return session.paused ? `${side} to move. The engines are paused.` : `${side} to move.`;
}

function draw() {
  drawPending = false;
  const { state, game, cursor, players } = session;
  if (!state) return;
  const values = new Map([...analyst.values].map(([move, value]) => [move, badgeOf(value, state.kind)]));
  board.draw(state, { active: session.personMoves, values, hint: analyst.hint });
  if (byId("status").textContent !== statusOf(state)) byId("status").textContent = statusOf(state);
  for (const side of SIDES) {
    byId(`${side}-card`).classList.toggle("to-move", state.turn === side && !state.verdict);
    redraw(`${side}-standing`, state.kind === "two" ? twoStanding(state, side) : trekStanding(state, side));
    byId(`${side}-skill-row`).hidden = players[side].engine !== 0;
    byId(`${side}-skill-value`).textContent = String(players[side].skill);
  }
  const enter = (/** @type {string} */ tile) => guarded(() => session.play(tile, true))();
  redraw("supply", state.kind === "trek" ? trekSupply(state, session.awaitsTile ? enter : null) : []);
  drawMoves(game, cursor, analyst.findings, goTo);
  drawGraph(analyst, cursor, goTo);
  for (const id of ["first", "back", "undo"]) byId(id).ariaDisabled = String(cursor === 0);
  for (const id of ["forward", "last"]) byId(id).ariaDisabled = String(session.atEnd);
  byId("hint").ariaDisabled = String(state.moves.length === 0);
  byId("pause").textContent = session.paused ? "Resume" : "Pause";
  byId("legend").hidden = !field("analyse").checked;
  byId("legend").textContent = state.kind === "two" ? TWO_LEGEND : "Each move's chance to win.";
}

/** Draws what changes only with the game's start. */
function drawSetup() {
  const { state, game } = session;
  if (!state || byId("starts").dataset.of === `${game.rules} ${game.start}`) return;
  byId("starts").dataset.of = `${game.rules} ${game.start}`;
  field("rule-set").value = game.rules;
  const begin = (/** @type {string} */ fen) => guarded(() => session.begin(game.rules, `fen ${fen}`))();
  redraw("starts", state.kind === "two" ? twoStarts(state, begin) : trekStarts(state, begin));
  byId("real-bag-row").hidden = state.kind !== "trek";
  redraw("rules", state.rules.map((sentence) => html("li", {}, sentence)));
}

/** @param {string[]} engines */
function wirePlayers(engines) {
  for (const side of SIDES) {
    const [choice, skill, player] = [field(`${side}-player`), field(`${side}-skill`), session.players[side]];
    choice.append(...engines.map((name, index) => html("option", { value: index }, name)));
    [choice.value, skill.value] = [String(player.engine ?? ""), String(player.skill)];
    choice.onchange = skill.oninput = guarded(() => {
      session.players[side] = { engine: choice.value === "" ? null : Number(choice.value), skill: Number(skill.value) };
      session.carryOn();
    });
  }
  field("real-bag").checked = session.realBag;
  byId("real-bag").onchange = guarded(() => Object.assign(session, { realBag: field("real-bag").checked }).carryOn());
  byId("pause").onclick = guarded(() => Object.assign(session, { paused: !session.paused }).carryOn());
}

function wireButtons() {
  byId("new-game").onclick = byId("rule-set").onchange = guarded(() => session.begin(field("rule-set").value));
  byId("first").onclick = () => goTo(0);
  byId("back").onclick = () => goTo(session.cursor - 1);
  byId("forward").onclick = () => goTo(session.cursor + 1);
  byId("last").onclick = () => goTo(session.game.plies.length);
  byId("undo").onclick = guarded(() => session.undo());
  byId("hint").onclick = guarded(() => analyse(true));
  byId("analyse").onchange = guarded(() => [analyse(false), draw()]);
  byId("dismiss").onclick = guarded(() => {});
  byId("moves").onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    goTo(session.cursor + step);
  };
}

async function start() {
  const [engines, [usual, ...ruleSets]] = await Promise.all([fetch("/engines").then((answer) => answer.json()), session.ruleSets()]);
  byId("rule-set").append(...ruleSets.map((name) => html("option", {}, name)));
  if (!(await session.restore(engines.length))) await session.begin(usual);
  wirePlayers(engines);
  wireButtons();
  wireTransfer(session, ruleSets, guarded);
}

start().catch(complain);

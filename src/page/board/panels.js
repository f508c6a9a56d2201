// The panels beside the board: the players, the rules and the choice of a start.

import { byId, field, html, icon, redraw } from "../common/dom.js";
import { trekStanding, trekStarts } from "../common/trek.js";
import { twoStanding, twoStarts } from "../common/two.js";
import { OWN_ENGINE, kindOf } from "./game.js";
import { complain, guarded } from "./messages.js";
import { TITLES, count } from "./words.js";

/** @typedef {import("./session.js").Session} Session */

/** @type {Side[]} */
const SIDES = ["x", "o"];

/**
 * A bot's label begins where its command first differs from the others', as a closed list shows only the beginning.
 * @param {string} name @param {string[]} offered
 */
function labelOf(name, offered) {
  if (!offered.includes(name)) return `Not on offer: ${name}`;
  const piecesOf = (/** @type {string} */ command) => command.split(/(?<=[ /\\])/);
  const pieces = piecesOf(name);
  const shared = offered
    .filter((other) => other !== name)
    .map((other) => pieces.findIndex((piece, index) => piece !== piecesOf(other)[index]));
  const rest = pieces.slice(Math.max(0, ...shared)).join("");
  return rest === name ? name : `${rest} (${name})`;
}

/**
 * Makes a handler that corrects a tile say what that has cost.
 * @param {(choice: string) => Promise<number>} correct @param {string} keptAs where the former line is kept
 */
export const correcting = (correct, keptAs) =>
  guarded(async (/** @type {string} */ choice) => {
    const lost = await correct(choice);
    if (lost)
      complain(`With that tile, the game has lost ${count(lost, "later move")}. The former line is kept ${keptAs}.`);
  });

/** @param {Session} session @param {Side} side */
function playerCard(session, side) {
  const mark = side.toUpperCase();
  const choice = html("select", { id: `${side}-player`, "aria-label": `Who plays ${mark}` });
  const skill = html("input", { type: "range", id: `${side}-skill`, min: 0, max: 20, "aria-label": `${mark}'s skill` });
  choice.onchange = skill.oninput = guarded(() => {
    const player = { engine: field(choice.id).value || null, skill: Number(field(skill.id).value) };
    session.set({ players: { ...session.game.record.players, [side]: player } });
  });
  return html(
    "div",
    { class: "player", id: `${side}-card` },
    html("b", { class: "player-name", id: `${side}-name` }),
    html("div", { class: "row" }, icon(side), choice),
    html("small", { class: "command", id: `${side}-command` }),
    html(
      "label",
      { class: "row", id: `${side}-skill-row`, hidden: "" },
      "Skill",
      skill,
      html("span", { id: `${side}-skill-value` }),
    ),
    html("div", { class: "row standing", id: `${side}-standing` }),
  );
}

/** @param {Session} session @param {string[]} ruleSets */
export function wirePanels(session, ruleSets) {
  byId("players").append(...SIDES.map((side) => playerCard(session, side)));
  for (const id of ["rule-set", "rules-of", "pgn-rules"]) {
    byId(id).append(
      ...Object.entries(TITLES).map(([kind, label]) =>
        html(
          "optgroup",
          { label },
          ...ruleSets.filter((name) => kindOf(name) === kind).map((name) => html("option", {}, name)),
        ),
      ),
    );
  }
  byId("rules-of").onchange = guarded(async () => {
    const [rules, { moveLimit }] = [field("rules-of").value, session.game.record];
    drawRules(await session.describe({ rules, moveLimit, seed: "1" }, "startpos"));
  });
  byId("real-bag").onchange = guarded(() => session.set({ realBag: field("real-bag").checked }));
}

/** @param {Session} session @param {State} state */
export function drawPlayers({ game: { record, ending }, engines }, state) {
  const isOver = state.verdict || (ending && record.at === record.end);
  for (const side of SIDES) {
    const { engine, skill } = record.players[side];
    byId(`${side}-card`).classList.toggle("to-move", state.turn === side && !isOver);
    redraw(`${side}-name`, record.names[side] ? [record.names[side]] : []);
    redraw(`${side}-standing`, state.kind === "two" ? twoStanding(state, side) : trekStanding(state, side));
    redraw(`${side}-command`, engine && engine !== OWN_ENGINE ? [engine] : []);
    const choices = [...new Set(["", ...engines, engine ?? ""])];
    redraw(
      `${side}-player`,
      choices.map((name) =>
        html("option", { value: name, "data-key": name }, name ? labelOf(name, engines) : "Person"),
      ),
    );
    // Setting a list's value, even to the same one, would disturb someone who is choosing from it.
    if (field(`${side}-player`).value !== (engine ?? "")) field(`${side}-player`).value = engine ?? "";
    byId(`${side}-skill-row`).hidden = engine !== OWN_ENGINE;
    field(`${side}-skill`).value = byId(`${side}-skill-value`).textContent = String(skill);
  }
}

/** @param {State} state */
function drawRules({ kind, rules }) {
  redraw(
    "rules",
    rules.map((sentence) => html("li", {}, sentence)),
  );
  byId("grid-figure").hidden = kind !== "two";
}

/** Draws what changes only with the game or its bag. @param {Session} session @param {State} state */
export function drawSetup(session, state) {
  const { rules, realBag } = session.game.record;
  document.title = `${TITLES[state.kind]} · tictac`;
  byId("title").textContent = TITLES[state.kind];
  field("rule-set").value = field("rules-of").value = rules;
  const begin = guarded((/** @type {string} */ fen) => session.begin(rules, `fen ${fen}`));
  const correct = realBag ? correcting((fen) => session.correctFirstTiles(fen), "under Recent games") : null;
  // A list that a person has touched no longer heeds its attributes.
  byId("first-tiles")?.remove();
  redraw("starts", state.kind === "two" ? twoStarts(state, begin) : trekStarts(state, begin, correct));
  byId("real-bag-row").hidden = state.kind !== "trek";
  field("real-bag").checked = realBag;
  drawRules(state);
}

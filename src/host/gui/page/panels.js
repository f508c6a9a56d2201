// The panels beside the board: the players, the recent games, the rules and the choice of a start.

import { button, byId, field, html, icon, redraw } from "./dom.js";
import { guarded } from "./messages.js";
import { trekStanding, trekStarts } from "./trek.js";
import { twoStanding, twoStarts } from "./two.js";
import { TITLES, kindOf } from "./words.js";

/** @typedef {import("./session.js").Session} Session */

/** @type {Side[]} */
const SIDES = ["x", "o"];
const LISTED_MOVES = 6;
const WHEN = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

/** @param {Session} session @param {Side} side */
function playerCard(session, side) {
  const mark = side.toUpperCase();
  const engines = session.engines.map((name, index) => html("option", { value: index }, name));
  const choice = html(
    "select",
    { id: `${side}-player`, "aria-label": `Who plays ${mark}` },
    html("option", { value: "" }, "Person"),
    ...engines,
  );
  const skill = html("input", { type: "range", id: `${side}-skill`, min: 0, max: 20, "aria-label": `${mark}'s skill` });
  choice.onchange = skill.oninput = guarded(() => {
    const engine = field(choice.id).value;
    const player = { engine: engine === "" ? null : Number(engine), skill: Number(field(skill.id).value) };
    session.set({ players: { ...session.game.record.players, [side]: player } });
  });
  return html(
    "div",
    { class: "player", id: `${side}-card` },
    html("b", { class: "player-name", id: `${side}-name` }),
    html("div", { class: "row" }, icon(side), choice),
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
  for (const id of ["rule-set", "rules-of"]) {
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
export function drawPlayers({ game: { record } }, state) {
  for (const side of SIDES) {
    const { engine, skill } = record.players[side];
    byId(`${side}-card`).classList.toggle("to-move", state.turn === side && !state.verdict);
    redraw(`${side}-name`, record.names[side] ? [record.names[side]] : []);
    redraw(`${side}-standing`, state.kind === "two" ? twoStanding(state, side) : trekStanding(state, side));
    // Setting a list's value, even to the same one, would disturb someone who is choosing from it.
    if (field(`${side}-player`).value !== String(engine ?? "")) field(`${side}-player`).value = String(engine ?? "");
    byId(`${side}-skill-row`).hidden = engine !== 0;
    field(`${side}-skill`).value = byId(`${side}-skill-value`).textContent = String(skill);
  }
}

/** @param {Session} session */
export function drawRecent(session) {
  const entries = session.library.recent.map((record) => {
    const { id, rules, names, steps, verdict, updated } = record;
    const moves =
      steps
        .slice(1, LISTED_MOVES + 1)
        .map(({ move }) => move)
        .join(" ") + (steps.length > LISTED_MOVES + 1 ? " …" : "");
    const title = names.x || names.o ? `${names.x ?? "X"} – ${names.o ?? "O"}` : moves || "A position";
    const facts = [
      rules,
      `${steps.length - 1} ${steps.length === 2 ? "move" : "moves"}`,
      verdict ?? WHEN.format(updated),
    ];
    const current = { "aria-current": String(id === session.game.record.id) };
    return button(
      id,
      guarded(() => session.resume(record)),
      current,
      html("span", {}, title),
      html("small", {}, facts.join(" · ")),
    );
  });
  redraw(
    "recent-games",
    entries.length ? entries : [html("p", { class: "faint" }, "Each game that you play or open is kept here.")],
  );
}

/** @param {State} state */
function drawRules({ kind, rules }) {
  redraw(
    "rules",
    rules.map((sentence) => html("li", {}, sentence)),
  );
  byId("grid-figure").hidden = kind !== "two";
}

/** Draws what changes only when another game is shown. @param {Session} session @param {State} state */
export function drawSetup(session, state) {
  const { rules, realBag } = session.game.record;
  document.title = `${TITLES[state.kind]} · tictac`;
  byId("title").textContent = TITLES[state.kind];
  field("rule-set").value = field("rules-of").value = rules;
  const begin = guarded((/** @type {string} */ fen) => session.begin(rules, `fen ${fen}`));
  redraw("starts", state.kind === "two" ? twoStarts(state, begin) : trekStarts(state, begin));
  byId("real-bag-row").hidden = state.kind !== "trek";
  field("real-bag").checked = realBag;
  drawRules(state);
}

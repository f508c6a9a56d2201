// The two players' cards: each has a name, who plays the side, and how it stands.

import { byId, field, html, icon, redraw } from "../common/dom.js";
import { trekStanding } from "../common/trek.js";
import { twoStanding } from "../common/two.js";
import { OWN_ENGINE, nameOf } from "./game.js";
import { guarded } from "./messages.js";

/** @typedef {import("./session.js").Session} Session */

/** @type {Side[]} */
const SIDES = ["x", "o"];
const LONGEST_NAME = 100;

/**
 * A bot's label begins where its command first differs from the others', as a closed list shows only the beginning.
 * @param {string} name @param {string[]} offered
 */
function labelOf(name, offered) {
  if (!name) return "Person";
  if (name === OWN_ENGINE) return "Computer";
  if (!offered.includes(name)) return `Not on offer: ${name}`;
  const piecesOf = (/** @type {string} */ command) => command.split(/(?<=[ /\\])/);
  const pieces = piecesOf(name);
  const shared = offered
    .filter((other) => other !== name)
    .map((other) => pieces.findIndex((piece, index) => piece !== piecesOf(other)[index]));
  const rest = pieces.slice(Math.max(0, ...shared)).join("");
  return rest === name ? name : `${rest} (${name})`;
}

/** @param {Session} session @param {Side} side */
function playerCard(session, side) {
  const mark = side.toUpperCase();
  const name = html("input", { id: `${side}-name`, maxlength: LONGEST_NAME, "aria-label": `${mark}'s name` });
  const choice = html("select", { id: `${side}-player`, "aria-label": `Who plays ${mark}` });
  const skill = html("input", { type: "range", id: `${side}-skill`, min: 0, max: 20, "aria-label": `${mark}'s level` });
  name.onchange = guarded(() => session.rename(side, field(name.id).value.trim()));
  choice.onchange = skill.oninput = guarded(() =>
    session.seat(side, { engine: field(choice.id).value || null, skill: Number(field(skill.id).value) }),
  );
  return html(
    "div",
    { class: "player", id: `${side}-card` },
    html("div", { class: "row" }, icon(side), name),
    choice,
    html("small", { class: "command", id: `${side}-command` }),
    html("label", { class: "row", id: `${side}-skill-row`, hidden: "" }, html("span", { id: `${side}-level` }), skill),
    html("div", { class: "row standing", id: `${side}-standing` }),
  );
}

/** @param {Session} session */
export function wirePlayers(session) {
  byId("players").append(...SIDES.map((side) => playerCard(session, side)));
}

/** @param {Session} session @param {State} state @param {string[]} engines the names of those on offer */
export function drawPlayers({ game: { record, ending } }, state, engines) {
  const isOver = state.verdict || (ending && record.at === record.end);
  for (const side of SIDES) {
    const [{ engine, skill }, name] = [record.players[side], field(`${side}-name`)];
    byId(`${side}-card`).classList.toggle("to-move", state.turn === side && !isOver);
    // Someone may be typing there.
    if (name !== document.activeElement) name.value = record.names[side] ?? "";
    name.placeholder = record.opened ? "Name" : nameOf(record.players[side]) || "Your name";
    name.title = name.value;
    redraw(`${side}-standing`, state.kind === "two" ? twoStanding(state, side) : trekStanding(state, side));
    redraw(`${side}-command`, engine && engine !== OWN_ENGINE ? [engine] : []);
    const choices = [...new Set(["", ...engines, engine ?? ""])];
    redraw(
      `${side}-player`,
      choices.map((value) => html("option", { value, "data-key": value }, labelOf(value, engines))),
    );
    // Setting a list's value, even to the same one, would disturb someone who is choosing from it.
    if (field(`${side}-player`).value !== (engine ?? "")) field(`${side}-player`).value = engine ?? "";
    byId(`${side}-skill-row`).hidden = engine !== OWN_ENGINE;
    field(`${side}-skill`).value = String(skill);
    byId(`${side}-level`).textContent = `Level ${skill}`;
  }
}

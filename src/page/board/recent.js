// The list of recent games.

import { button, html, redraw } from "../common/dom.js";
import { pathTo } from "./game.js";
import { guarded } from "./messages.js";
import { count } from "./words.js";

/** @typedef {import("./session.js").Session} Session */

const LISTED_MOVES = 6;
const WHEN = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

/** The games that were last deleted in this tab. @type {GameRecord[]} */
let deleted = [];

/** @param {Session} session @param {GameRecord[]} records */
async function remove(session, records) {
  const { id, rules } = session.game.record;
  // The game on the board would be stored again.
  if (records.some((record) => record.id === id)) await session.begin(rules);
  for (const record of records) session.library.remove(record);
  deleted = records;
  drawRecent(session);
}

/** @param {Session} session */
function restore(session) {
  try {
    for (; deleted.length; deleted.pop()) session.library.store(deleted[deleted.length - 1]);
  } finally {
    drawRecent(session);
  }
}

/** @param {Session} session @param {GameRecord} record */
function entryOf(session, record) {
  const { id, rules, names, steps, end, updated } = record;
  const moves = pathTo(steps, end).map((at) => steps[at].move);
  const beginning = moves.slice(0, LISTED_MOVES).join(" ") + (moves.length > LISTED_MOVES ? " …" : "");
  const title = names.x || names.o ? `${names.x || "X"} – ${names.o || "O"}` : beginning || "A position";
  const facts = [rules, count(moves.length, "move"), steps[end].ending?.verdict ?? WHEN.format(updated)];
  const [open, forget] = [guarded(() => session.resume(record)), guarded(() => remove(session, [record]))];
  const current = { class: "entry", "aria-current": String(id === session.game.record.id) };
  return html(
    "div",
    { "data-key": id },
    button("open", open, current, html("span", {}, title), html("small", {}, facts.join(" · "))),
    button("delete", forget, { class: "delete", title: "Delete", "aria-label": `Delete ${title}` }, "×"),
  );
}

/** @param {Session} session */
export function drawRecent(session) {
  const { recent } = session.library;
  const entries = recent.map((record) => entryOf(session, record));
  const none = html("p", { class: "faint" }, "Each game that you play or open is kept here.");
  redraw("recent-games", entries.length ? entries : [none]);

  const others = recent.filter(({ id }) => id !== session.game.record.id);
  const [clear, undo] = [guarded(() => remove(session, others)), guarded(() => restore(session))];
  redraw("recent-actions", [
    ...(deleted.length ? [button("restore", undo, {}, `Restore ${count(deleted.length, "game")}`)] : []),
    ...(others.length > 1 ? [button("clear", clear, {}, "Delete all other games")] : []),
  ]);
}

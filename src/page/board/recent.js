// The list of recent games.

import { button, html, redraw } from "../common/dom.js";
import { pathTo } from "./game.js";
import { guarded } from "./messages.js";
import { count } from "./words.js";

/** @typedef {import("./session.js").Session} Session */

const LISTED_MOVES = 6;
const WHEN = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

/**
 * A handler that changes the list. It ignores the second click of a double click, which may land on another game.
 * @param {Session} session @param {() => unknown} change @returns {(event: MouseEvent) => unknown}
 */
const changing = (session, change) => (event) => event.detail > 1 || guarded(change)().then(() => drawRecent(session));

/** @param {Session} session @param {GameRecord[]} records */
async function remove(session, records) {
  const { id, rules } = session.game.record;
  // The game on the board would be stored again.
  if (records.some((record) => record.id === id)) await session.begin(rules);
  if (records.length && !session.library.remove(records))
    throw new Error(
      "The browser has no room to keep the deleted games, so a reload will end the chance to restore them.",
    );
}

/** @param {Session} session @param {GameRecord} record */
function entryOf(session, record) {
  const { id, rules, names, steps, end, updated } = record;
  const moves = pathTo(steps, end).map((at) => steps[at].move);
  const beginning = moves.slice(0, LISTED_MOVES).join(" ") + (moves.length > LISTED_MOVES ? " …" : "");
  const title = names.x || names.o ? `${names.x || "X"} – ${names.o || "O"}` : beginning || "A position";
  const facts = [rules, count(moves.length, "move"), steps[end].ending?.verdict ?? WHEN.format(updated)];
  const [open, forget] = [guarded(() => session.resume(record)), changing(session, () => remove(session, [record]))];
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
  const { recent, restorable } = session.library;
  const entries = recent.map((record) => entryOf(session, record));
  const none = html("p", { class: "faint" }, "Each game that you play or open is kept here.");
  redraw("recent-games", entries.length ? entries : [none]);

  const others = recent.filter(({ id }) => id !== session.game.record.id);
  const [clear, undo] = [() => remove(session, others), () => session.library.restore()];
  const restoring = restorable ? `Restore ${count(restorable, "game")}` : "Restore";
  // Both are always there, so that neither slides under the pointer.
  redraw("recent-actions", [
    button("restore", changing(session, undo), { "aria-disabled": String(!restorable) }, restoring),
    button("clear", changing(session, clear), { "aria-disabled": String(!others.length) }, "Delete all others"),
  ]);
}

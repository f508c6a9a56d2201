// The list of recent games.

import { button, html, redraw } from "../common/dom.js";
import { SCORES } from "../common/formats.js";
import { Game, nameOf, pathTo } from "./game.js";
import { guarded } from "./messages.js";
import { count, dayOf, gameInWords } from "./words.js";

const LISTED_MOVES = 8;

/**
 * Without a name, it is whoever has the seat: before a side's first move, and in games from before there were names.
 * @param {GameRecord} record @param {Side} side
 */
const playerOf = ({ names, players, opened, tags, end }, side) =>
  names[side] || (!opened && (!tags || end < 2) && nameOf(players[side])) || "Anonymous";

/** The lines of a game's entry. @param {GameRecord} record */
function linesOf(record) {
  const { rules, steps, end } = record;
  const [moves, { ending }] = [pathTo(steps, end).map((at) => steps[at].move), steps[end]];
  const beginning = moves.slice(0, LISTED_MOVES).join(" ") + (moves.length > LISTED_MOVES ? " …" : "");
  const players = html("b", {}, `${playerOf(record, "x")} – ${playerOf(record, "o")}`);
  return [
    html(
      "span",
      { class: "row" },
      players,
      html("span", { title: ending?.verdict ?? "" }, SCORES[ending?.result ?? "none"]),
    ),
    html("small", {}, `${dayOf(record)} · ${gameInWords(rules)}`),
    html("small", { class: "beginning" }, beginning || "A position"),
  ];
}

/** @param {import("./session.js").Session} session @param {import("./storage.js").Library} library */
export function drawRecent(session, library) {
  /**
   * A handler that changes the list. It ignores the second click of a double click, which may land on another game.
   * @param {() => unknown} change @returns {(event: MouseEvent) => unknown}
   */
  const changing = (change) => (event) =>
    event.detail > 1 || guarded(change)().then(() => drawRecent(session, library));

  /** @param {GameRecord[]} records */
  async function remove(records) {
    const { id, rules } = session.game.record;
    // The game on the board would be stored again.
    if (records.some((record) => record.id === id)) await session.begin(rules);
    if (records.length && !library.remove(records))
      throw new Error(
        "The browser has no room to keep the deleted games, so a reload will end the chance to restore them.",
      );
  }

  /** @param {GameRecord} record */
  function entryOf(record) {
    const open = guarded(() => session.open(() => new Game(library.newerThan(record) ?? structuredClone(record))));
    const current = { class: "entry", "aria-current": String(record.id === session.game.record.id) };
    const label = `Delete ${playerOf(record, "x")} – ${playerOf(record, "o")}`;
    const forget = changing(() => remove([record]));
    return html(
      "div",
      { "data-key": record.id },
      button("open", open, current, ...linesOf(record)),
      button("delete", forget, { class: "delete", title: "Delete", "aria-label": label }, "×"),
    );
  }

  const { recent, restorable } = library;
  const none = html("p", { class: "faint" }, "Each game that you play or open is kept here.");
  redraw("recent-games", recent.length ? recent.map(entryOf) : [none]);

  const others = recent.filter(({ id }) => id !== session.game.record.id);
  const [clear, undo] = [() => remove(others), () => library.restore()];
  const restoring = restorable ? `Restore ${count(restorable, "game")}` : "Restore";
  // Both are always there, and above the list, so that neither slides under the pointer.
  redraw("recent-actions", [
    button("restore", changing(undo), { "aria-disabled": String(!restorable) }, restoring),
    button("clear", changing(clear), { "aria-disabled": String(!others.length) }, "Delete all others"),
  ]);
}

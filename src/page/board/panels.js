// The rules, and the choice of a rule set and of a start.

import { byId, field, html, redraw } from "../common/dom.js";
import { trekStarts } from "../common/trek.js";
import { twoStarts } from "../common/two.js";
import { kindOf } from "./game.js";
import { complain, guarded } from "./messages.js";
import { correctFirstTiles } from "./real-bag.js";
import { TITLES, count, gameInWords, ruleSetInWords } from "./words.js";

/** @typedef {import("./session.js").Session} Session */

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

/** @param {Session} session @param {string[]} ruleSets */
export function wirePanels(session, ruleSets) {
  // The header names the game beside its list.
  const lists = { "rule-set": ruleSetInWords, "rules-of": gameInWords, "pgn-rules": gameInWords };
  for (const [id, inWords] of Object.entries(lists)) {
    for (const [kind, label] of Object.entries(TITLES)) {
      const own = ruleSets.filter((rules) => kindOf(rules) === kind);
      byId(id).append(html("optgroup", { label }, ...own.map((value) => html("option", { value }, inWords(value)))));
    }
  }
  byId("rules-of").onchange = guarded(async () => {
    const [rules, { moveLimit }] = [field("rules-of").value, session.game.record];
    drawRules(await session.host.describe({ rules, moveLimit, seed: "1" }, "startpos"));
  });
  byId("real-bag").onchange = guarded(() => session.set({ realBag: field("real-bag").checked }));
}

/** @param {State} state */
function drawRules({ kind, game, rules }) {
  byId("rule-set-name").textContent = game;
  redraw(
    "rules",
    rules.map((sentence) => html("li", {}, sentence)),
  );
  byId("grid-figure").hidden = kind !== "two";
}

/** Draws what changes only with the game or its bag. @param {Session} session @param {State} state */
export function drawSetup(session, state) {
  const { rules, start, realBag } = session.game.record;
  document.title = `${TITLES[state.kind]} · tictac`;
  byId("title").textContent = TITLES[state.kind];
  field("rule-set").value = field("rules-of").value = rules;
  const begin = guarded((/** @type {string} */ fen) => session.begin(rules, `fen ${fen}`));
  const correct = realBag ? correcting((fen) => correctFirstTiles(session, fen), "under Recent games") : null;
  // A list that a person has touched no longer heeds its attributes.
  byId("first-tiles")?.remove();
  redraw("starts", state.kind === "two" ? twoStarts(state, begin) : trekStarts(state, start, begin, correct));
  byId("real-bag-row").hidden = state.kind !== "trek";
  field("real-bag").checked = realBag;
  drawRules(state);
}

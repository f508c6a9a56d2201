// The top of the page, with the tables that the server has laid out. Each figure leads to the games behind it.

import { byId, html, redraw } from "../common/dom.js";
import { linkTo } from "./place.js";

/** @param {RunIndex} run */
export function titleOf({ engines }) {
  return engines.length === 2 ? engines.join(" against ") : `${engines.length} engines`;
}

/** @param {RunIndex} run */
export function drawTables(run) {
  const count = run.games.length;
  byId("title").textContent = titleOf(run);
  const xScore = count ? ` X scored ${run.tables.x_score}.` : "";
  const planned = run.planned ? `, of ${run.planned} planned` : "";
  redraw("about", [`${count} game${count === 1 ? "" : "s"} of ${run.game}${planned}.${xScore}`]);
  redraw(
    "warnings",
    run.warnings.map((warning) => html("p", { class: "warning" }, `Warning: ${warning}.`)),
  );

  // The server's template has escaped every name.
  const { content } = Object.assign(document.createElement("template"), { innerHTML: run.tables.html });
  for (const link of content.querySelectorAll("a")) link.href = linkTo(link.dataset);
  redraw("tables", [...content.childNodes]);
}

// The top of the page, with the tables that the server has laid out. Each figure leads to the games behind it.

import { byId, field, html, redraw } from "../common/dom.js";
import { linkTo } from "./place.js";

/** Without case, accents and separators, as people search. @param {string} name */
const simplified = (name) =>
  name
    .normalize("NFD")
    .replace(/[\p{M}\s._-]/gu, "")
    .toLowerCase();

/** @param {RunIndex} run */
export function titleOf({ engines }) {
  return engines.length === 2 ? engines.join(" against ") : `${engines.length} engines`;
}

/** @param {RunIndex} run */
export function drawTables(run) {
  byId("title").textContent = titleOf(run);
  redraw(
    "warnings",
    run.warnings.map((warning) => html("p", { class: "warning" }, `Warning: ${warning}.`)),
  );

  // The server's template has escaped every name.
  const { content } = Object.assign(document.createElement("template"), { innerHTML: run.tables });
  content.getElementById("find")?.removeAttribute("hidden");
  redraw("tables", [...content.childNodes]);
}

/** Shows only the rows of those who are searched for. The tables' links keep the search. @param {string} find */
export function findInTables(find) {
  for (const link of byId("tables").querySelectorAll("a")) link.href = linkTo({ find, ...link.dataset });
  if (!field("find")) return;
  if (field("find").value !== find) field("find").value = find;
  const rows = [...byId("tables").querySelectorAll("tr")].filter((row) => row.dataset.key);
  for (const row of rows) row.hidden = !simplified(row.querySelector("a")?.text ?? "").includes(simplified(find));
  byId("nobody").hidden = rows.some((row) => !row.hidden);
}

// The standings and the crosstable. Each figure leads to the games behind it.

import { byId, html, redraw } from "./dom.js";
import { linkTo } from "./viewer-place.js";

/** @param {ReadersPlace} place @param {(Node | string)[]} children */
const link = (place, ...children) => html("a", { href: linkTo(place) }, ...children);

/** Headings, of which "Engine" is the only one over text. @param {string[]} names */
const headings = (...names) =>
  names.map((name) => html("th", { scope: "col", class: name === "Engine" ? "text" : "" }, name));

/** @param {StandingRow} row @param {number} rank @param {Node[]} cells */
function engineRow({ standing: { name } }, rank, cells) {
  const engine = html("td", { class: "engine", title: name }, link({ player: name }, name));
  return html("tr", { "data-key": `of ${name}` }, html("td", {}, String(rank + 1)), engine, ...cells);
}

/** @param {RunIndex} run */
export function titleOf({ engines }) {
  return engines.length === 2 ? engines.join(" against ") : `${engines.length} engines`;
}

/** @param {RunIndex} run */
export function drawTables(run) {
  const { rows, stats, x_score } = run.tables;
  const count = run.games.length;
  byId("title").textContent = titleOf(run);
  redraw("about", [`${count} game${count === 1 ? "" : "s"} of ${run.game}.${count ? ` X scored ${x_score}.` : ""}`]);
  redraw(
    "warnings",
    run.warnings.map((warning) => html("p", { class: "warning" }, `Warning: ${warning}.`)),
  );
  redraw(
    "stats",
    (stats ?? []).map(([name, value]) =>
      html("tr", {}, html("th", { class: "text" }, name), html("td", { class: "text" }, value)),
    ),
  );

  const standings = rows.map((row, rank) => {
    const { name, wins, draws, losses, forfeits } = row.standing;
    const counts = Object.entries({ won: wins, draw: draws, lost: losses, forfeit: forfeits });
    const links = counts.map(([result, games]) => (games ? link({ player: name, result }, String(games)) : "0"));
    return engineRow(
      row,
      rank,
      [row.score, ...(stats ? [] : [row.rating]), ...links].map((content) => html("td", {}, content)),
    );
  });
  const columns = headings("#", "Engine", "Score", ...(stats ? [] : ["Elo"]), "Wins", "Draws", "Losses", "Forfeits");
  redraw("standings", [html("tr", {}, ...columns), ...standings]);

  const crosstable = rows.map((row, rank) => {
    const cells = row.against.map((cell, column) => {
      if (!cell) return html("td");
      const [player, opponent] = [row.standing.name, rows[column].standing.name];
      const tone = cell.score > 50 ? "ahead" : cell.score < 50 ? "behind" : "";
      return html(
        "td",
        { class: tone, title: `${player} against ${opponent}` },
        link({ player, opponent }, cell.text, html("small", {}, cell.record)),
      );
    });
    return engineRow(row, rank, cells);
  });
  const opponents = rows.map(({ standing }, rank) =>
    html("th", { scope: "col", title: standing.name }, String(rank + 1)),
  );
  redraw("crosstable", [html("tr", {}, ...headings("#", "Engine"), ...opponents), ...crosstable]);
}

// The game so far: its move list, and the graph of a review.

import { button, byId, html, redraw, svg } from "./dom.js";

const [WIDTH, HEIGHT, MARGIN] = [320, 110, 8];
/** @type {Record<string, number>} */
const X_CHANCE_AT_END = { p1win: 1, p2win: 0, draw: 0.5 };

/** @param {Game} game @param {number} cursor @param {Finding[]} findings @param {(plies: number) => void} goTo */
export function drawMoves({ plies }, cursor, findings, goTo) {
  const entries = plies.map(({ move }, ply) => {
    const { better, cost } = findings[ply] ?? {};
    /** @type {Record<string, string>} */
    const marks = better ? { class: "mistake", title: `A mistake${cost && ` that ${cost}`}; ${better} was better` } : {};
    const current = { "aria-current": String(ply + 1 === cursor), tabindex: ply + 1 === Math.max(1, cursor) ? 0 : -1 };
    return button(String(ply), () => goTo(ply + 1), { ...marks, ...current }, html("small", {}, String(ply + 1)), move + (better ? " ?" : ""));
  });
  redraw("moves", entries.length ? entries : [html("p", { class: "faint" }, "No moves yet.")]);
  const [list, shown] = [byId("moves"), entries[cursor - 1]];
  if (shown) list.scrollTop = shown.offsetTop - list.clientHeight / 2;
}

/** @param {import("./analysis.js").Analyst} analyst @param {number} cursor @param {(plies: number) => void} goTo */
export function drawGraph({ reviewed, findings }, cursor, goTo) {
  const plies = reviewed?.game.plies.length ?? 0;
  byId("review").hidden = !reviewed || plies === 0;
  if (!reviewed || plies === 0) return;
  const done = findings.length === plies;
  const chances = [...findings.map(({ chance }) => chance), ...(done ? [X_CHANCE_AT_END[reviewed.result]] : [])];
  const x = (/** @type {number} */ ply) => MARGIN + ((WIDTH - 2 * MARGIN) * ply) / plies;
  const y = (/** @type {number} */ chance) => MARGIN + (HEIGHT - 2 * MARGIN) * (1 - chance);
  const mistakes = findings.flatMap(({ better, cost }, ply) => (better ? [{ better, cost, ply }] : []));

  const graph = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "X's chances over the game" },
    svg("line", { x1: 0, x2: WIDTH, y1: y(0.5), y2: y(0.5) }),
    svg("line", { x1: x(cursor), x2: x(cursor), y1: 0, y2: HEIGHT }),
    svg("text", { x: 4, y: 13 }, "X ahead"),
    svg("text", { x: 4, y: HEIGHT - 5 }, "O ahead"),
    svg("polyline", { points: chances.map((chance, ply) => `${x(ply)},${y(chance)}`).join(" ") }),
    ...mistakes.map(({ ply }) => svg("circle", { cx: x(ply), cy: y(chances[ply]), r: 4 })),
  );
  graph.addEventListener("click", ({ offsetX }) => goTo(Math.round((((offsetX / graph.clientWidth) * WIDTH - MARGIN) * plies) / (WIDTH - 2 * MARGIN))));
  const here = mistakes.find(({ ply }) => ply === cursor || ply + 1 === cursor);
  const total = `${mistakes.length} ${mistakes.length === 1 ? "mistake" : "mistakes"} found.`;
  const detail = here ? ` At ply ${here.ply + 1}, ${here.better} was better than ${reviewed.game.plies[here.ply].move}${here.cost && `, which ${here.cost}`}.` : "";
  redraw("review", [graph, html("p", { class: "faint" }, done ? total + detail : "Reviewing the game…")]);
}

// The game so far: its move list with the variations, and the graph of a review.

import { button, byId, html, redraw, svg } from "./dom.js";

const [WIDTH, HEIGHT, MARGIN] = [320, 110, 8];
/** @type {Record<string, number>} */
const X_CHANCE_AT_END = { p1win: 1, p2win: 0, draw: 0.5 };

/** @param {import("./game.js").Game} game @param {Review | null} review @param {(at: number) => void} goTo */
export function drawMoves({ record, children }, review, goTo) {
  const findings = new Map(review?.findings.map((finding, ply) => [review.line[ply + 1], finding]));
  const entry = (/** @type {number} */ at, /** @type {number} */ ply) => {
    const { better, cost } = findings.get(at) ?? {};
    /** @type {Record<string, string>} */
    const marks = better ? { class: "mistake", title: `A mistake${cost && ` that ${cost}`}; ${better} was better` } : {};
    const current = { "aria-current": String(at === record.at), tabindex: at === (record.at || children[0][0]) ? 0 : -1 };
    return button(String(at), () => goTo(at), { ...marks, ...current }, html("small", {}, String(ply)), record.steps[at].move + (better ? " ?" : ""));
  };
  /** A line, with each variation after the move that it replaces. @type {(choices: number[], ply: number) => HTMLElement[]} */
  const lineOf = (choices, ply) => {
    const entries = [];
    for (; choices.length; choices = children[choices[0]], ply++) {
      const variations = choices.slice(1).map((other) =>
        html("div", { class: "variation", role: "group", "aria-label": "Variation", "data-key": `from-${other}` }, ...lineOf([other], ply)));
      entries.push(entry(choices[0], ply), ...variations);
    }
    return entries;
  };
  const list = byId("moves");
  const hadFocus = list.contains(document.activeElement);
  redraw(list, children[0].length ? lineOf(children[0], 1) : [html("p", { class: "faint" }, "No moves yet.")]);

  // The list scrolls only when another move is shown, so that it stays where the reader has put it.
  if (list.dataset.shown === `${record.id} ${record.at}`) return;
  list.dataset.shown = `${record.id} ${record.at}`;
  const shown = list.querySelector('[tabindex="0"]');
  if (!(shown instanceof HTMLElement)) return;
  list.scrollTop = Math.min(shown.offsetTop, Math.max(list.scrollTop, shown.offsetTop + shown.offsetHeight - list.clientHeight));
  if (hadFocus) shown.focus({ preventScroll: true });
}

/** @param {Review | null} review @param {(at: number) => void} goTo */
export function drawGraph(review, goTo) {
  byId("review").hidden = !review;
  if (!review) return;
  const { record, line, findings, result } = review;
  const [plies, cursor] = [line.length - 1, line.indexOf(record.at)];
  const done = findings.length === plies;
  const chances = [...findings.map(({ chance }) => chance), ...(done ? [X_CHANCE_AT_END[result]] : [])];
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
  graph.onclick = ({ clientX }) => {
    const { left, width } = byId("review").getBoundingClientRect();
    const ply = Math.round(((((clientX - left) / width) * WIDTH - MARGIN) * plies) / (WIDTH - 2 * MARGIN));
    goTo(line[Math.max(0, Math.min(plies, ply))]);
  };
  const here = mistakes.find(({ ply }) => ply === cursor || ply + 1 === cursor);
  const total = `${mistakes.length} ${mistakes.length === 1 ? "mistake" : "mistakes"} found.`;
  const detail = here ? ` At move ${here.ply + 1}, ${here.better} was better than ${record.steps[line[here.ply + 1]].move}${here.cost && `, which ${here.cost}`}.` : "";
  redraw("review", [graph, html("p", { class: "faint" }, done ? total + detail : "Reviewing the game…")]);
}

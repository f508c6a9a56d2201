// The board of either game: its squares, and choosing a move by click, drag or keyboard.
// A move is one click on its square, or two: a piece and its target, the frame and its new centre,
// or a square and the fire to bring there.

import { isLost, repetitionText, valueText } from "./analysis.js";
import { byId, html } from "./dom.js";

/** The frame's handle, which is clicked like a square. */
const FRAME = "frame";
const DRAG_PIXELS = 6;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** What is clicked to make a move, in order. @param {Move} move */
function clicksOf({ type, from, to }) {
  if (type === "grid") return [FRAME, to];
  if (from === null) return [to];
  return type === "tile" ? [to, from] : [from, to];
}

export class Board {
  /** @type {Map<string, HTMLElement>} */
  #buttons = new Map();
  /** @type {{ state: State, scene: Scene, active: boolean, values: Map<string, Value>, hint: string | null } | null} */
  #shown = null;
  /** The first click of two. @type {string | null} */
  selected = null;
  #focused = "";
  #justDragged = false;
  #root = byId("board");

  /** @param {(move: string) => void} play @param {() => void} changed */
  constructor(play, changed) {
    this.play = play;
    this.changed = changed;
    this.#root.addEventListener("click", (event) => this.#justDragged || this.#choose(this.#keyOf(event)));
    this.#root.addEventListener("pointerdown", (event) => this.#drag(event));
    this.#root.addEventListener("keydown", (event) => this.#press(event));
  }

  /** @param {State} state @param {Scene} scene @param {boolean} active @param {Map<string, Value>} values @param {string | null} hint */
  draw(state, scene, active, values, hint) {
    if (state !== this.#shown?.state || !active) this.selected = null;
    if (state.kind !== this.#shown?.state.kind) this.#root.className = state.kind;
    this.#shown = { state, scene, active, values, hint };
    this.#root.style.setProperty("--span", String(scene.span));

    const keys = new Set(scene.cells.map(({ square }) => square));
    const hadFocus = this.#root.contains(document.activeElement);
    for (const [square, node] of this.#buttons) if (!keys.has(square) && this.#buttons.delete(square)) node.remove();
    if (!keys.has(this.#focused)) this.#focused = state.moves[0]?.to ?? scene.cells[0].square;
    for (const cell of scene.cells) {
      const node = this.#buttons.get(cell.square) ?? this.#root.appendChild(html("button", { type: "button", "data-square": cell.square }));
      this.#buttons.set(cell.square, node);
      node.tabIndex = cell.square === this.#focused ? 0 : -1;
      this.#place(node, cell);
      this.#dress(node, cell.square, cell.label, ["cell", ...cell.classes], cell.content);
    }
    byId("frame").hidden = !scene.frame;
    if (scene.frame) {
      this.#place(byId("frame"), scene.frame);
      this.#dress(byId("handle"), FRAME, "The grid", [], [html("span", {}, "Grid")]);
    }
    if (hadFocus && !this.#root.contains(document.activeElement)) this.#buttons.get(this.#focused)?.focus();
  }

  /** @param {HTMLElement} node @param {Place} place */
  #place(node, { x, y }) {
    node.style.setProperty("--x", String(x - (this.#shown?.scene.left ?? 0)));
    node.style.setProperty("--y", String(y - (this.#shown?.scene.bottom ?? 0)));
  }

  /** The moves that a click would make or begin. @param {string} key */
  #movesAt(key, selected = this.selected) {
    const begun = (/** @type {string[]} */ clicks) => (selected === null ? clicks[0] === key : clicks[0] === selected && clicks[1] === key);
    return this.#shown?.state.moves.filter((move) => begun(clicksOf(move))) ?? [];
  }

  /** @param {HTMLElement} node @param {string} key @param {string} label @param {string[]} classes @param {Node[]} content */
  #dress(node, key, label, classes, content) {
    if (!this.#shown) return;
    const { state, active, values, hint } = this.#shown;
    const moves = this.#movesAt(key);
    const finishes = active && moves.some((move) => clicksOf(move).length === (this.selected === null ? 1 : 2));
    const [best] = moves.flatMap(({ move }) => values.get(move) ?? []).sort((a, b) => a.rank - b.rank);
    const marks = {
      target: finishes,
      movable: active && !finishes && this.#movesAt(key, null).length > 0,
      selected: key === this.selected,
      last: state.last !== null && (state.last.type === "grid" ? key === FRAME : [state.last.from, state.last.to].includes(key)),
      hinted: state.moves.some((move) => move.move === hint && clicksOf(move).includes(key)),
    };
    node.className = [...classes, ...Object.entries(marks).flatMap(([name, on]) => (on ? name : []))].join(" ");
    const worth = best ? valueText(best, state.kind) : "";
    const tone = best && (best.rank === 1 ? "best" : isLost(best) ? "lost" : "");
    node.replaceChildren(...content, ...(best ? [html("span", { class: `value ${tone}` }, worth)] : []));
    const notes = [label, marks.target && "legal", marks.movable && "can be chosen", marks.selected && "chosen", repetitionText(best) || worth];
    node.setAttribute("aria-label", notes.filter(Boolean).join(", "));
  }

  /** @param {Event} event */
  #keyOf({ target }) {
    return (target instanceof Element && target.closest("[data-square]")?.getAttribute("data-square")) || null;
  }

  /** @param {string | null} key */
  #choose(key) {
    if (key === null || !this.#shown?.active) return;
    if (key !== FRAME) this.#focused = key;
    const [move] = this.#movesAt(key);
    if (move && clicksOf(move).length === (this.selected === null ? 1 : 2)) return this.play(move.move);
    const begins = key !== this.selected && this.#movesAt(key, null).some((other) => clicksOf(other).length === 2);
    this.selected = begins ? key : null;
    this.changed();
    if (this.selected === FRAME) this.#buttons.get(this.#shown.scene.frame?.square ?? "")?.focus();
  }

  /** @param {PointerEvent} start */
  #drag(start) {
    const [key, shown] = [this.#keyOf(start), this.#shown];
    const home = key === FRAME ? shown?.scene.frame : shown?.scene.cells.find(({ square }) => square === key);
    const lifts = key !== null && this.#movesAt(key, null).some(({ type }) => type === "grid" || type === "piece");
    if (!shown?.active || !home || !lifts || start.button !== 0) return;
    const node = key === FRAME ? byId("frame") : /** @type {HTMLElement} */ (this.#buttons.get(key));
    const listening = new AbortController();
    let [dx, dy, dragging] = [0, 0, false];

    const follow = (/** @type {PointerEvent} */ now) => {
      [dx, dy] = [now.clientX - start.clientX, now.clientY - start.clientY];
      if (!dragging && Math.hypot(dx, dy) < DRAG_PIXELS) return;
      if (!dragging) [dragging, this.selected] = [true, key];
      node.style.setProperty("--drag", `${dx}px ${dy}px`);
      node.dataset.dragged = "";
      this.changed();
    };
    const release = (/** @type {PointerEvent} */ end) => {
      listening.abort();
      node.style.removeProperty("--drag");
      delete node.dataset.dragged;
      if (!dragging) return;
      // The browser follows this with a click, which must not count as another.
      this.#justDragged = true;
      setTimeout(() => (this.#justDragged = false));
      const unit = this.#root.clientWidth / shown.scene.span;
      const target = shown.scene.cells.find(({ x, y }) => x === home.x + Math.round(dx / unit) && y === home.y - Math.round(dy / unit));
      const [move] = target && end.type === "pointerup" ? this.#movesAt(target.square) : [];
      this.selected = null;
      if (move) this.play(move.move);
      else this.changed();
    };
    addEventListener("pointermove", follow, listening);
    addEventListener("pointerup", release, listening);
    addEventListener("pointercancel", release, listening);
  }

  /** Arrows go to the nearest square in their direction, and Escape drops the first click. @param {KeyboardEvent} event */
  #press(event) {
    if (event.key === "Escape") {
      this.selected = null;
      this.changed();
    }
    const cells = this.#shown?.scene.cells ?? [];
    const [step, here] = [ARROWS[event.key], cells.find(({ square }) => square === (this.#keyOf(event) === FRAME ? this.#focused : this.#keyOf(event)))];
    if (!step || !here) return;
    event.preventDefault();
    const ahead = (/** @type {Place} */ { x, y }) => (x - here.x) * step[0] + (y - here.y) * step[1];
    const distance = (/** @type {Place} */ cell) => ahead(cell) + 9 * Math.abs((cell.x - here.x) * step[1] + (cell.y - here.y) * step[0]);
    const [next] = cells.filter((cell) => ahead(cell) > 0).sort((a, b) => distance(a) - distance(b));
    this.#focused = (next ?? here).square;
    this.#buttons.get(this.#focused)?.focus();
    this.changed();
  }
}

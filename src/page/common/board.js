// The board of either game, drawn from a `query state`, and choosing a move on it by click, drag or keyboard.
// A move is one click on its square, or two: a piece and its target, the frame and its new centre,
// or a square and the fire to bring there. It needs theme.css and board.css, and no engine.

import { html, redraw } from "./dom.js";
import { trekScene } from "./trek.js";
import { twoScene } from "./two.js";

/** The frame's handle, which is clicked like a square. */
export const FRAME = "frame";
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
  /** The first click of two. @type {string | null} */
  selected = null;
  /** @type {Map<string, HTMLElement>} */
  #buttons = new Map();
  /** @type {State | null} */
  #state = null;
  /** @type {Scene} */
  #scene = { left: 0, bottom: 0, span: 1, cells: [], frame: null };
  /** @type {BoardMarks} */
  #marks = {};
  #focused = "";
  #justDragged = false;
  #handle = html("button", { type: "button", id: "handle", "data-square": FRAME });
  #frame = html("div", { id: "frame", hidden: "" }, this.#handle);
  /** The outline of where the frame would go. */
  #ghost = html("div", { class: "ghost", hidden: "" });
  #root;
  #events;

  /**
   * @param {HTMLElement} root an empty element with the id `board`
   * @param {BoardEvents} [events] left out for a board that is only looked at
   */
  constructor(root, events) {
    this.#root = root;
    this.#events = events;
    root.append(this.#frame, this.#ghost);
    if (!events) return;
    root.addEventListener("click", (event) => {
      // The second click of a double click would land on the next player's board.
      if (!this.#justDragged && event.detail < 2) this.#choose(this.#keyOf(event) ?? this.#squareUnder(event));
    });
    root.addEventListener("pointerdown", (event) => this.#drag(event));
    root.addEventListener("keydown", (event) => this.#press(event));
    root.addEventListener("pointerover", (event) => this.#preview(this.#keyOf(event)));
    root.addEventListener("focusin", (event) => this.#preview(this.#keyOf(event)));
  }

  /**
   * Shows a position. Moves are offered only if `marks.active` is set.
   * @param {State} state @param {BoardMarks} [marks]
   */
  draw(state, marks = {}) {
    if (state !== this.#state || !marks.active) this.selected = null;
    if (state !== this.#state) this.#scene = state.kind === "two" ? twoScene(state) : trekScene(state);
    [this.#state, this.#marks] = [state, marks];
    const { span, cells, frame } = this.#scene;
    for (const kind of ["two", "trek"]) this.#root.classList.toggle(kind, kind === state.kind);
    this.#root.style.setProperty("--span", String(span));

    const keys = new Set(cells.map(({ square }) => square));
    const hadFocus = this.#root.contains(document.activeElement);
    for (const [square, node] of this.#buttons) if (!keys.has(square) && this.#buttons.delete(square)) node.remove();
    if (!keys.has(this.#focused)) this.#focused = state.moves[0]?.to ?? cells[0].square;
    for (const cell of cells) {
      const node =
        this.#buttons.get(cell.square) ??
        this.#root.appendChild(html("button", { type: "button", "data-square": cell.square }));
      this.#buttons.set(cell.square, node);
      node.tabIndex = this.#events && cell.square === this.#focused ? 0 : -1;
      this.#place(node, cell);
      if (frame) node.style.setProperty("--heading", `${Math.atan2(frame.y - cell.y, cell.x - frame.x)}rad`);
      this.#dress(
        node,
        cell.square,
        cell.label,
        ["cell", ...cell.classes],
        cell.content.map((part) => part.cloneNode(true)),
      );
    }
    this.#frame.hidden = !frame;
    this.#root.classList.toggle("moving-grid", this.selected === FRAME);
    if (this.selected !== FRAME) this.#preview(null);
    if (frame) {
      this.#place(this.#frame, frame);
      this.#handle.tabIndex = this.#events ? 0 : -1;
      this.#dress(this.#handle, FRAME, "The grid", [], [html("span", {}, "Grid")]);
    }
    if (hadFocus && !this.#root.contains(document.activeElement)) this.#buttons.get(this.#focused)?.focus();
  }

  /** @param {string | null} key */
  #select(key) {
    this.selected = key;
    if (this.#state) this.draw(this.#state, this.#marks);
    this.#events?.changed();
  }

  /** @param {HTMLElement} node @param {Place} place */
  #place(node, { x, y }) {
    node.style.setProperty("--x", String(x - this.#scene.left));
    node.style.setProperty("--y", String(y - this.#scene.bottom));
  }

  /** @param {string | null} key */
  #cellOf(key) {
    return this.#scene.cells.find(({ square }) => square === key);
  }

  /** The moves that a click would make or begin. @param {string | null} key */
  #movesAt(key, selected = this.selected) {
    const begun = (/** @type {string[]} */ clicks) =>
      selected === null ? clicks[0] === key : clicks[0] === selected && clicks[1] === key;
    return this.#state?.moves.filter((move) => begun(clicksOf(move))) ?? [];
  }

  /** Whether a click would be part of a move that repetition bars. @param {string} key */
  #isBarred(key) {
    const barred = this.#state?.kind === "two" ? (this.#state.barred_moves ?? []).map(clicksOf) : [];
    return barred.some((clicks) =>
      this.selected === null ? clicks.includes(key) : clicks[0] === this.selected && clicks[1] === key,
    );
  }

  /**
   * @param {HTMLElement} node
   * @param {string} key
   * @param {string} label
   * @param {string[]} classes
   * @param {Node[]} content
   */
  #dress(node, key, label, classes, content) {
    const [state, { active, values, hint }] = [this.#state, this.#marks];
    if (!state) return;
    const moves = this.#movesAt(key);
    const finishes = active && moves.some((move) => clicksOf(move).length === (this.selected === null ? 1 : 2));
    const [best] = moves.flatMap(({ move }) => values?.get(move) ?? []).sort((a, b) => a.rank - b.rank);
    const marks = {
      target: finishes,
      movable: active && !finishes && this.#movesAt(key, null).length > 0,
      selected: key === this.selected,
      last:
        state.last !== null &&
        (state.last.type === "grid" ? key === FRAME : [state.last.from, state.last.to].includes(key)),
      // A ring around the grid's new centre would look like an add there.
      hinted: state.moves.some(
        (move) => move.move === hint && (move.type === "grid" ? key === FRAME : clicksOf(move).includes(key)),
      ),
      barred: active && this.#isBarred(key),
    };
    node.className = [...classes, ...Object.entries(marks).flatMap(([name, on]) => (on ? name : []))].join(" ");
    redraw(node, [...content, ...(best ? [html("span", { class: `value ${best.tone}` }, best.text)] : [])]);
    const notes = [
      marks.target && "legal",
      marks.movable && "can be chosen",
      marks.selected && "chosen",
      marks.barred && "has a barred move",
    ];
    node.setAttribute("aria-label", [label, ...notes, best?.spoken].filter(Boolean).join(", "));
  }

  /** Outlines where the frame would go: to this square, or else to the hint's. @param {string | null} key */
  #preview(key) {
    const hinted = this.#state?.moves.find(({ move, type }) => type === "grid" && move === this.#marks.hint);
    const isChosen = this.selected === FRAME && this.#movesAt(key).length > 0;
    const cell = this.#cellOf(isChosen ? key : this.selected === null ? (hinted?.to ?? null) : null);
    this.#ghost.hidden = !cell;
    if (!cell || !this.#scene.frame) return;
    this.#place(this.#ghost, cell);
    this.#ghost.classList.toggle("advised", !isChosen);
    const [right, up] = [cell.x - this.#scene.frame.x, cell.y - this.#scene.frame.y];
    this.#ghost.style.setProperty("--heading", `${Math.atan2(-up, right)}rad`);
    this.#ghost.style.setProperty("--distance", String(Math.hypot(right, up)));
  }

  /** @param {Event} event */
  #keyOf({ target }) {
    return (target instanceof Element && target.closest("[data-square]")?.getAttribute("data-square")) || null;
  }

  /**
   * The pointer's place in the game's coordinates, in which the middles of squares are whole numbers.
   * @param {MouseEvent} event
   */
  #pointOf({ clientX, clientY }) {
    const [box, { left, bottom, span }] = [this.#root.getBoundingClientRect(), this.#scene];
    return {
      x: left + ((clientX - box.left) * span) / box.width - 0.5,
      y: bottom + ((box.bottom - clientY) * span) / box.height - 0.5,
    };
  }

  /** @param {MouseEvent} event */
  #squareUnder(event) {
    const point = this.#pointOf(event);
    const [x, y] = [Math.round(point.x), Math.round(point.y)];
    // Trek's table has no edge, and only some of its squares are drawn.
    return this.#state?.kind === "trek"
      ? `${x},${y}`
      : (this.#scene.cells.find((cell) => cell.x === x && cell.y === y)?.square ?? null);
  }

  /** @param {string | null} key */
  #choose(key) {
    if (key === null) return;
    if (this.#cellOf(key)) this.#focused = key;
    const { selected } = this;
    if (!this.#marks.active) return this.#events?.refuse([key]);
    const [move] = this.#movesAt(key);
    if (move && clicksOf(move).length === (selected === null ? 1 : 2)) return this.#events?.play(move.move);
    const endsBarredMove = selected !== null && this.#isBarred(key);
    const begins =
      key !== selected && !endsBarredMove && this.#movesAt(key, null).some((other) => clicksOf(other).length === 2);
    this.#select(begins ? key : null);
    if (begins && key === FRAME) this.#buttons.get(this.#scene.frame?.square ?? "")?.focus({ preventScroll: true });
    if (!begins && key !== selected) this.#events?.refuse(selected === null || key === FRAME ? [key] : [selected, key]);
  }

  /**
   * Where a drag would end: a piece under the pointer, and the frame at the place that it is nearest to.
   * @param {string} key @param {PointerEvent} start @param {PointerEvent} now
   */
  #landing(key, start, now) {
    const [{ cells, frame, span }, from, to] = [this.#scene, this.#pointOf(start), this.#pointOf(now)];
    if (key !== FRAME || !frame) return this.#squareUnder(now);
    const nearest = (/** @type {"x" | "y"} */ axis) =>
      Math.max(1, Math.min(span - 2, Math.round(frame[axis] + to[axis] - from[axis])));
    return cells.find(({ x, y }) => x === nearest("x") && y === nearest("y"))?.square ?? null;
  }

  /** @param {PointerEvent} start */
  #drag(start) {
    const [key, state] = [this.#keyOf(start), this.#state];
    const lifts = this.#movesAt(key, null).some(({ type }) => type === "grid" || type === "piece");
    if (!this.#marks.active || key === null || !lifts || start.button !== 0) return;
    const node = key === FRAME ? this.#frame : /** @type {HTMLElement} */ (this.#buttons.get(key));
    const home = key === FRAME ? this.#scene.frame?.square : key;
    const listening = new AbortController();
    let dragging = false;

    const follow = (/** @type {PointerEvent} */ now) => {
      const [dx, dy] = [now.clientX - start.clientX, now.clientY - start.clientY];
      if (!dragging && Math.hypot(dx, dy) < DRAG_PIXELS) return;
      if (!dragging) this.#select(key);
      dragging = true;
      node.style.setProperty("--drag", `${dx}px ${dy}px`);
      node.dataset.dragged = "";
      this.#preview(this.#landing(key, start, now));
    };
    const release = (/** @type {PointerEvent} */ end) => {
      listening.abort();
      node.style.removeProperty("--drag");
      delete node.dataset.dragged;
      if (!dragging) return;
      // The browser follows this with a click, which must not count as another.
      this.#justDragged = true;
      setTimeout(() => (this.#justDragged = false));
      const target = end.type === "pointerup" && state === this.#state ? this.#landing(key, start, end) : null;
      // A drag that ends where it began was an unsteady click.
      if (target === home) return;
      const [move] = this.#movesAt(target, key);
      this.#select(null);
      if (move) this.#events?.play(move.move);
      else if (target) this.#events?.refuse([key, target]);
    };
    addEventListener("pointermove", follow, listening);
    addEventListener("pointerup", release, listening);
    addEventListener("pointercancel", release, listening);
  }

  /**
   * Arrows go to the nearest square in their direction, and Escape drops the first click.
   * @param {KeyboardEvent} event
   */
  #press(event) {
    if (event.key === "Escape") this.#select(null);
    // A key that is held down would play the next player's move too.
    if (event.key === "Enter" && event.repeat) event.preventDefault();
    const [step, here] = [ARROWS[event.key], this.#cellOf(this.#keyOf(event)) ?? this.#cellOf(this.#focused)];
    if (!step || !here) return;
    event.preventDefault();
    const ahead = (/** @type {Place} */ { x, y }) => (x - here.x) * step[0] + (y - here.y) * step[1];
    const distance = (/** @type {Place} */ cell) =>
      ahead(cell) + 9 * Math.abs((cell.x - here.x) * step[1] + (cell.y - here.y) * step[0]);
    const [next] = this.#scene.cells.filter((cell) => ahead(cell) > 0).sort((a, b) => distance(a) - distance(b));
    this.#focused = (next ?? here).square;
    this.#buttons.get(this.#focused)?.focus();
    this.#select(this.selected);
  }
}

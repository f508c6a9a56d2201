// The Protocol panel. Each engine has its own lines, so that a busy one cannot push another's out.

import { byId, field, html } from "../common/dom.js";

const [MOST_LINES, LONGEST_LINE, REDRAW_MS] = [1000, 1000, 100];

export class ProtocolPanel {
  /** By the engine's label; the empty label has the lines of all. @type {Map<string, string[]>} */
  #lines = new Map([["", []]]);
  #choice = field("protocol-engine");
  #view = byId("protocol");
  #chosen = false;
  #pending = false;

  constructor() {
    this.#choice.onchange = () => {
      this.#chosen = true;
      this.#draw(true);
    };
    byId("wire").ontoggle = () => this.#draw(true);
    this.#view.onscroll = () => this.#drawSoon();
  }

  /** @param {string} label @param {string} line @param {boolean} isBot */
  add(label, line, isBot) {
    if (!this.#lines.has(label)) {
      this.#lines.set(label, []);
      this.#choice.append(html("option", { value: label }, label));
      // Whoever brings a bot is most likely here for its lines.
      if (isBot && !this.#chosen) this.#choice.value = label;
    }
    for (const lines of [this.#lines.get(""), this.#lines.get(label)]) {
      if (lines && lines.push(line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line) > MOST_LINES)
        lines.shift();
    }
    this.#drawSoon();
  }

  #drawSoon() {
    if (this.#pending) return;
    this.#pending = true;
    setTimeout(() => {
      this.#pending = false;
      this.#draw(false);
    }, REDRAW_MS);
  }

  /** The text stands still while the reader has scrolled up. @param {boolean} anyway */
  #draw(anyway) {
    const [view, text] = [this.#view, this.#lines.get(this.#choice.value)?.join("\n") ?? ""];
    const isScrolledUp = view.scrollHeight - view.scrollTop - view.clientHeight > 4;
    if (!anyway && (isScrolledUp || view.textContent === text)) return;
    view.textContent = text;
    view.scrollTop = view.scrollHeight;
  }
}

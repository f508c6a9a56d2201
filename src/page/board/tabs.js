// The tabs under the moves. One of their panels is open at a time.

import { byId } from "../common/dom.js";

/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };

export function wireTabs() {
  const tabs = [...byId("tabs").querySelectorAll("button")];
  /** @param {HTMLElement} chosen */
  function select(chosen) {
    for (const tab of tabs) {
      const panel = byId(tab.getAttribute("aria-controls") ?? "");
      tab.setAttribute("aria-selected", String(tab === chosen));
      tab.tabIndex = tab === chosen ? 0 : -1;
      panel.hidden = tab !== chosen;
      panel.dispatchEvent(new Event("toggle"));
    }
    chosen.focus({ preventScroll: true });
  }
  for (const [index, tab] of tabs.entries()) {
    tab.onclick = () => select(tab);
    tab.onkeydown = ({ key }) => {
      if (key in ARROWS) select(tabs[(index + tabs.length + ARROWS[key]) % tabs.length]);
    };
  }
}

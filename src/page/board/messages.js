// Answers to what the player did. They are fixed to the window, so they are in view wherever the page is scrolled to.

import { byId } from "../common/dom.js";

const NOTICE_MS = 5000;
let noticeTimer = 0;

function clearMessages() {
  byId("problem").hidden = byId("notice").hidden = true;
}

/** Shows a problem until the player's next action. @param {unknown} error */
export function complain(error) {
  clearMessages();
  byId("problem-text").textContent = error instanceof Error ? error.message : String(error);
  byId("problem").hidden = false;
  const detail = byId("problem-detail");
  detail.textContent = error instanceof Error && "detail" in error ? String(error.detail) : "";
  detail.scrollTop = detail.scrollHeight;
}

/** Shows for a moment that something was done, unless a problem is showing. @param {string} text */
export function tell(text) {
  byId("notice").textContent = text;
  byId("notice").hidden = !byId("problem").hidden;
  clearTimeout(noticeTimer);
  noticeTimer = window.setTimeout(() => (byId("notice").hidden = true), NOTICE_MS);
}

/**
 * A handler that clears the last message, and shows its own problem.
 * @template {unknown[]} A @param {(...args: A) => unknown} task @returns {(...args: A) => Promise<void>}
 */
export const guarded =
  (task) =>
  async (...args) => {
    clearMessages();
    try {
      await task(...args);
    } catch (error) {
      complain(error);
    }
  };

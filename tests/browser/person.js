// Uses the page as a person does, in the browser that $TICTAC_BROWSER names: `chrome` or `firefox`.
// The driver is Puppeteer, as Playwright cannot drive a stock Firefox.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { onPath } from "./harness.js";

const HOLD_MS = 100;
const PATIENCE_MS = 30000;

const isFirefox = process.env.TICTAC_BROWSER === "firefox";

export const startBrowser = () =>
  puppeteer.launch(isFirefox
    ? { browser: "firefox", executablePath: process.env.FIREFOX ?? onPath("firefox-esr") }
    : { executablePath: process.env.CHROMIUM ?? onPath("chromium"), args: ["--no-sandbox"] });

/** Waits until `read` gives what is expected: a text that matches a pattern, or else an equal value. */
export async function eventually(read, expected) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(40)) {
    try {
      return (expected instanceof RegExp ? assert.match : assert.deepEqual)(await read(), expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export const square = (name) => `[data-square="${name}"]`;

export class Person {
  errors = [];

  /** Opens a tab of a browser context. */
  static async visit(context, address) {
    const person = Object.assign(new Person(), { page: await context.newPage() });
    person.page.on("pageerror", (error) => person.errors.push(error.message));
    await person.page.setViewport({ width: 1280, height: 800 });
    await person.page.goto(address);
    await person.page.waitForSelector(".cell");
    return person;
  }

  async reload() {
    await this.page.reload();
    await this.page.waitForSelector(".cell");
  }

  text = (selector) => this.page.$eval(selector, (node) => node.value || node.textContent);
  count = (selector) => this.page.$$eval(selector, (all) => all.length);
  reads = (selector, pattern) => eventually(() => this.text(selector), pattern);
  counts = (selector, count) => eventually(() => this.count(selector), count);
  moves = () => this.page.$$eval("#moves button", (all) => all.map((entry) => entry.lastChild.textContent).join(" "));
  seesMoves = (moves) => eventually(this.moves, moves);

  /** Scrolls to an element, opening its panel, and returns its middle once the board has stopped sliding. */
  async find(selector) {
    await this.page.waitForSelector(selector);
    return this.page.$eval(selector, async (node) => {
      node.closest("details")?.setAttribute("open", "");
      node.scrollIntoView({ block: "nearest" });
      await Promise.allSettled(document.getAnimations().map(({ finished }) => finished));
      const { x, y, width, height } = node.getBoundingClientRect();
      return [Math.round(x + width / 2), Math.round(y + height / 2)];
    });
  }

  async click(...selectors) {
    for (const selector of selectors) await this.page.mouse.click(...(await this.find(selector)), { delay: HOLD_MS });
  }

  async drag(from, to) {
    const [start, end] = [await this.find(from), await this.find(to)];
    await this.page.mouse.move(...start);
    await this.page.mouse.down();
    await this.page.mouse.move(...end, { steps: 4 });
    await this.page.mouse.up();
  }

  async paste(text) {
    await this.page.$eval("#text", (box, text) => (box.value = text), text);
    await this.click("#paste");
  }

  /** Pastes a game, and waits until it is on the board. */
  async load(text) {
    await this.paste(text);
    await this.isTold("#notice", /on the board/);
  }

  /** Waits for a message that is wholly within the window. */
  isTold(selector, pattern) {
    return eventually(() => this.page.$eval(selector, (node) => {
      const { top, left, bottom, right, height } = node.getBoundingClientRect();
      return height > 0 && top >= 0 && left >= 0 && bottom <= innerHeight && right <= innerWidth ? node.textContent : "out of view";
    }), pattern);
  }
}

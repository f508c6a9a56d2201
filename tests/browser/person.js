// Uses the page as a person does.

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

const HOLD_MS = 100;
const PATIENCE_MS = 60000;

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
  static async open(context, address, viewport = { width: 1280, height: 800 }) {
    const person = Object.assign(new Person(), { page: await context.newPage() });
    person.page.on("pageerror", (error) => person.errors.push(error.message));
    await person.page.setViewport(viewport);
    await person.page.goto(address);
    return person;
  }

  /** Opens a tab, and waits for its board. */
  static async visit(context, address, viewport) {
    const person = await Person.open(context, address, viewport);
    await person.page.waitForSelector(".cell");
    return person;
  }

  async reload() {
    await this.page.reload();
    await this.page.waitForSelector(".cell");
  }

  text = (selector) => this.page.$eval(selector, (node) => node.value || node.textContent);
  texts = (selector) => this.page.$$eval(selector, (all) => all.map((node) => node.textContent));
  count = (selector) => this.page.$$eval(selector, (all) => all.length);
  reads = (selector, pattern) => eventually(() => this.text(selector), pattern);
  counts = (selector, count) => eventually(() => this.count(selector), count);
  moves = async () => (await this.texts("#moves .move")).join(" ");
  mainLine = async () => (await this.texts("#moves > button .move")).join(" ");
  /** Waits until this move is on the board. It is named as a screen reader hears it, such as `1… b2`. */
  isAt = (move) => eventually(() => this.page.$eval('#moves [aria-current="true"]', (it) => it.ariaLabel), move);
  recent = () => this.texts("#recent-games .entry");
  seesPlies = (count) => this.counts("#moves button", count);
  seesMoves = (moves) => eventually(this.moves, moves);

  /** Scrolls to an element, opening its tab, and returns its middle once the board has stopped sliding. */
  async find(selector) {
    await this.page.waitForSelector(selector);
    return this.page.$eval(selector, async (node) => {
      const panel = node.closest("[role=tabpanel][hidden]");
      if (panel) document.querySelector(`[aria-controls=${panel.id}]`).click();
      node.scrollIntoView({ block: "nearest" });
      await Promise.allSettled(document.getAnimations().map(({ finished }) => finished));
      const { x, y, width, height } = node.getBoundingClientRect();
      return [Math.round(x + width / 2), Math.round(y + height / 2)];
    });
  }

  async click(...selectors) {
    for (const selector of selectors) await this.page.mouse.click(...(await this.find(selector)), { delay: HOLD_MS });
  }

  /** Plays moves by clicks; each is one square's name, or two joined by a space. */
  async play(...moves) {
    const shown = () => this.page.evaluate(() => document.querySelector('#moves [aria-current="true"]')?.dataset.key);
    for (const move of moves) {
      const before = await shown();
      await this.click(...move.split(" ").map(square));
      await eventually(async () => (await shown()) !== before, true);
    }
  }

  /** Makes the first variation the main line, and waits, as the panels below move up when the button goes. */
  async promoteVariation() {
    await this.click(".variation button", "#promote");
    await this.page.waitForSelector("#promote", { hidden: true });
  }

  /** Drags an element onto another, or by some pixels to the right and down. It is gripped so far right of its middle. */
  async drag(from, to, grip = 0) {
    const start = await this.find(from);
    start[0] += grip;
    const end = typeof to === "string" ? await this.find(to) : [start[0] + to[0], start[1] + to[1]];
    await this.page.mouse.move(...start);
    await this.page.mouse.down();
    await this.page.mouse.move(...end, { steps: 4 });
    await this.page.mouse.up();
  }

  async paste(text) {
    await this.page.$eval("#text", (box, text) => (box.value = text), text);
    // A click could miss, as the panel moves when a new game or its review is drawn.
    await this.find("#paste");
    await this.page.focus("#paste");
    await this.page.keyboard.press("Enter");
  }

  /** Pastes a game, and waits until it is on the board. */
  async load(text) {
    await this.paste(text);
    await this.isTold("#notice", /on the board/);
  }

  /** Clicks a button that saves a file, and returns the file's text in place of the browser's download. */
  async download(selector) {
    await this.page.evaluate(() => {
      window.saved = null;
      URL.createObjectURL = (blob) => ((window.saved = blob), "#");
      HTMLAnchorElement.prototype.click = () => {};
    });
    await this.click(selector);
    await eventually(() => this.page.evaluate(() => Boolean(window.saved)), true);
    return this.page.evaluate(() => window.saved.text());
  }

  /** Clicks a button that copies, and returns the text. */
  async copy(selector) {
    await this.page.$eval("#text", (box) => (box.value = ""));
    await this.click(selector);
    await this.reads("#text", /./);
    return this.text("#text");
  }

  async chooseFile(file) {
    await (await this.page.$("#file")).uploadFile(path.resolve(file));
  }

  /** Waits for a message that is wholly within the window. */
  isTold(selector, pattern) {
    return eventually(
      () =>
        this.page.$eval(selector, (node) => {
          const { top, left, bottom, right, height } = node.getBoundingClientRect();
          return height > 0 && top >= 0 && left >= 0 && bottom <= innerHeight && right <= innerWidth
            ? node.textContent.trim()
            : "out of view";
        }),
      pattern,
    );
  }
}

/** Gives a function like `test`, whose body gets a board on which two people play, in a browser with nothing stored. */
export const testsOfTheBoard = (browser, address) => (name, body, viewport) =>
  test(name, async (running) => {
    const context = await browser.createBrowserContext();
    running.after(() => context.close());
    const person = await Person.visit(context, address, viewport);
    await person.page.select("#o-player", "");
    await body(person, person.page, context);
    assert.deepEqual(person.errors, []);
  });

// The page, in a real browser against the real binary.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import http from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { click, launch, load, plies, square, status } from "./harness.js";

const folder = mkdtempSync(path.join(tmpdir(), "tictac-"));
const rude = path.join(folder, "<b>rude");
writeFileSync(rude, `#!/bin/sh\nwhile read -r word _; do case $word in ugi) echo ugiok;; isready) echo readyok;; go) echo 'bestmove <img>';; esac; done`, { mode: 0o755 });
const site = await launch("--engine", "scripts/random_bot.py", "--engine", rude);
after(() => site.close().then(() => rmSync(folder, { recursive: true })));

async function until(holds) {
  for (let tries = 0; !holds(); tries++) {
    assert.ok(tries < 600, `never held: ${holds}`);
    await sleep(100);
  }
}

/** A test on a fresh page, on which two people play unless it says otherwise. */
function onPage(name, body, options) {
  test(name, async (context) => {
    const page = await site.open(options);
    context.after(() => page.close().then(() => until(() => site.engines().length === 0)));
    await page.selectOption("#o-player", "");
    await body(page);
    assert.deepEqual(page.errors, []);
  });
}

const moveList = (page) => page.locator("#moves button").evaluateAll((all) => all.map((entry) => entry.lastChild.textContent));

async function drag(page, from, squaresRight, squaresUp) {
  const [start, unit] = [await square(page, from).boundingBox(), (await page.locator("#board").boundingBox()).width / 5];
  const [x, y] = [start.x + start.width / 2, start.y + start.height / 2];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + squaresRight * unit, y - squaresUp * unit, { steps: 4 });
  await page.mouse.up();
}

onPage("a whole game of Tic Tac Two by clicks and drags, and its review", async (page) => {
  await page.click("#setup summary");
  await page.click('#starts [data-key="b3"]');
  await page.locator('#starts [data-key="b3"][aria-pressed="true"]').waitFor();
  await click(page, "c3", "a2", "c4", "b2", "frame c3", "b2 e5");
  await drag(page, "c4", 1, 0);
  await plies(page, 7);
  await drag(page, "frame", 0, 1);
  await plies(page, 8);
  await click(page, "frame c3", "b4", "b2");
  await status(page, "X wins with a line");
  assert.deepEqual(await page.locator(".winning .name").allTextContents(), ["b2", "c3", "d4"]);
  await page.locator("#review", { hasText: /\d mistakes? found/ }).waitFor();
  assert.ok((await page.locator("#review circle").count()) > 0);
  assert.match((await moveList(page)).join(" "), /^c3 .*@c3 .*b2e5 .*c4d4 .*@c4 /);
});

onPage("a whole game of Trek by clicks, against the engine", async (page) => {
  await page.selectOption("#rule-set", "trek");
  await page.locator("#board.trek").waitFor();
  await page.selectOption("#o-player", "0");
  for (let ply = 0; !/wins/.test(await page.textContent("#status")); ply += 2) {
    await page.locator(".target").first().click();
    await page.locator(`#moves button:nth-child(${ply + 2}), #review:visible`).first().waitFor();
  }
  assert.equal(await page.locator(".tile").count(), (await moveList(page)).length + 2);
  const worths = (await page.locator("span.fire").allTextContents()).map(Number);
  const scores = (await page.locator(".standing b").allTextContents()).map(Number);
  assert.equal(worths.reduce((sum, worth) => sum + worth, 0), scores[0] + scores[1]);
});

onPage("undo, stepping, and a reload that keeps the game", async (page) => {
  await page.selectOption("#o-player", "0");
  await click(page, "c3");
  await plies(page, 2);
  await page.click("#undo");
  await status(page, "earlier position");
  await click(page, "b2");
  await plies(page, 4);
  const before = await moveList(page);
  assert.deepEqual(before.slice(0, 2), ["b2", "c3"]);
  await page.reload();
  await plies(page, 4);
  assert.deepEqual(await moveList(page), before);
  await page.click("#first");
  await page.waitForFunction(() => !document.querySelector("#board .icon"));
  await page.click("#forward");
  await square(page, "b2").locator(".icon.x").waitFor();
});

onPage("a hint, and analysis on the board", async (page) => {
  await click(page, "c3", "b2", "c4", "b3");
  await page.click("#hint");
  await status(page, "Try c2");
  await page.check("#analyse");
  await square(page, "c2").locator(".value.best", { hasText: "W1" }).waitFor();
  await square(page, "d2").locator(".value.lost", { hasText: "L1" }).waitFor();
  await page.locator("#protocol", { hasText: "analysis < info depth" }).waitFor({ state: "attached" });
});

onPage("results by repetition are put in words, and the review marks the move that lost", async (page) => {
  const [won, lost] = ["cp 19980 wdl 1000 0 0 proven repetition", "cp -19981 wdl 0 0 1000 repetition"];
  // For a number of plies played, the values of some moves, the best first. These stand in for the engine's searches.
  const values = { 0: { c3: won, b2: lost }, 1: { b4: "cp -300 wdl 0 200 800", b2: lost }, 2: { d2: won, c4: "cp 0 wdl 0 1000 0 proven" } };
  await page.routeWebSocket(/engines/, (socket) => {
    const server = socket.connectToServer();
    let played = 0;
    socket.onMessage((message) => {
      if (message.includes("position ")) played = /position .* moves (.*)/.exec(message)?.[1].split(" ").length ?? 0;
      if (!message.startsWith("go ") || !values[played]) return server.send(message);
      const only = /searchmoves (\S+)/.exec(message)?.[1];
      const lines = Object.entries(values[played]).filter(([move]) => !only || move === only);
      lines.forEach(([move, value], index) => socket.send(`info depth 9 multipv ${index + 1} score ${value} pv ${move}`));
      socket.send(`bestmove ${lines[0][0]}`);
    });
  });
  await page.reload();
  await square(page, "c3").waitFor();
  await page.click("#hint");
  await status(page, "Try c3. With best play, X wins by repetition.");
  await page.check("#analyse");
  await square(page, "c3").locator(".value.best", { hasText: "W rep" }).waitFor();
  await square(page, "b2").locator(".value.lost", { hasText: "L rep" }).waitFor();
  assert.match(await square(page, "b2").getAttribute("aria-label"), /loses by repetition$/);
  await page.uncheck("#analyse");
  await click(page, "c3", "b2", "c4", "b3", "c2");
  await page.locator("#review", { hasText: /mistakes found/ }).waitFor();
  const titles = await page.locator("#moves button").evaluateAll((all) => all.slice(0, 3).map(({ title }) => title));
  assert.deepEqual(titles, ["", "A mistake that loses by repetition; b4 was better", "A mistake that gives up a win by repetition; d2 was better"]);
  await page.locator("#moves button").first().click();
  await page.locator("#review", { hasText: "b4 was better than b2, which loses by repetition." }).waitFor();
});

onPage("a killed engine is reported, and the game goes on", async (page) => {
  await page.selectOption("#o-player", "0");
  await click(page, "c3");
  await plies(page, 2);
  for (const engine of site.engines()) process.kill(engine, "SIGKILL");
  await page.locator("#problem", { hasText: "was killed" }).waitFor();
  await until(() => site.engines().length === 0);
  await page.locator(".target").first().click();
  await plies(page, 4);
});

onPage("two engines can be watched, and what they say stays text", async (page) => {
  await page.selectOption("#x-player", "1");
  await page.selectOption("#o-player", "0");
  await page.locator("#moves button").nth(2).waitFor();
  await page.selectOption("#o-player", "2");
  await page.locator("#problem", { hasText: 'chose "<img>"' }).waitFor();
  assert.equal(await page.locator("img, option b").count(), 0);
  assert.equal(await page.textContent("#pause"), "Resume");
});

onPage("copying, pasting, a moved fire, a real bag, and a run's games", async (page) => {
  const fires = [0, 1, 2, 3, 4, 5].map((x) => `xd@${x},0*/`).join("");
  await load(page, `setoption name Game value trek-boxed\nposition fen ${fires}xf@6,0/xg@7,0 x g`);
  await page.locator("#board.trek").waitFor();
  await click(page, "8,0 5,0");
  await page.click("#setup summary");
  await page.check("#real-bag");
  await page.click('#supply [data-key="lake"]');
  await page.locator(".hand", { hasText: "lake" }).waitFor();
  await page.click("#copy-game");
  assert.match(await page.inputValue("#text"), /trek-boxed\nposition fen xd.* x g moves 8,0:5,0 \+l$/);

  await load(page, "xl@0,0/om@5,5 x f");
  await page.locator("#problem", { hasText: "not joined" }).waitFor();
  assert.deepEqual(await moveList(page), ["8,0:5,0"]);
  await load(page, "4/4/4/4 b2 x 4 4");
  await page.locator("#board.two").waitFor();
  await page.setInputFiles("#file", "tests/data/run-v1/games.jsonl");
  await status(page, "wins");
  assert.equal(await page.locator("#journal-lines option").count(), 6);
});

onPage("the keyboard alone plays, on a phone's width", async (page) => {
  await page.focus("#new-game");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  for (const [ply, arrow] of ["ArrowUp", "ArrowRight", "ArrowRight", "ArrowDown"].entries()) {
    await page.keyboard.press(arrow);
    await page.keyboard.press("Enter");
    await plies(page, ply + 1);
  }
  for (const key of ["Shift+Tab", "Enter", "ArrowUp", "Enter"]) {
    await page.evaluate(() => new Promise(requestAnimationFrame));
    await page.keyboard.press(key);
  }
  await plies(page, 5);
  assert.deepEqual(await moveList(page), ["b3", "c3", "d3", "d2", "@c4"]);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
}, { viewport: { width: 360, height: 740 } });

onPage("the page can name no file, and its engines and messages are limited", async (page) => {
  const talk = (text) => page.evaluate((text) => new Promise((resolve) => {
    const socket = new WebSocket(`ws://${location.host}/engines/0`);
    socket.onopen = () => socket.send(text);
    socket.onmessage = ({ data }) => resolve(data);
    socket.onclose = ({ reason }) => resolve(`closed ${reason}`);
  }), text);
  assert.match(await talk("setoption name LogFile value x"), /cannot be set from the page/);
  assert.match(await talk("x".repeat(300000)), /^closed/);
  // Only the page's own engine and the first one here are left, once the flooded one has gone.
  await until(() => site.engines().length === 2);
  const answers = [];
  for (let engine = 0; engine < 16; engine++) answers.push(await talk("isready"));
  assert.deepEqual([answers[0], site.engines().length], ["readyok", 16]);
  assert.match(answers.at(-1), /too many engines/);
});

test("another site's Host or Origin is refused", async () => {
  const answer = async (route, headers) => (await once(http.get(site.address + route, { headers }), "response"))[0].resume().statusCode;
  assert.equal(await answer("", { Origin: site.address.slice(0, -1) }), 200);
  for (const route of ["", "engines", "engines/0"]) {
    for (const headers of [{ Host: "example.test" }, { Origin: "http://example.test" }, { Origin: "null" }, { Origin: "http://127.0.0.1:1" }]) {
      assert.equal(await answer(route, headers), 403);
    }
  }
});

// The page, in a real browser against the real binary.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import http from "node:http";
import path from "node:path";
import { after, beforeEach, test } from "node:test";
import { scratchFolder, startBrowser, startGui, TICTAC } from "./harness.js";
import { eventually, square, testsOfTheBoard } from "./person.js";

function botThatAnswers(name, move) {
  const file = path.join(scratchFolder(), name);
  const cases = `ugi) echo ugiok;; isready) echo readyok;; go) echo 'bestmove ${move}';;`;
  writeFileSync(file, `#!/bin/sh\nwhile read -r word _; do case $word in ${cases} esac; done`, { mode: 0o755 });
  return file;
}
const [rude, quitter] = [botThatAnswers("<b>rude", "<img>"), botThatAnswers("quitter", "resign")];
const [site, browser] = await Promise.all([
  startGui("--engine", "scripts/random_bot.py", "--engine", rude, "--engine", quitter),
  startBrowser({ isStill: true }),
]);
const onPage = testsOfTheBoard(browser, site.address);
const enginesRunning = (count) => eventually(() => site.engines().length, count);
// Closing a tab ends its engines.
beforeEach(() => enginesRunning(0));
after(() => browser.close().finally(site.stop));

onPage("a whole game of Tic Tac Two by clicks and drags, and its review", async (person, page) => {
  await person.click('#starts [data-key="b3"]');
  await person.counts('#starts [data-key="b3"][aria-pressed="true"]', 1);
  await person.play("c3", "a2", "c4", "b2", "frame c3", "b2 e5");
  const unit = await page.$eval("#board", (board) => Math.round(board.clientWidth / 5));
  await person.drag(square("c4"), [unit, 0]);
  await person.seesPlies(7);
  await person.drag(square("frame"), [0, -unit]);
  await person.seesPlies(8);
  await person.play("frame c3", "b4", "b2");
  await person.reads("#status", /X wins with a line/);
  await eventually(() => person.texts(".winning .name"), ["b2", "c3", "d4"]);
  await person.reads("#review", /\d mistakes? found/);
  assert.ok((await person.count("#review circle")) > 0);
  assert.match(await person.moves(), /^c3 .*@c3 .*b2e5 .*c4d4 .*@c4 /);
  await person.click("#review .graph");
  await person.isAt(/^3/);
});

onPage("a whole game of Trek by clicks, against the engine", async (person, page) => {
  await page.select("#rule-set", "trek");
  await person.counts("#board.trek", 1);
  await page.select("#o-player", "tictac");
  for (let ply = 0; !/wins/.test(await person.text("#status")); ply += 2) {
    await person.click(".target");
    await page.waitForSelector(`#moves [data-key="${ply + 2}"], #review:not([hidden])`);
  }
  assert.equal(await person.count(".tile"), (await person.count("#moves button")) + 2);
  const worths = (await person.texts("span.fire")).map(Number);
  const scores = (await person.texts(".standing b")).map(Number);
  assert.equal(
    worths.reduce((sum, worth) => sum + worth, 0),
    scores[0] + scores[1],
  );
});

onPage("undo, stepping, and a reload that keeps the game", async (person, page) => {
  await page.select("#o-player", "tictac");
  await person.play("c3");
  await person.seesPlies(2);
  await person.click("#undo");
  await person.counts("#moves > button", 0);
  await person.play("b2");
  await person.seesPlies(4);
  const before = await person.moves();
  assert.match(before, /^b2 c3 /);
  await person.reload();
  await person.seesMoves(before);
  await person.click("#first");
  await person.counts("#board .icon", 0);
  await person.click("#forward");
  await person.counts(`${square("b2")} .icon.x`, 1);
});

onPage("a hint, and analysis on the board", async (person) => {
  await person.play("c3", "b2", "c4", "b3");
  await person.click("#hint");
  await person.reads("#status", /Try c2/);
  await person.click("#analyse");
  await person.reads(`${square("c2")} .value.best`, /W1/);
  await person.reads(`${square("d2")} .value.lost`, /L1/);
  await person.reads("#protocol", /analysis < info depth/);
});

/**
 * Runs in the page, and answers for the engine. For a number of plies played, `values` has some moves, the best first.
 */
function standInForSearches(values) {
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (message) {
    if (message.includes("position ")) this.played = /position .* moves (.*)/.exec(message)?.[1].split(" ").length ?? 0;
    if (!message.startsWith("go ") || !values[this.played]) return send.call(this, message);
    const answer = (data) => setTimeout(() => this.dispatchEvent(new MessageEvent("message", { data })));
    const only = /searchmoves (.*)/.exec(message)?.[1].split(" ");
    const lines = Object.entries(values[this.played]).filter(([move]) => !only || only.includes(move));
    lines.forEach(([move, value], index) => answer(`info depth 9 multipv ${index + 1} score ${value} pv ${move}`));
    answer(`bestmove ${lines[0][0]}`);
  };
}

onPage("results by repetition are put in words, and the review marks the move that lost", async (person, page) => {
  const [won, lost] = ["cp 19980 wdl 1000 0 0 proven repetition", "cp -19981 wdl 0 0 1000 repetition"];
  await page.evaluate(standInForSearches, [
    { c3: won, b2: lost },
    { b4: "cp -300 wdl 1 399 600", b2: lost },
    { d2: won, c4: "cp 0 wdl 0 1000 0 proven" },
    { c2: won, b3: "mate -1 wdl 0 0 1000 proven" },
  ]);
  await person.click("#hint");
  await person.reads("#status", /Try c3\. With best play, X wins by repetition\./);
  await person.click("#analyse");
  await person.reads(`${square("c3")} .value.best`, /W rep/);
  await person.reads(`${square("b2")} .value.lost`, /L rep/);
  assert.match(await page.$eval(square("b2"), (cell) => cell.ariaLabel), /loses by repetition$/);
  await person.click("#analyse");
  await person.play("c3", "b2", "c4", "b3", "c2");
  await person.reads("#review", /mistakes found/);
  const titles = await page.$$eval("#moves button", (all) => all.slice(0, 4).map(({ title }) => title));
  assert.deepEqual(titles, ["", "b2 loses by repetition.", "c4 gives up a win by repetition.", "b3 loses at once."]);
});

onPage("a table's draw is named, and counts as a proven one does", async (person, page) => {
  const [won, drawn] = ["cp 19980 wdl 1000 0 0 proven repetition", "cp 0 wdl 1 998 1 table"];
  await page.evaluate(standInForSearches, [
    { c3: drawn, b2: "cp 0 wdl 0 1000 0 proven" },
    { b4: drawn, b2: "cp -450 wdl 1 99 900" },
    { d2: won, c4: drawn },
    { c2: drawn, b3: "cp -450 wdl 1 99 900" },
    { c2: drawn },
  ]);
  await person.click("#analyse");
  await person.reads(`${square("c3")} .value`, /^= tab$/);
  await person.reads(`${square("b2")} .value`, /^=$/);
  await person.click("#analyse");
  await person.play("c3", "b2", "c4", "b3", "c2");
  await person.reads("#review", /mistakes? found/);
  const titles = await page.$$eval("#moves button", (all) => all.slice(0, 4).map(({ title }) => title));
  assert.deepEqual(titles, ["", "b2 loses by force.", "c4 gives up a win by repetition for a table's draw.", ""]);
});

for (const rules of ["two-hard", "trek"]) {
  onPage(`the page and tictac review find the same mistakes in ${rules}`, async (person, page) => {
    const folder = scratchFolder();
    const tictac = (line) => execFileSync(path.resolve(TICTAC), line.split(" "), { cwd: folder, stdio: "pipe" });
    // On 6×6 neither has a table, whatever the cache holds.
    writeFileSync(path.join(folder, "book"), rules === "trek" ? "" : "6/6/6/6/6/6 c3 x 4 4");
    const engines = "--engine name=a option.Skill=3 --engine name=b option.Skill=6 --each depth=2";
    tictac(`match --game ${rules} --seed 1 --pairs 1 --out run ${engines}${rules === "trek" ? "" : " --book book"}`);
    const { mistakes } = JSON.parse(tictac("review run --json"));
    assert.ok(mistakes.length > 1);
    await page.select("#rule-set", rules);
    await person.isTold("#notice", /A new game/);
    for (const line of readFileSync(path.join(folder, "run/games.jsonl"), "utf8").trim().split("\n")) {
      const { id, fen, moves, times } = JSON.parse(line);
      await person.load(`position fen ${fen} moves ${moves.join(" ")}`);
      // The command leaves out the moves of the book.
      const marked = async () => {
        const marks = await page.$$eval("#moves button", (all) => all.map((entry) => entry.matches(".mistake")));
        return marks.flatMap((isMistake, ply) => (isMistake && times[ply] !== null ? [ply + 1] : []));
      };
      await person.reads("#review", /mistakes? found/);
      const expected = mistakes.filter((mistake) => mistake.id === id).map(({ ply }) => ply);
      await eventually(marked, expected);
    }
  });
}

onPage("the review solves its board, and says so where it cannot be exact", async (person) => {
  await person.load("c3 b2 c4 b3 c2");
  await person.reads("#review", /mistakes? found\.(?! Some moves)/);
  await person.reads("#protocol", /analysis < info .* proven repetition/);
  await person.load("6/6/6/6/6/6 c3 x 4 4 moves c3 b2 c4 b3 c2");
  await person.reads("#review", /mistakes? found\. .*earlier mistakes may be unseen/);
  await person.reads("#moves .mistake", /b[23]/);
});

onPage("a killed engine is reported, and the game goes on", async (person, page) => {
  await page.select("#o-player", "tictac");
  await person.play("c3");
  await person.seesPlies(2);
  for (const engine of site.engines()) process.kill(engine, "SIGKILL");
  await person.isTold("#problem", /was killed/);
  await enginesRunning(0);
  await person.click(".target");
  await person.seesPlies(4);
});

onPage("two engines can be watched, and what they say stays text", async (person, page) => {
  await page.select("#x-player", "scripts/random_bot.py");
  await page.select("#o-player", "tictac");
  await page.waitForSelector('#moves [data-key="3"]');
  await page.select("#o-player", rude);
  await person.isTold("#problem", /chose “<img>”/);
  assert.equal(await person.count("img, option b"), 0);
  assert.equal(await person.text("#pause"), "Resume");
});

onPage("an engine may resign", async (person, page) => {
  await page.select("#o-player", quitter);
  await person.play("c3");
  await person.reads("#status", /O resign/);
  assert.equal(await person.moves(), "c3");
});

onPage("copying, pasting, a moved fire, a real bag, and a run's games", async (person) => {
  const fires = [0, 1, 2, 3, 4, 5].map((x) => `xd@${x},0*/`).join("");
  await person.load(`setoption name Game value trek-boxed\nposition fen ${fires}xf@6,0/xg@7,0 x g`);
  await person.counts("#board.trek", 1);
  await person.play("8,0 5,0");
  await person.click("#real-bag", '#supply [data-key="lake"]');
  await person.reads(".hand", /lake/);
  await person.click("#copy-game");
  assert.match(await person.text("#text"), /trek-boxed\nposition fen xd.* x g moves 8,0:5,0 \+l$/);

  await person.paste("xl@0,0/om@5,5 x f");
  await person.isTold("#problem", /not joined/);
  assert.equal(await person.moves(), "8,0:5,0");
  await person.load("4/4/4/4 b2 x 4 4");
  await person.counts("#board.two", 1);
  await person.chooseFile("tests/data/run-v1/games.jsonl");
  await person.reads("#status", /wins/);
  assert.equal(await person.count("#file-games option"), 6);
});

onPage(
  "the keyboard alone plays, on a phone's width",
  async (person, page) => {
    await page.focus("#new-game");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Tab");
    for (const [ply, arrow] of ["ArrowUp", "ArrowRight", "ArrowRight", "ArrowDown"].entries()) {
      await page.keyboard.press(arrow);
      await page.keyboard.press("Enter");
      await person.seesPlies(ply + 1);
    }
    await page.keyboard.down("Shift");
    await page.keyboard.press("Tab");
    await page.keyboard.up("Shift");
    for (const key of ["Enter", "ArrowUp", "Enter"]) {
      await page.evaluate(() => new Promise(requestAnimationFrame));
      await page.keyboard.press(key);
    }
    await person.seesMoves("b3 c3 d3 d2 @c4");
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  },
  { width: 360, height: 740 },
);

onPage("the page can name no file, and its engines and messages are limited", async (person, page) => {
  const talk = (text) =>
    page.evaluate(
      (text) =>
        new Promise((resolve) => {
          const socket = new WebSocket(`ws://${location.host}/engines/0`);
          socket.onopen = () => socket.send(text);
          socket.onmessage = ({ data }) => resolve(data);
          socket.onclose = ({ reason }) => resolve(`closed ${reason}`);
        }),
      text,
    );
  assert.match(await talk("setoption name LogFile value x"), /cannot be set from the page/);
  assert.match(await talk("x".repeat(300000)), /^closed/);
  // Only the page's own engine and the first one here are left, once the flooded one has gone.
  await enginesRunning(2);
  const answers = [];
  for (let engine = 0; engine < 16; engine++) answers.push(await talk("isready"));
  assert.deepEqual([answers[0], site.engines().length], ["readyok", 16]);
  assert.match(answers.at(-1), /too many engines/);
  // Firefox may report a socket that the server cut off as an error of the page.
  person.errors = person.errors.filter((error) => !error.startsWith("The connection to ws:"));
});

test("another site's Host or Origin is refused", async () => {
  const answer = async (route, headers) =>
    (await once(http.get(site.address + route, { headers }), "response"))[0].resume().statusCode;
  assert.equal(await answer("", { Origin: site.address.slice(0, -1) }), 200);
  for (const route of ["", "engines", "engines/0"]) {
    for (const headers of [
      { Host: "example.test" },
      { Origin: "http://example.test" },
      { Origin: "null" },
      { Origin: "http://127.0.0.1:1" },
    ]) {
      assert.equal(await answer(route, headers), 403);
    }
  }
});

// The side column is the record of a game: its players, its date, its moves as in PGN, and all that was said of them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after } from "node:test";
import { TICTAC, scratchFolder, startBrowser, startGui } from "./harness.js";
import { eventually, square, testsOfTheBoard } from "./person.js";

const [{ address, stop }, browser] = await Promise.all([startGui(), startBrowser({ isStill: true })]);
after(() => browser.close().finally(stop));
const asPerson = testsOfTheBoard(browser, address);
const PHONE = { width: 390, height: 844 };
/** This board is not solved, which spares the wait for its table. */
const LARGE = "6/6/6/6/6/6 c3 x 4 4";
const oneLine = (pgn) => pgn.replace(/\s+/g, " ").trim();

asPerson("a reviewed PGN shows its notes, and is saved whole, also after a reload", async (person) => {
  const [played, reviewed] = ["played.pgn", "reviewed.pgn"].map((name) => path.join(scratchFolder(), name));
  const tags = '[Event "Spring <b>cup"] [Date "2026.05.04"] [White "Ada"] [Variant "two-hard"] [Coach "Ben"]';
  const moves = "{Club night} 1. c3! $14 {the <i>centre} ({Or} 1. b2 c3 (1... d4?!) 2. d2) b2 2. c4 b3 3. c2";
  writeFileSync(played, `${tags} [FEN "${LARGE}"] ${moves}`);
  execFileSync(TICTAC, ["review", played, "--pgn", reviewed], { stdio: "pipe" });
  await person.chooseFile(reviewed);
  await person.reads("#occasion", /^Spring <b>cup · May 4, 2026$/);
  await person.reads("#moves", /^Club night1\.c3! ⩲the <i>centreOr1\.b2c31…d4\?!2\.d21…b2.*b3\?.*loses/);
  await person.click('.variation .variation [data-side="o"]');
  await person.counts(`${square("d4")} .icon.o`, 1);
  await person.reload();
  assert.equal(oneLine(await person.download("#save-pgn")), oneLine(readFileSync(reviewed, "utf8")));
});

asPerson("a file is shown as it is, and joins only an entry that has nothing more", async (person) => {
  const open = async (moves, tags = "") => {
    await person.load(`[Variant "two-hard"] ${tags} ${moves}`);
    assert.ok(oneLine(await person.download("#save-pgn")).endsWith(`${tags || '"200"]'} ${moves} *`));
    return person.count(".entry");
  };
  assert.equal(await open("1. c3 b2"), 1);
  assert.equal(await open("1. c3! {private} b2", '[Coach "Ben"]'), 1);
  assert.equal(await open("1. c3? b2"), 2);
  await person.load("c3 b2");
  assert.equal(await person.count(".entry"), 2);
  await person.click("#copy-link");
  await person.isTold("#notice", /comments, save it as PGN/);
  await person.click("#new-game");
  await person.play("d4");
  assert.match(await person.download("#save-pgn"), /"200"\]\n\n1\. d4 \*/);
});

asPerson("a game has its players and its date, and a rematch changes their sides", async (person, page) => {
  await page.select("#o-player", "tictac");
  await page.$eval("#o-skill", (level) => ((level.value = 0), level.dispatchEvent(new Event("input"))));
  await person.click("#x-name");
  await page.keyboard.type('Zoë "Z"');
  await person.click(square("c3"));
  await person.seesPlies(2);
  await person.reload();
  const date = await page.evaluate(() => new Date().toLocaleDateString("sv").replaceAll("-", "."));
  const players = '[Round "?"] [White "Zoë \\"Z\\""] [Black "Computer, level 0"]';
  assert.ok(oneLine(await person.download("#save-pgn")).includes(`[Date "${date}"] ${players}`));
  assert.match((await person.recent())[0], /^Zoë "Z" – Computer, level 0unfinished\w+ \d+, \d{4} · Tic Tac Two, Hard/);

  await person.load(`[White "Ada"] [Variant "two-easy"] [MoveLimit "9"] [FEN "${LARGE}"] 1. c3 b2 2. c4 b3 3. c2`);
  await person.click("#rematch");
  await person.seesPlies(1);
  const expected = /\[White "Computer, level 0"\] \[Black "Zoë .*"two-easy".*\[MoveLimit "9"\]/;
  assert.match(oneLine(await person.download("#save-pgn")), expected);
});

asPerson("the moves stand in two columns, numbered as in PGN, with Trek's terrain", async (person, page) => {
  await person.load("xl@0,0/om@1,0/xf@0,1 o g moves -1,0 +d 0,-1 +f 0,2");
  const entries = await page.$$eval("#moves button", (all) =>
    all.map((entry) => [entry.ariaLabel, entry.querySelector(".chip").title, entry.offsetLeft, entry.offsetTop]),
  );
  assert.deepEqual(
    entries.map(([label, terrain]) => `${label} (${terrain})`),
    ["1… grassland -1,0 (grassland)", "2. desert 0,-1 (desert)", "2… forest 0,2 (forest)"],
  );
  const [first, second, third] = entries.map(([, , left, top]) => ({ left, top }));
  assert.ok(second.left < first.left);
  assert.deepEqual(third, { left: first.left, top: second.top });
  assert.match(await person.download("#save-pgn"), /1\.\.\. -1,0 \+d 2\. 0,-1 \+f 0,2/);
});

asPerson("the rules, the real bag and saving are in view from the start", async (person, page) => {
  await page.select("#rule-set", "trek");
  await person.isTold("#real-bag-row", /real bag/);
  await person.isTold("#rules li", /Lay your tile/);
  await person.isTold("#tabs", /Save/);
  assert.deepEqual(await person.texts("#o-player option"), ["Person", "Computer"]);
  assert.ok((await person.texts("#rule-set option")).every((name) => !/two-|trek/.test(name)));
  await person.load(`${LARGE} moves b2 d4 d3 b3 ${"@d3 @c3 @b3 @c3 ".repeat(3)} b2c2 b3b2 c3 b2b3 c4`);
  await person.reads("#review", /found/);
  await page.evaluate(() => scrollTo(0, 0));
  await person.isTold("#tabs", /Save/);
});

asPerson("a hint to move the grid marks its handle and its way, and no square", async (person) => {
  await person.load("6/6/1o2x1/1o2x1/4x1/3o2 c3 x 1 1");
  await person.click("#hint");
  await person.reads("#status", /Try moving the grid to d3/);
  await person.counts(".ghost.advised:not([hidden])", 1);
  assert.deepEqual(await person.texts(".hinted"), ["Grid"]);
});

asPerson(
  "on a phone, the board stays in view through a review",
  async (person, page) => {
    await person.load(`${LARGE} moves c3 b2 d2 b4 c2 b3`);
    await person.reads("#review", /found/);
    for (const control of ['#review [data-key="next"]', "#back", '#moves [data-key="6"]', "#first", "#forward"]) {
      await person.click(control);
      await person.isTold("#board", /a1/);
    }
    await person.isAt("1. c3");
    await page.evaluate(() => scrollBy(0, 150));
    await eventually(() => page.$eval("#board", (board) => board.getBoundingClientRect().top >= 0), true);
  },
  PHONE,
);

// The viewer of a run: as a site on the disk and on a plain host, and as `gui --run`.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { TICTAC, scratchFolder, startBrowser, startGui, startPlainHost } from "./harness.js";
import { Person, eventually } from "./person.js";

const NAME = '</script>"><img src=x>&#é';
const scratch = scratchFolder();
const at = (file) => path.join(scratch, file);
const onDisk = (file) => pathToFileURL(at(file)).href;
const tictac = (...args) => execFileSync(TICTAC, args, { stdio: "pipe" });
const gamesOf = (run) =>
  fs
    .readFileSync(at(`${run}/games.jsonl`), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .sort((a, b) => a.id - b.id);

const texts = (page, selector) => page.$$eval(selector, (nodes) => nodes.map((node) => node.textContent));
const shows = (page, selector, part) =>
  page.waitForFunction(
    (selector, part) =>
      [...document.querySelectorAll(selector)].some(
        (node) => node.checkVisibility() && node.textContent.includes(part),
      ),
    {},
    selector,
    part,
  );
const listed = async (page) => (await texts(page, "#games td:first-child")).map(Number);

const mock = process.env.MOCK ?? "target/debug/examples/mock-engine";
const engines = [
  "--engine",
  "name=good",
  "--engine",
  "name=random",
  "option.Skill=0",
  "--engine",
  `name=${NAME}`,
  `cmd=${mock}`,
  "arg=illegal",
];
for (const game of ["two-hard", "trek"]) {
  tictac("match", "--game", game, "--pairs", "2", "--seed", "1", "--out", at(game), ...engines, "--each", "depth=2");
  tictac("report", at(game), "--site", at(`${game} site`));
}
const browser = await startBrowser();
after(() => browser.close());

async function visit(t, address) {
  const { page, errors } = await Person.open(browser, address);
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  return page;
}

test("the tables lead to games, which can be filtered, and names stay text", async (t) => {
  const [page, games] = [await visit(t, onDisk("two-hard site/index.html")), gamesOf("two-hard")];
  const expect = async (wanted) => {
    const ids = games.filter(wanted).map(({ id }) => id);
    await shows(page, "#pages", `of ${ids.length}`);
    assert.deepEqual(await listed(page), ids);
  };
  await expect(() => true);
  assert.deepEqual(await texts(page, "#standings .engine"), ["good", "random", NAME]);
  await page.click("#crosstable tr:nth-child(2) td:last-child a");
  await expect(({ x, o }) => x !== "random" && o !== "random");
  await page.select("#result", "forfeit");
  await expect(({ x, o }) => x !== "random" && o !== "random");
  await page.click('#standings tr:nth-child(3) [data-result="won"]');
  await expect(({ x, o, result }) => (result === "p1win" && x === "random") || (result === "p2win" && o === "random"));
  await page.click("#standings tr:last-child .engine a");
  await expect(({ forfeit }) => forfeit);
  await page.select("#result", "p1win");
  await expect(({ o }) => o === NAME);
  await page.select("#result", "won");
  await shows(page, "#pages", "No games");
  await page.select("#result", "lost");
  await expect(({ forfeit }) => forfeit);

  await page.click("#games a");
  await shows(page, "#outcome", `${NAME} forfeited for an illegal move. It played '<h9>'`);
  assert.equal(await page.$("img"), null);
  await page.goBack();
  await expect(({ forfeit }) => forfeit);
});

test("a game steps on the board, and its address keeps the ply", async (t) => {
  const page = await visit(t, `${onDisk("two-hard site/index.html")}#game=1`);
  const [{ moves, scores }] = gamesOf("two-hard");
  const board = () => page.$$eval("#board .cell", (cells) => cells.map((cell) => cell.ariaLabel).sort());
  await shows(page, "#verdict", "good (X) wins with a line.");
  assert.deepEqual(await texts(page, "#moves .move"), moves);
  assert.deepEqual(await texts(page, "#seats strong"), ["good", "random"]);
  const graphed = await page.$$eval(
    "#graph path",
    (paths) =>
      paths
        .map((path) => path.getAttribute("d"))
        .join("")
        .split("L").length - 1,
  );
  assert.equal(graphed, scores.filter(Boolean).length);
  const start = await board();
  await page.keyboard.press("End");
  assert.equal((await page.$$("#board .winning")).length, 3);
  await page.click('#moves [data-key="1"]');
  await page.keyboard.press("ArrowRight");
  assert.equal(await page.evaluate(() => document.activeElement.dataset.key), "2");
  const second = await board();
  assert.notDeepEqual(second, start);
  await page.waitForFunction(() => location.hash === "#game=1&ply=2");
  await page.reload();
  await shows(page, "#said", "X played 2. ");
  assert.deepEqual(await board(), second);
  await shows(page, "#said", "Score: X wins in 1 · Depth: 1 · Time: ");
  await page.click("#graph .graph");
  const middle = Number(await page.$eval('#moves [aria-current="true"]', (move) => move.dataset.key));
  assert.ok(Math.abs(middle - moves.length / 2) <= 0.5, `ply ${middle} of ${moves.length}`);
  await page.click('#steps [data-key="Start"]');
  assert.deepEqual(await board(), start);
  await page.evaluate(() => (location.hash = "game=99"));
  await shows(page, "#players", "no game 99");
});

test("a site works from a subfolder of a plain host, and fits a phone", async (t) => {
  const { address, stop } = await startPlainHost(at("trek site"));
  t.after(stop);
  const page = await visit(t, address);
  const fits = async () => assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  await page.setViewport({ width: 320, height: 640 });
  await shows(page, "#pages", "of 12");
  await fits();
  const cells = await texts(page, "#standings td, #crosstable td");
  const hidden = await page.evaluate(() => {
    for (const table of ["standings", "crosstable"]) document.getElementById(table).parentNode.scrollLeft = 1000;
    return [...document.querySelectorAll("#games a, .engine a")].filter((link) => {
      const { left, right } = link.getBoundingClientRect();
      return left < 0 || right > innerWidth || link.scrollWidth > link.clientWidth;
    }).length;
  });
  assert.equal(hidden, 0);
  await page.click("#games a");
  await shows(page, "#supply", "In hand");
  const tiles = (await page.$$("#board .tile")).length;
  await page.click('#steps [data-key="Next"]');
  assert.equal((await page.$$("#board .tile")).length, tiles + 1);
  await fits();

  await page.goto(onDisk("trek/report.html"));
  assert.deepEqual(await texts(page, "#standings td, #crosstable td"), cells);
  assert.equal(await page.$("script, img, a[href]"), null);
  await fits();
  const heights = await page.$$eval(".plot text", (labels) =>
    labels.map((label) => label.getBoundingClientRect().height),
  );
  assert.ok(heights.length > 0 && Math.min(...heights) >= 12);
  assert.ok((await texts(page, ".plot text")).includes("lost all"));
});

test("gui --run follows a run without moving the reader, and opens a game on the board", async (t) => {
  const { address, stop } = await startGui("--run", at("live"));
  t.after(stop);
  const [page, lines] = [await visit(t, address), gamesOf("trek").map((game) => `${JSON.stringify(game)}\n`)];
  await shows(page, "#trouble", "no match.json");
  fs.mkdirSync(at("live"));
  fs.copyFileSync(at("trek/match.json"), at("live/match.json"));
  const grow = (count) => fs.writeFileSync(at("live/games.jsonl"), lines.slice(0, count).join(""));
  grow(1);
  await shows(page, "#pages", "of 1");
  await page.focus("#games a");
  grow(2);
  await shows(page, "#pages", "of 2");
  assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), "Game 1");
  assert.equal(await page.$eval("#standings", (table) => getComputedStyle(table).borderCollapse), "collapse");

  await page.keyboard.press("Enter");
  await shows(page, "#said", "The start");
  await page.click("#around a:last-child");
  await shows(page, "#players", "Game 2");
  await shows(page, "#said", "The start");
  await page.click('#moves [data-key="2"]');
  const { cp } = gamesOf("trek")[1].scores[1];
  await shows(page, "#said", `Score for X: ${cp > 0 ? "-" : "+"}${Math.abs(cp / 100).toFixed(2)} · Depth: 2`);
  await page.click('#moves [data-key="3"]');
  grow(12);
  await shows(page, "#around [href]", "Next game");
  await shows(page, "#said", "X played 2. ");
  assert.equal(await page.evaluate(() => document.activeElement.dataset.key), "3");

  const tiles = () =>
    [...document.querySelectorAll("#board .tile")]
      .map((tile) => tile.dataset.square)
      .sort()
      .join(" ");
  const watched = await page.evaluate(tiles);
  await Promise.all([page.waitForNavigation(), page.click("#analyse")]);
  await page.waitForFunction(() => [...document.querySelectorAll(".player input")].some((it) => it.value === "random"));
  await page.waitForSelector("#board .tile");
  assert.equal(await page.evaluate(tiles), watched);
  await page.waitForSelector('#moves [data-key="3"][aria-current="true"]');

  await page.goto(`${address}#game=${gamesOf("trek").find(({ forfeit }) => forfeit).id}`);
  await shows(page, "#outcome", "forfeited");
  await Promise.all([page.waitForNavigation(), page.click("#analyse")]);
  await shows(page, "#status", "played an illegal move");
});

test("an SPRT leads with its verdict and its bar, and says whether it is playing", async (t) => {
  const engines = (...skills) => skills.flatMap((skill) => ["--engine", `name=s${skill}`, `option.Skill=${skill}`]);
  const sprt = (out, ...flags) => ["match", "--game", "trek", "--each", "depth=1", "--out", at(out), ...flags];
  const match = spawn(TICTAC, sprt("long", ...engines(20, 19), "--sprt", "elo0=0", "elo1=0.1"), { stdio: "ignore" });
  const { address, stop } = await startGui("--run", at("long"));
  t.after(() => (match.kill(), stop()));
  const page = await visit(t, address);
  await shows(page, "#progress", "Playing");
  await shows(page, "#sprt", "Undecided");
  match.kill("SIGKILL");
  await once(match, "exit");
  await shows(page, "#progress", "Stopped");

  for (const [verdict, first, second, end] of [
    ["Passed", 20, 0, "100.0%"],
    ["Failed", 0, 20, "0.0%"],
  ]) {
    spawnSync(TICTAC, sprt(verdict, ...engines(first, second), "--sprt", "elo0=0", "elo1=50"));
    await page.goto(onDisk(`${verdict}/report.html`));
    assert.deepEqual(await texts(page, "#progress, #sprt h2"), ["Finished", verdict]);
    await shows(page, "#sprt", `gain of s${first} over s${second} is nearer ${first ? "50 than 0" : "0 than 50"}`);
    assert.equal(await page.$eval("#sprt line", (bar) => bar.getAttribute("x2")), end);
  }
});

test("a class leads with its standings and a search, and Back and reload keep the reader's place", async (t) => {
  const broken = at("secret folder/broken.js");
  fs.mkdirSync(path.dirname(broken));
  fs.writeFileSync(broken, 'throw new Error("no way to read " + __filename)');
  const names = ["Zoë_Martin", ...Array.from({ length: 11 }, (_, index) => `student ${index}`)];
  const bots = [...names.map((name) => [`name=${name}`]), ["name=broken", `cmd=${process.execPath}`, `arg=${broken}`]];
  const flags = ["--game", "trek", "--pairs", "1", "--keep-going", "--each", "depth=1", "--out", at("class")];
  tictac("match", ...flags, ...bots.flatMap((keys) => ["--engine", ...keys]));
  tictac("report", at("class"), "--site", at("class site"));
  const page = await visit(t, onDisk("class site/index.html"));
  await page.setViewport({ width: 390, height: 844 });
  await shows(page, "#standings tr:last-child", "Error: no way to read broken.js");
  assert.ok(!fs.readFileSync(at("class site/index.html"), "utf8").includes("secret folder"));
  assert.deepEqual(await texts(page, "#crosstable .opponent"), await texts(page, "#standings .engine a"));

  const view = () =>
    page.evaluate(() => [scrollY, document.querySelector("#crosstable-view").scrollLeft].map(Math.round));
  const cell = await page.$("#crosstable tr:nth-child(6) td:nth-child(12) a");
  await cell.evaluate((link) => link.scrollIntoView({ block: "center", inline: "center" }));
  const place = await view();
  await cell.click();
  await shows(page, "#pages", "of 2");
  await page.click("#games a");
  await shows(page, "#said", "The start");
  await page.goBack();
  await page.goBack();
  await eventually(view, place);
  await page.reload();
  await eventually(view, place);

  await page.type("#find", "zoe m");
  await page.waitForFunction(() => location.hash === "#find=zoe+m");
  await page.reload();
  await shows(page, "#standings", "Zoë");
  assert.deepEqual(await texts(page, "#tables tr:not([hidden]) .engine a"), ["Zoë_Martin", "Zoë_Martin"]);
});

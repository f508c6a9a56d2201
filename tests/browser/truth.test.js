// The board tells the truth about each game: its line, its result, its tiles, its review, and what a bot did.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { after } from "node:test";
import { scratchFolder, startBrowser, startGui } from "./harness.js";
import { Person, eventually, square, testsOfTheBoard } from "./person.js";

const [ada, ben] = ["ada.js", "ben.js"].map((name) => path.join(scratchFolder(), name));
const [ADA, BEN] = [ada, ben].map((file) => `${process.execPath} ${file}`);
/** Writes a bot that runs `think` at each `go`. */
const writeBot = (file, think) =>
  writeFileSync(
    file,
    `require("readline").createInterface(process.stdin).on("line", function think(line) {
      if (line.startsWith("go")) ${think};
      else console.log({ ugi: "ugiok", isready: "readyok" }[line] ?? "");
    });`,
  );
const offer = (...files) => files.flatMap((file) => ["--engine", process.execPath, "--arg", file]);
const [{ address, stop }, browser] = await Promise.all([startGui(...offer(ada, ben)), startBrowser({ isStill: true })]);
after(() => browser.close().finally(stop));
const asPerson = testsOfTheBoard(browser, address);
const tile = (terrain) => `#supply [data-key="${terrain}"]`;

asPerson("a what-if changes nothing of the game, until it is made the main line", async (person) => {
  await person.play("c3", "b2", "d2");
  await person.click("#undo");
  await person.isAt("1… b2");
  assert.match(await person.copy("#copy-game"), /moves c3 b2$/);
  await person.play("d2", "b4", "b3", "d3");
  await person.click('#moves [data-key="2"]');
  await person.reads("#status", /starts a variation/);
  await person.play("c4");
  await person.reads("#status", /This is a variation/);
  assert.equal(await person.mainLine(), "c3 b2 d2 b4 b3 d3");
  assert.match(await person.copy("#copy-game"), /moves c3 b2 d2 b4 b3 d3$/);
  assert.match(await person.copy("#copy-link"), /b3\+d3&ply=2&/);
  assert.match((await person.recent()).join(), /unfinished.*c3 b2 d2 b4 b3 d3$/);
  await person.click("#back", "#forward");
  await person.isAt("2. d2");
  await person.click(".variation button", "#last");
  await person.isAt("3… d3");

  await person.promoteVariation();
  await eventually(person.mainLine, "c3 b2 c4");
  await person.reload();
  await person.seesMoves("c3 b2 c4 d2 b4 b3 d3");
});

asPerson("moves that were taken back leave the game, even if the first is played again", async (person) => {
  await person.play("c3", "b2", "d2");
  await person.click("#undo", "#undo");
  await person.isAt("1. c3");
  await person.play("b2");
  assert.deepEqual([await person.mainLine(), await person.moves()], ["c3 b2", "c3 b2 d2"]);
  await person.play("c4");
  await person.seesMoves("c3 b2 c4 d2");
});

asPerson("a finished game keeps its result and its review, whose advice can be played", async (person) => {
  await person.play("c3", "b2", "c4", "b3", "c2");
  await person.click("#undo");
  await person.reads("#status", /starts a variation/);
  await person.play("d4");
  await person.reload();
  await person.reads("#review", /X wins with a line\. \d mistakes? found/);
  assert.match((await person.recent()).join(), /1–0.*c3 b2 c4 b3 c2$/);

  await person.load("c3 b2 d2 b4 c2 b3");
  await person.click("#back");
  await person.reads("#review", /3\. c2 loses at once/);
  assert.equal(await person.count(".hinted"), 0);
  await person.click('#review [data-key="better"]');
  await person.reads("#status", /^X to move\. In the game, c2 loses at once\. Try [^@]+$/);
  await person.isAt("2… b4");
  assert.ok((await person.count(".hinted")) > 0);
});

asPerson("a resignation is the game's result, and travels with it", async (person, page, context) => {
  await person.load('[Variant "two-hard"] [White "Ada"] [Result "0-1"] [Reason "resign"] 1. c3 b2 0-1');
  await person.reads("#status", /^O wins, as X resigned\./);
  await person.play("d4");
  await person.reads("#review", /resigned\. \d mistakes? found/);
  await person.click("#promote", "#back", "#promote");
  await person.counts(".variation", 1);
  assert.match(await person.download("#save-pgn"), /\[Reason "resign"\]\n\n1\. c3 b2 \(1\.\.\. b2 2\. d4\) 0-1/);
  const [link, text] = [await person.copy("#copy-link"), await person.copy("#copy-game")];
  await page.evaluate(() => localStorage.clear());
  const other = await Person.visit(context, link);
  await other.reads("#status", /X resigned/);
  await other.click(".delete");
  await other.counts(".entry", 0);
  await other.load(text);
  await other.reads("#status", /X resigned/);
  await other.reads("#x-name", /^Ada$/);
});

asPerson("a new tab has its own game, and one game in two tabs has one entry", async (first, page, context) => {
  await first.play("c3");
  const link = await first.copy("#copy-link");
  const second = await Person.visit(context, address);
  assert.equal(await second.moves(), "");
  await second.page.goto(link);
  await second.seesMoves("c3");
  await second.page.select("#x-player", "tictac");
  await second.click(square("b2"));
  await second.seesPlies(3);
  await page.bringToFront();
  await first.seesMoves(await second.moves());
  await first.click("#first");
  await first.reads("#status", /earlier/);
  await first.load(await first.copy("#copy-game"));
  assert.equal((await first.recent()).length, 1);
});

asPerson("deleting games frees the storage, and each deletion can be undone", async (person, page) => {
  for (const moves of ["c3", "b2", "d4", "b4"]) await person.load(moves);
  const stored = () => page.evaluate(() => localStorage.length);
  const twice = async (selector) => page.mouse.click(...(await person.find(selector)), { count: 2, delay: 50 });
  const [restore, clear] = ["restore", "clear"].map((key) => `#recent-actions [data-key="${key}"]`);
  await twice("#recent-games :nth-child(2) > .delete");
  await eventually(stored, 3);
  await twice(restore);
  await eventually(stored, 4);
  await person.click("#recent-games :last-child > .delete", clear);
  await person.reload();
  assert.deepEqual([await stored(), await person.texts(".beginning")], [1, ["b4"]]);
  await person.click(restore);
  await eventually(stored, 3);
  await person.click(restore);
  await eventually(stored, 4);
});

asPerson("a link shows its variation and its players, and its result changes no saved game", async (person, page) => {
  await person.play("c3", "b2", "d2");
  await person.click("#back");
  await person.play("c4");
  await person.click("#pause");
  await page.select("#x-player", "tictac");
  const link = await person.copy("#copy-link");
  const friend = await Person.visit(await browser.createBrowserContext(), link);
  await friend.isAt("2. c4");
  assert.equal(await friend.mainLine(), "c3 b2 d2");
  assert.deepEqual(await friend.page.$$eval("#players select", (all) => all.map(({ value }) => value)), ["tictac", ""]);
  await friend.page.browserContext().close();

  await person.load(`${link}&result=p2win&reason=resign`);
  assert.deepEqual(
    (await person.recent()).map((entry) => /0–1/.test(entry)),
    [true, false],
  );
});

asPerson("a pasted game takes no real bag from the last, and its engine answers a move", async (person, page) => {
  await person.load("# real bag\nxf@0,0/om@1,0 x f moves 0,1");
  await person.reads("#status", /Which tile did O draw/);
  await person.load("xl@0,0/om@1,0 x f moves 0,1");
  await person.reads("#status", /^O to move/);
  await person.load("b2");
  await page.select("#x-player", "tictac");
  // The person moves for O, whose seat is theirs, and then for X, whose seat they take.
  for (const [moves, plies] of [
    ["c3", 3],
    ["b3 b2", 4],
  ]) {
    await person.load(moves);
    await person.play("d4");
    await person.seesPlies(plies);
  }
});

asPerson("a new game starts an edited bot afresh", async (person, page) => {
  writeBot(ada, 'console.log("bestmove c3")');
  await page.select("#x-player", ADA);
  await person.seesMoves("c3");
  writeBot(ada, 'console.log("bestmove b2")');
  await person.click("#new-game");
  await person.seesMoves("b2");
});

asPerson("a corrected tile changes the game, and keeps the moves that are still legal", async (person) => {
  await person.load("# real bag\nxf@0,0/om@1,0 x f moves 0,1 +g 1,1 +f 0,2 +d");
  await person.click('#moves [data-key="1"]', tile("desert"), "#forward");
  await person.isAt(/^1… \w+ 1,1$/);
  assert.equal(await person.count(`${square("1,1")}.desert`), 1);
  assert.match(await person.copy("#copy-game"), /x f moves 0,1 \+d 1,1 \+f 0,2 \+d$/);

  await person.click(tile("mountain"));
  await person.isTold("#problem", /lost 1 later move/);
  assert.match(await person.copy("#copy-game"), /1,1 \+m$/);
  await person.reload();
  await person.reads("#status", /To correct a tile/);
  await person.click(tile("lake"));
  await person.seesMoves("0,1 1,1 0,2");

  await person.click(tile("mountain"));
  await person.counts(".variation", 1);
  await person.reload();
  await person.promoteVariation();
  assert.match(await person.copy("#copy-game"), /1,1 \+f 0,2 \+d$/);
});

asPerson("a real bag gives the first tiles too, and a copy or a link invents none", async (person, page) => {
  await page.select("#rule-set", "trek");
  await person.counts(".tile", 2);
  await person.click("#real-bag");
  await person.reads("#status", /Which tile did X draw to begin with/);
  assert.equal(await person.count(".tile"), 0);
  assert.match(await person.copy("#copy-position"), /startpos$/);
  await person.click(tile("lake"));
  await person.reads("#status", /Which tile did O draw to begin with/);
  await person.click(tile("lake"));
  await person.reads("#status", /Which tile did X draw\?/);
  assert.equal(await person.count(tile("lake")), 0);
  await person.click(tile("forest"));
  await person.play("0,1");
  await page.select("#first-tiles", await page.$eval('#first-tiles [value^="xl@0,0/od"]', ({ value }) => value));
  await person.click('#starts [data-key="correct"]');
  await person.counts(".tile.desert", 1);

  const [text, link] = [await person.copy("#copy-game"), await person.copy("#copy-link")];
  assert.match(text, /fen xl@0,0\/od@1,0 x f moves 0,1$/);
  const pgn = await person.download("#save-pgn");
  for (const copied of [text, link, pgn]) {
    const friend = await Person.visit(await browser.createBrowserContext(), address);
    await friend.load(copied);
    await friend.reads("#status", /Which tile did O draw\?/);
    await friend.page.browserContext().close();
  }
});

asPerson("a pasted FEN gets a new deal, unless it names a seed", async (person) => {
  const hands = async (fen, isEnough) => {
    const seen = [];
    while (!isEnough(seen)) {
      await person.load(fen);
      seen.push(await person.text(".hand"));
    }
    return new Set(seen).size;
  };
  assert.equal(await hands("xl@0,0/om@1,0 x -", (seen) => new Set(seen).size > 1 || seen.length === 20), 2);
  assert.equal(await hands("xl@0,0/om@1,0 x - 7", (seen) => seen.length === 4), 1);
});

asPerson("an idle engine can be woken from the status line", async (person, page) => {
  await page.select("#x-player", "tictac");
  await person.seesPlies(1);
  await person.click("#undo");
  await person.isTold("#status button", /Let the engine move/);
  await person.click("#status button");
  await person.reads("#status", /^O to move/);
  await person.load("c3 b2");
  await person.click("#status button");
  await person.seesPlies(3);
});

asPerson(
  "a long status stays clear of the board, and the fires say that they are those left",
  async (person, page) => {
    await person.load(`b2 d4 d3 b3 ${"@d3 @c3 ".repeat(3)} b2c2`);
    await person.click("#back", "#hint");
    await person.reads("#status", /earlier.*Try.*Repetition bars/);
    assert.equal(await page.$eval("#status", (status) => status.scrollHeight - status.clientHeight), 0);
    await person.load("xl@0,0/om@1,0 x f");
    await person.reads("#x-standing", /6 fires left/);
  },
  { width: 1024, height: 600 },
);

asPerson("a game that cannot be opened names its first illegal move, and why", async (person) => {
  const under = (rules) => `setoption name Game value ${rules}\nposition`;
  const opened = `${under("two-strict")} startpos moves c3 b2 c4 b3`;
  const sixFires = [0, 1, 2, 3, 4, 5].map((x) => `xd@${x},0*/`).join("");
  const trek = `${under("trek-boxed")} fen ${sixFires}xf@6,0/xg@7,0 x g moves`;
  const cases = [
    ["a1 c3", /Move 1, “a1”, is not possible: a1 is outside the grid, and in the opening/],
    ["c3 @b3", /Move 2, “@b3”, is not possible: until both sides have two pieces/],
    [`${opened} hello d2 d2`, /Move 5, “hello”, is not possible: it is no move of Tic Tac Two/],
    [`${opened} C3B2`, /b2 is occupied by O/],
    [`${opened} c3f1`, /f1 is off the 5×5 board/],
    [`${opened} b2d2`, /X has no piece on b2/],
    [`${opened} a1`, /a1 is outside the grid, and a piece must be added/],
    [`${opened} c3a1`, /a1 is outside the grid, and a piece must be put down/],
    [`${opened} @c2 d2 c4d3`, /Move 7, .* c4 is outside the grid, and a piece must be lifted/],
    [`${opened} @a3`, /a grid centred on a3 would overhang/],
    [`${opened} @c3`, /the grid is on c3 already/],
    [`${opened} @d4`, /the grid is on c3, and can go only to (\w\d, ){3}or \w\d\./],
    [`${opened} c2 d2`, /Move 6, “d2”, is not possible: the game is over/],
    ["x4/1xo2/1ox2/1ox2/o4 c3 x 0 0 8 moves d2", /X has no piece left in reserve/],
    ["5/5/5/5/5 c3 x", /is not a position of Tic Tac Two: .* as in 5\/5/],
    [`${trek} +q`, /The tile “\+q”, is not possible: a draw is \+d/],
    [`${trek} +d`, /no such tile left; it holds only forest, grassland, lake, and mountain\./],
    [`${trek} +g 7,0`, /Move 1, “7,0”, is not possible: 7,0 is occupied/],
    [`${trek} 8,1`, /8,1 is not next to any tile/],
    [`${trek} 0,1`, /the grassland in hand must be laid next to a grassland/],
    [`${trek} 8,0`, /one must be moved, as in 8,0:0,0\./],
    [`${trek} 8,0:7,0`, /X has no fire there/],
    [`${trek} 7,1:0,0`, /a fire moves only when .*; play 7,1\./],
  ];
  for (const [text, complaint] of cases) {
    await person.paste(text);
    await person.isTold("#problem", complaint);
  }
});

asPerson("a bot's traceback and broken rule are shown, and its mended file plays", async (person, page) => {
  writeBot(ada, 'throw new RangeError("out of ideas")');
  await page.select("#x-player", ADA);
  await person.isTold("#problem", /The X engine exited with status 1: RangeError: out of ideas/);
  await person.isTold("#problem-detail", /RangeError: out of ideas\n +at .*think/);
  await person.reads(
    "#protocol",
    /X ! RangeError: out of ideas\nX ! +at .*think.*\nX ! Node.js v.*exited with status 1/s,
  );
  writeBot(ada, 'console.log("bestmove a1")');
  await person.click("#status button");
  await person.isTold("#problem", /chose “a1”, which is not legal: a1 is outside the grid/);
  writeBot(ada, 'console.log("bestmove c3")');
  await person.click("#status button");
  await person.seesMoves("c3");
});

asPerson("a seat knows its bot in any list, and says when it is gone", async (person, page, context) => {
  writeBot(ada, 'console.log("bestmove b2")');
  writeBot(ben, 'console.log("bestmove d4")');
  await person.click("#pause");
  await page.select("#x-player", ADA);
  await page.select("#o-player", BEN);
  const labels = await person.texts(".player option:checked");
  assert.notEqual(labels[0].slice(0, 13), labels[1].slice(0, 13));
  assert.deepEqual(await person.texts(".command"), [ADA, BEN]);
  const link = await person.copy("#copy-link");
  assert.match(link, /xplayer=node\+ada\.js&/);
  const friend = await Person.visit(await browser.createBrowserContext(), link);
  await eventually(() => friend.texts(".command"), [ADA, BEN]);
  await friend.page.browserContext().close();

  const [saved, later] = [await person.download("#save"), await startGui(...offer(ada.replace("ada", "new"), ada))];
  try {
    const other = await Person.visit(context, later.address);
    await other.load(saved);
    await other.click("#status button");
    await other.isTold("#problem", /The O engine is not on offer/);
    assert.equal(await other.moves(), "b2");
  } finally {
    later.stop();
  }
});

asPerson(
  "a page that outlasts its server gets the same bot from the next one's list",
  async (_person, _page, context) => {
    writeBot(ada, 'console.log("bestmove b2")');
    writeBot(ben, 'console.log("bestmove d4")');
    let server = await startGui(...offer(ada, ben));
    try {
      const other = await Person.visit(context, server.address);
      await other.page.select("#o-player", "");
      await server.stop();
      await other.isTold("#problem", /The host engine/);
      await other.click(square("c3"));
      await other.isTold("#problem", /The host engine cannot be reached/);
      server = await startGui("--port", new URL(server.address).port, ...offer(ben, ada));
      await other.page.select("#x-player", ADA);
      await other.seesMoves("b2");
    } finally {
      server.stop();
    }
  },
);

// What a player can rely on: no game is lost, and each action happens once and is answered in view.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after } from "node:test";
import { scratchFolder, startBrowser, startGui } from "./harness.js";
import { Person, eventually, square, testsOfTheBoard } from "./person.js";

const folder = scratchFolder();
const bot = path.join(folder, "bot");
// It opens with c3, and hangs if it is asked for any later move.
writeFileSync(
  bot,
  `#!/bin/sh\nwhile read -r line; do case $line in ugi) echo ugiok;; isready) echo readyok;; position*moves*) late=1;;
go*) if [ "$late" ]; then while read -r _; do :; done; else echo bestmove c3; fi;; esac; done`,
  { mode: 0o755 },
);
const [{ address, stop }, browser] = await Promise.all([startGui("--engine", bot), startBrowser()]);
after(() => browser.close().finally(stop));
const asPerson = testsOfTheBoard(browser, address);

const PLAYED = { id: 1, pair: 1, game: "two-hard", move_limit: 200, o: "b", fen: "5/5/5/5/5 c3 x 4 4 0" };
const RESIGNED = { result: "p1win", reason: "resign", times: [1], depths: [1], scores: [null], date: "2026-05-04" };
const journalLine = (x, move, more) => JSON.stringify({ ...PLAYED, x, moves: [move], ...RESIGNED, ...more });

asPerson("a move in the past starts a variation, and Undo erases nothing", async (person, page) => {
  await person.load("c3 b2 d3 b3");
  await person.click("#back", "#undo");
  await person.reads("#status", /earlier position/);
  await person.isAt("1… b2");
  await person.click(square("c4"));
  await person.seesMoves("c3 b2 d3 c4 b3");
  await person.reload();
  await person.isAt("2. c4");
  await person.click('#moves [data-key="4"]');
  await person.isAt("2… b3");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  await person.reads("#moves :focus", /^b2/);
});

asPerson("a new game, another rule set and a file each leave the game in the list", async (person, page) => {
  await person.click(square("c3"));
  await person.seesMoves("c3");
  await person.click("#new-game");
  await person.seesMoves("");
  await person.click(square("b2"));
  await person.seesMoves("b2");
  await page.select("#rule-set", "trek");
  await person.reads("h1", /^Tic Tac Trek$/);
  await person.chooseFile("tests/data/run-v1/games.jsonl");
  await person.reads("#x-name", /^full$/);
  await person.counts(".entry", 3);
  await person.click("#recent-games :last-child > .entry");
  await person.seesMoves("c3");
});

asPerson("a journal is listed line by line in its own order, and what is left out is said", async (person, page) => {
  const line = (id, move, more) => journalLine("<b>a", move, { id, ...more });
  const open = async (lines) => {
    writeFileSync(path.join(folder, "games.jsonl"), `${lines.join("\n")}\n`);
    await person.chooseFile(path.join(folder, "games.jsonl"));
  };
  const listed = () => person.texts("#file-games option");

  await open([line(7, "c3"), "{}", "", line(2, "b2"), line(7, "d4"), line(4, "a1"), line(3, "c4").slice(0, 30)]);
  await person.seesMoves("c3");
  await person.reads("#occasion", /2026/);
  assert.deepEqual(
    await listed(),
    [7, 2, 7].map((id) => `Game ${id}: <b>a – b, 1–0`),
  );
  await person.reads("#file-note", /^3 games are left out; the first is at line 2: .*may not count.*line 6: .*'a1'/);
  await page.select("#file-games", "2");
  await person.seesMoves("d4");
  await person.reads("#status", /X wins, as O resigned/);

  await person.load(["hello", line(2, "b2"), line(1, "c3")].join("\n"));
  await person.seesMoves("b2");
  await person.isTold("#notice", /^Game 2 is on the board\. One game is left out: line 1: it is not a whole game\.$/);

  await open([line(1, "c2"), ...Array(4999).fill("{}"), line(3, "c4")]);
  await person.reads("#file-note", /The page stopped reading after game 1\./);
  await open([line(5, "d2"), line(2, "c3", { padding: "x".repeat(20e6) })]);
  await person.reads("#file-note", /^The page stopped reading after game 5\./);

  await open(["c3 b2"]);
  await person.seesMoves("c3 b2");
  assert.equal(await person.count("#file-choice[hidden]"), 1);
});

asPerson("pasted moves may have commas between them", async (person) => {
  await person.paste("C3, B2,d3; b3");
  await person.seesMoves("c3 b2 d3 b3");
  await person.paste("0,-1, +g");
  await person.seesMoves("0,-1");
});

asPerson("moves of Tic Tac Two pasted over a game of Trek get the default rule set", async (person, page) => {
  await page.select("#rule-set", "trek");
  await person.reads("h1", /Trek/);
  await person.load("c3 b2");
  await person.reads("#rule-set", /^two-hard$/);
});

asPerson("the choice of Trek's first tiles shows this game's, and fits its panel", async (person, page) => {
  await person.load("xm@0,0/of@1,0 x g");
  await person.reads("#first-tiles", /^xm@0,0\/of@1,0 /);
  await person.find("#starts button");
  for (const width of [1280, 320]) {
    await page.setViewport({ width, height: 800 });
    assert.equal(await page.$eval("#starts button", (node) => node.scrollWidth - node.clientWidth), 0);
  }
});

asPerson("a saved file opens again with its variations, also in UTF-16, or with a BOM and CRLF", async (person) => {
  await person.load("c3 b2");
  await person.click("#back");
  await person.reads("#status", /earlier/);
  await person.click(square("d4"));
  await person.seesMoves("c3 b2 d4");
  const text = `\ufeff${(await person.download("#save")).replace("\n", "\r\n")}`;
  for (const encoding of ["utf16le", "utf8"]) {
    await person.click("#new-game");
    await person.seesMoves("");
    writeFileSync(path.join(folder, encoding), text, encoding);
    await person.chooseFile(path.join(folder, encoding));
    await person.seesMoves("c3 b2 d4");
  }
});

asPerson("a game is saved as PGN, and any game of a PGN file opens", async (person, page) => {
  await person.load('[White "Zoë"] [Variant "two-easy"] [MoveLimit "30"] 1. c3!? b2 *');
  await person.seesMoves("c3 b2");
  const saved = await person.download("#save-pgn");
  assert.match(saved, /\[White "Zoë"\]\n[^]*"two-easy"[^]*\[MoveLimit "30"\]\n\n1\. c3!\? b2 \*/);

  const others = '[white "A"]\n1. c3 c3 *\n[white "B"]\n1. d4 *';
  await person.paste("1. d4 b2");
  await person.isTold("#problem", /no Variant tag.*Choose its rule set/);
  await person.seesMoves("c3 b2");
  await page.select("#pgn-rules", "two-strict");
  writeFileSync(path.join(folder, "games.pgn"), `\ufeff${saved}${others}`, "utf16le");
  await person.chooseFile(path.join(folder, "games.pgn"));
  await person.isTold("#notice", /Game 1 is on the board. One game is left out: line 16: game 2: 'c3'/);
  await page.select("#file-games", "1");
  await person.seesMoves("d4");
  assert.match(await person.download("#save-pgn"), /"two-strict"/);
  await person.paste('[Event "never closed]');
  await person.isTold("#problem", /line 1: game 1: .* is not a tag/);
});

const savedGame = JSON.parse(readFileSync("tests/data/page-v3.json", "utf8"));
/** For each kind of file, a game whose X is named on line 2. */
const NAMING = {
  PGN: (name) => `[Variant "two-hard"]\r\n[White "${name}"]\r\n1. c3 *`,
  journal: (name) => `\n${journalLine(name, "c3")}`,
  "saved game": (name) => `\n${JSON.stringify({ ...savedGame, names: { x: name } })}`,
  "list of moves": (name) => `# A game\r# X: ${name}\rc3`,
};

let files = 0;
async function openBytes(person, bytes) {
  const file = path.join(folder, `file-${files++}`);
  writeFileSync(file, bytes);
  await person.chooseFile(file);
}

for (const [kind, naming] of Object.entries(NAMING)) {
  asPerson(`a ${kind} is UTF-8 or follows its mark, and a byte that is not valid is refused`, async (person) => {
    // The name is put in afterwards, as JSON would escape half a surrogate pair.
    const utf16 = (name) => Buffer.from(`\ufeff${naming("NAME").replace("NAME", name)}`, "utf16le");
    for (const bytes of [Buffer.from(naming("José"), "latin1"), utf16("Jos\ud800")]) {
      await openBytes(person, bytes);
      await person.isTold("#problem", /line 2\b.*save the file as UTF-8/i);
      await person.click("#dismiss");
    }
    await openBytes(person, Buffer.from(naming("José").trim(), "utf16le"));
    await person.isTold("#problem", /line 1\b.*save the file as UTF-8/i);
    assert.equal(await person.moves(), "");

    const valid = {
      "José\ufffd 1": (name) => Buffer.from(naming(name)),
      "José\ufffd 2": utf16,
      "José\ufffd 3": (name) => utf16(name).swap16(),
    };
    for (const [name, bytesOf] of Object.entries(valid)) {
      await openBytes(person, bytesOf(name));
      await eventually(() => person.text("#x-name"), name);
    }
  });
}

asPerson("a byte that is not valid is harmless in a comment, and costs a journal only its line", async (person) => {
  const windows = (text) => Buffer.from(text, "latin1");
  await openBytes(
    person,
    Buffer.concat([Buffer.from('[White "Zoë"] [Variant "two-hard"]\n'), windows("1. c3 {José} b2 ; José\n*")]),
  );
  await person.seesMoves("c3 b2");
  await person.reads("#x-name", /^Zoë$/);
  await openBytes(person, windows("# by José\nd4"));
  await person.seesMoves("d4");
  await openBytes(person, windows(`${journalLine("José", "c3")}\n${journalLine("a", "b2")}`));
  await person.seesMoves("b2");
  await person.isTold("#notice", /^Game 1 is on the board\. One game is left out: line 1: .*save the file as UTF-8/);
});

asPerson("games that releases have stored open whole", async (person, page) => {
  await page.evaluate(
    (text) => localStorage.setItem("tictac-1", text),
    readFileSync("tests/data/page-v1.json", "utf8"),
  );
  await person.reload();
  await person.seesMoves("0,1 -1,0");
  await person.isAt(/^1\. \w+ 0,1$/);
  await person.click("#copy-game");
  await person.reads("#text", /trek-race\nposition fen xl@0,0\/om@1,0 x f moves 0,1 \+g -1,0 \+l$/);
  await person.reload();
  await person.counts(".entry", 1);
  await person.load(readFileSync("tests/data/page-v2.json", "utf8"));
  await person.seesMoves("c3 b2 d4");
  await person.load(readFileSync("tests/data/page-v3.json", "utf8"));
  await person.seesMoves("0,1 -1,0 0,-1");
  await person.reads("#status", /X wins, as O resigned/);
  await person.load(readFileSync("tests/data/page-v3-notes.json", "utf8"));
  await person.reads("#moves", /Club night.*c3!.*the centre.*Or.*b2.*d4/);
  await person.reads("#occasion", /^Spring cup · .*2026$/);
  await person.reads("#x-name", /^Ada$/);
});

asPerson("the recent games of 1.1 keep every line, and get back their results", async (person, page) => {
  const entries = readFileSync("tests/data/page-v2-entries.jsonl", "utf8").trim().split("\n");
  for (const entry of entries)
    await page.evaluate((text) => localStorage.setItem(`tictac-2:${JSON.parse(text).id}`, text), entry);
  await person.reload();
  await eventually(
    async () => (await person.recent()).join("|"),
    /unfinished.*Trek, Standard rules0,1 -1,0\|.*1–0.*Two, Hard rulesc3 b2 c4 b3 c2/,
  );
  await person.click(".entry");
  await person.seesMoves("0,1 -1,0 1,1");
  await person.promoteVariation();
  assert.match(await person.copy("#copy-game"), /^# real bag\n[^]* x f moves 0,1 \+m 1,1$/);
  await person.click("#recent-games :last-child > .entry");
  await person.seesMoves("c3 b2 c4 d2 b3 c2");
  await person.reads("#o-player", /an unnamed bot/);
});

asPerson("a link opens a game as a new entry, and its names stay text", async (person, page, context) => {
  await person.load("b2");
  const link = new URLSearchParams({
    game: "two-easy",
    position: "startpos moves c3 b2 d3",
    limit: 50,
    ply: 2,
    x: "<b>one",
    o: "two",
  });
  const other = await Person.visit(context, `${address}#${link}`);
  await other.isAt("1… b2");
  assert.deepEqual([await other.text("#x-name"), await other.text("#rule-set")], ["<b>one", "two-easy"]);
  await other.reads("#rules", /move limit of 50/);
  await other.reload();
  await other.counts(".entry", 2);
});

asPerson("a bad paste and an illegal square are answered in view, and a copy keeps its rule set", async (person) => {
  await person.load("setoption name Game value two-strict\nposition startpos moves c3");
  await person.paste("hello there");
  await person.isTold("#problem", /“hello there” is not a position or a game/);
  await person.paste("fen xl@0,0/om@1,0 x f moves 0,1 +g 9,9");
  await person.isTold("#problem", /Trek cannot be opened. Move 2, “9,9”, is not possible/);
  await person.click(square("a1"));
  await person.isTold("#problem", /^You cannot play that: a1 is outside the grid/);
  await person.click("#copy-position");
  await person.reads("#text", /value two-strict\nposition fen 5\/5\/2x2\/5\/5 c3 o/);
});

asPerson("no click is lost and no list jumps while the engine reports", async (person, page) => {
  await person.load(`setoption name Game value two-berkeley\nc3 b2 d2 b4 ${"@c4 @c3 ".repeat(20)}`);
  await person.click("#analyse");
  for (const ply of [5, 6, 7, 8]) {
    await person.click(`#moves [data-key="${ply}"]`);
    await person.counts(`#moves [data-key="${ply}"][aria-current="true"]`, 1);
  }
  const entry = await page.$('#moves [data-key="1"]');
  await page.$eval("#moves", (list) => (list.scrollTop = 90));
  await person.click("#hint");
  await person.reads("#status", /Try/);
  await page.waitForSelector(".value");
  assert.deepEqual(await entry.evaluate((node) => [node.isConnected, Math.round(node.parentNode.scrollTop)]), [
    true,
    90,
  ]);
});

asPerson("a double click plays one move, and the grid goes where it is dropped", async (person, page) => {
  await person.load("c3 b2 d3 b3");
  await person.click(square("frame"));
  await page.mouse.move(...(await person.find(square("c4"))));
  await person.counts(".ghost:not([hidden])", 1);
  await page.mouse.click(...(await person.find(square("c4"))), { count: 2, delay: 100 });
  await person.click("#copy-game");
  await person.reads("#text", /b3 @c4$/);
  const unit = await page.$eval("#board", (board) => board.clientWidth / 5);
  for (const [grip, squares] of [
    [-20, 1],
    [20, 0.7],
    [20, 1],
    [20, 1.3],
    [0, 1.8],
  ]) {
    await person.click("#new-game");
    await person.seesMoves("");
    await person.load("c3 b2 d2 d3");
    await person.drag(square("frame"), [0, Math.round(squares * unit)], grip);
    await person.isAt("3. @c2");
  }
});

asPerson("a hint hides neither a barred move nor the prompt to move a fire", async (person) => {
  await person.load(`b2 d4 d3 b3 ${"@d3 @c3 ".repeat(3)}`);
  await person.click("#hint");
  await person.reads("#status", /Try .*Repetition bars moving the grid to d3/);
  await person.click(square("frame"));
  await person.counts(`${square("d3")}.barred`, 1);
  await person.click(square("d3"));
  await person.isTold("#problem", /^You cannot play that: repetition bars it/);
  await person.load(
    `setoption name Game value trek-boxed\nposition fen ${[0, 1, 2, 3, 4, 5].map((x) => `xd@${x},0*/`).join("")}xf@6,0/xg@7,0 x g`,
  );
  await person.click("#hint");
  await person.reads("#status", /Try/);
  await person.click(square("8,0"));
  await person.reads("#status", /Choose the fire.*Try/);
});

asPerson("a real bag's tile is unknown until entered, can be corrected, and is kept", async (person) => {
  await person.load("xl@0,0/om@1,0 x f moves 0,1");
  await person.click("#real-bag", "#analyse", "#hint");
  await person.isTold("#problem", /First enter the tile that O drew/);
  assert.equal(await person.count(".open, .value, .hand"), 0);
  await person.click("#copy-position");
  await person.reads("#text", / o -$/);
  await person.click("#copy-game");
  await person.reads("#text", /moves 0,1$/);
  await person.click('#supply [data-key="lake"]', '#supply [data-key="desert"]');
  await person.reads(".hand", /desert/);
  await person.reload();
  await person.reads(".hand", /desert/);
  await person.click("#copy-game");
  await person.reads("#text", /moves 0,1 \+d$/);
});

asPerson("any rule set's rules can be read without changing the game", async (person, page) => {
  await person.load("c3");
  await person.reads("#rules", /only your opponent's line, you lose.*move limit of 200/);
  await page.select("#rules-of", "trek");
  await person.reads("#rules", /^Lay your tile/);
  assert.deepEqual([await person.text("h1"), await person.moves()], ["Tic Tac Two", "c3"]);
});

asPerson(
  "a bot hears of each new game, has its own lines, and is not waited for when it hangs",
  async (person, page) => {
    await page.select("#x-player", bot);
    await person.seesMoves("c3");
    await person.click("#new-game", "#analyse");
    await eventually(async () => (await person.text("#protocol")).match(/X > uginewgame|X < bestmove/g).length, 4);
    await person.seesMoves("c3");
    await person.click(square("b2"));
    await person.reads("#protocol", /moves c3 b2\n.*X > go /s);
    await person.click("#new-game");
    await person.seesMoves("c3");
    await person.reads("#protocol", /moves c3 b2\n.*X > ugi\n/s);
    assert.doesNotMatch(await person.text("#protocol"), /analysis|host/);
    assert.equal(await person.count("#problem[hidden]"), 1);
  },
);

asPerson("both games fit a phone, upright or on its side, and the handle hides no value", async (person, page) => {
  for (const game of ["c3 b2 d3 b3", "xl@0,0/om@1,0 x f"]) {
    await person.load(game);
    await page.$eval("#analyse", (box) => box.checked || box.click());
    await page.waitForSelector(".cell .value");
    for (const [width, height] of [
      [390, 844],
      [320, 568],
      [844, 390],
      [568, 320],
    ]) {
      await page.setViewport({ width, height });
      await eventually(
        () =>
          page.evaluate(() => {
            scrollTo(0, 0);
            const box = (node) => node.getBoundingClientRect();
            const [board, handle] = [box(document.querySelector("#board")), box(document.querySelector("#handle"))];
            const isCovered = (value) =>
              value.left < handle.right &&
              value.right > handle.left &&
              value.top < handle.bottom &&
              value.bottom > handle.top;
            const covered = [...document.querySelectorAll(".cell .value")].map(box).filter(isCovered).length;
            return [
              innerWidth,
              document.documentElement.scrollWidth <= innerWidth,
              board.top >= 0 && board.bottom <= innerHeight,
              covered,
            ];
          }),
        [width, true, true, 0],
      );
    }
  }
});

// The built package under Node. $TICTAC names the native binary that it is held to.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import process from "node:process";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { Client, Refusal, createEngine, readPgn, writePgn } from "../dist/index.js";
import { PACKAGE, PROJECT, TICTAC } from "./common.js";

const COMMAND = `${PACKAGE}/dist/cli.js`;

function passes(...args) {
  const { status, stdout, stderr } = spawnSync(TICTAC, [...args, "--engine", COMMAND], { encoding: "utf8" });
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

async function withClient(use, options) {
  const client = new Client(await createEngine(options));
  await use(client).finally(() => client.close());
}

test("the scripts of the rules and the protocol pass", () => {
  passes("test", `${PROJECT}/tests/rules`, `${PROJECT}/tests/protocol`, "--timeout", "60");
});

test("the module's place may be given as a path", () => {
  const script = `import { createEngine } from "./dist/index.js";
    await createEngine({ wasm: "missing.wasm" }).catch(({ code }) => console.log(code));
    (await createEngine({ wasm: "dist/tictac.wasm" })).close();`;
  assert.equal(
    execFileSync(process.execPath, ["--input-type=module", "--eval", script], { cwd: PACKAGE, encoding: "utf8" }),
    "ENOENT\n",
  );
});

test("it is fit for any UGI host", () => {
  for (const game of ["two-hard", "trek-boxed"])
    assert.equal(JSON.parse(passes("check", "--game", game, "--json")).fit_for_ugi, true);
});

test("with a node limit it says what the native engine says", () => {
  const searches = (move) =>
    `go nodes 30000\nplay ${move}\ngo nodes 30000\nsetoption name Skill value 7\ngo nodes 3000\n`;
  const games = [
    ["two-hard", "b2"],
    ["two-easy", "c2"],
    ["trek", "0,1"],
    ["trek-boxed", "0,1"],
  ];
  const input = games.map(
    ([game, move]) => `setoption name Game value ${game}\nsetoption name Skill value 20\n${searches(move)}`,
  );
  const said = (program) =>
    execFileSync(program, { input: `setoption name Tables value off\n${input.join("")}`, encoding: "utf8" });
  const [native, wasm] = [TICTAC, COMMAND].map((program) => said(program).replace(/ nps \d+ time \d+/g, ""));
  assert.equal(wasm, native);
  assert.equal(wasm.match(/bestmove/g).length, 12);
});

test("isready and stop are answered while the worker is busy, and the next search runs", async () => {
  const engine = await createEngine({ game: "trek" });
  const next = (start) => new Promise((resolve) => engine.onLine((line) => line.startsWith(start) && resolve(line)));
  for (let round = 0; round < 3; round++) {
    const [deep, ready, best] = [next("info depth 3"), next("readyok"), next("bestmove")];
    engine.send("go infinite");
    await deep;
    engine.send("isready");
    await ready;
    engine.send("stop");
    assert.match(await best, /^bestmove -?\d,-?\d$/);
  }
  engine.close();
});

test("the client plays, refuses with a code, and analyses until it is aborted", () =>
  withClient(async (client) => {
    await client.play("c3", "b2", "c4", "b3");
    await assert.rejects(client.play("c3"), (error) => error instanceof Refusal && error.code === "illegal-move");
    assert.equal(await client.bestMove({ depth: 3 }), "c2");
    await client.setOption("Game", "trek");
    const stopper = new AbortController();
    const depths = [];
    for await (const { depth } of client.analysis({ infinite: true }, { signal: stopper.signal })) {
      if (depths.push(depth) === 3) stopper.abort();
    }
    assert.deepEqual(depths, [1, 2, 3]);
    assert.equal((await client.state()).hand, "forest");
  }));

test("closing fails the search under way, and engines keep apart", () =>
  withClient(async (client) => {
    const other = new Client(await createEngine({ game: "trek" }));
    const search = other.bestMove({ infinite: true });
    assert.equal((await client.state()).game, "two-hard");
    other.close();
    await assert.rejects(search, /closed/);
    await assert.rejects(createEngine({ game: "chess" }), /'chess' is not a rule set/);
  }));

test("PGN goes both ways", async () => {
  const game = { game: "two-easy", move_limit: 30, x: 'A "b"', fen: "5/5/5/5/5 c3 x 4 4 0", moves: ["c3", "b2"] };
  const { games, errors } = await readPgn(`${await writePgn(game)}1. c3 c3 *`, { game: "two-hard" });
  const [{ steps, ...read }] = games;
  const unknown = { o: "", result: "none", reason: "", verdict: null, seed: null, real_bag: false, tags: [] };
  assert.deepEqual(read, { ...game, id: 1, ...unknown });
  steps[1].comments.push("best");
  assert.match(await writePgn({ ...read, steps, moves: ["c3", "d4"] }), /1\. c3 \{best\} d4 \(1\.\.\. b2\) \*/);
  assert.match(errors[0], /^line 15: game 2: 'c3'/);
  const unnamed = await readPgn("1. c3 *");
  assert.deepEqual([unnamed.games, unnamed.lacks_rule_set], [[], true]);
  await assert.rejects(writePgn({ ...game, moves: ["a1"] }), /'a1'/);
});

test("a stream may be UTF-16 after its mark", () => {
  const input = Buffer.from("\ufeffisready\nquery p1turn", "utf16le");
  assert.equal(execFileSync(COMMAND, { input, encoding: "utf8" }), "readyok\nresponse true\n");
});

test("the download is at most 1 MB", () => {
  const sizes = ["index.js", "tictac.wasm"].map((file) => gzipSync(fs.readFileSync(`${PACKAGE}/dist/${file}`)).length);
  assert.ok(sizes[0] + sizes[1] <= 1e6, String(sizes));
});

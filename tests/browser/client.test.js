// The page's client, with no browser, over the real engine's standard input and output.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { TICTAC } from "./harness.js";

// The page's folder is no package, so Node would not take the file for a module.
const { Client } = await import(
  `data:text/javascript,${encodeURIComponent(readFileSync("src/page/board/client.js", "utf8"))}`
);

function start(running) {
  const engine = spawn(TICTAC, [], { stdio: ["pipe", "pipe", "ignore"] });
  const client = new Client({
    send: (line) => engine.stdin.write(`${line}\n`),
    onLine: (listener) => createInterface(engine.stdout).on("line", listener),
    close: () => engine.kill(),
  });
  running.after(() => client.close());
  return client;
}

test("calls wait their turn, and a refusal has the protocol's code", async (running) => {
  const client = start(running);
  const [, move, , state] = await Promise.all([
    client.play("c3", "b2", "c4", "b3"),
    client.bestMove({ depth: 2 }),
    client.play("c2"),
    client.state(),
  ]);
  assert.deepEqual([move, state.result, await client.bestMove()], ["c2", "p1win", null]);
  await assert.rejects(client.play("a1"), { name: "Refusal", code: "illegal-move" });
  await assert.rejects(client.setPosition("startpos\nquit"), { code: "bad-argument" });
  await assert.rejects(client.setPosition("fen 5"), { code: "bad-fen" });
  await assert.rejects(client.analysis().next(), { code: "no-position" });
});

test("it referees a game", async (running) => {
  const client = start(running);
  await client.setPgn('[White "a;  b"]\r\n[Variant "two-easy"]\r\n%x\r\n1. c3 ; b4\r\nb2 {;}\r\n2. c4 *\r\n');
  await client.setTag("Black", "Zoë");
  await client.playBestMove("bestmove b3 ponder c2");
  await assert.rejects(client.playBestMove(null), { code: "illegal-move" });
  await client.end("p2win", "illegal-move");
  assert.match(await client.query("pgn"), /White "a; {2}b"\] \[Black "Zoë".*easy.* 1\. c3 b2 2\. c4 b3 0-1$/);
});

test("a signal, or leaving the loop, ends an endless analysis", async (running) => {
  const [client, stopper, depths] = [start(running), new AbortController(), []];
  await client.setOption("Tables", "off");
  for await (const { depth } of client.analysis({ infinite: true }, { signal: stopper.signal })) {
    if (depths.push(depth) === 2) stopper.abort();
  }
  assert.deepEqual(depths, [1, 2]);
  for await (const { pv } of client.analysis()) if (pv.length) break;
  assert.equal((await client.state()).moves.length, 9);
});

test("an engine that stays silent is closed", async () => {
  const client = new Client({ send() {}, onLine() {}, close() {} }, { patience: 1 });
  await assert.rejects(client.handshake(), /never said ugiok/);
  await assert.rejects(client.state(), /never said ugiok/);
});

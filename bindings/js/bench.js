// Searches the same positions with this package and with a native tictac, in turns. Usage: node bench.js [TICTAC]

import { spawn } from "node:child_process";
import fs from "node:fs";
import process from "node:process";
import { createInterface } from "node:readline";
import { gzipSync } from "node:zlib";
import { Client, createEngine } from "./dist/index.js";

const WORK = [
  ["two-hard", "fen 5/2x1x/3o1/2ox1/5 d3 o 1 2 0", 2_000_000],
  ["trek", "startpos", 500_000],
];
const ROUNDS = 9;

function native(program) {
  const child = spawn(program, { stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface(child.stdout);
  return {
    send: (line) => child.stdin.write(`${line}\n`),
    onLine: (hear) => lines.on("line", hear),
    close: () => child.stdin.end(),
  };
}

async function seconds(client, [game, position, nodes]) {
  await Promise.all([
    client.setOption("Tables", "off"),
    client.setOption("Game", game),
    client.newGame(),
    client.setPosition(position),
  ]);
  const start = performance.now();
  await client.bestMove({ nodes });
  return (performance.now() - start) / 1000;
}

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const clients = [native(process.argv[2] ?? "tictac"), await createEngine()].map((transport) => new Client(transport));

for (const work of WORK) {
  const times = [[], []];
  for (let round = 0; round < ROUNDS; round++)
    for (const at of [0, 1]) times[at].push(await seconds(clients[at], work));
  const [own, wasm] = times.map((taken) => work[2] / median(taken) / 1e6);
  console.log(
    `${work[0]}: native ${own.toFixed(2)}M nodes/s, WebAssembly ${wasm.toFixed(2)}M, ${((100 * wasm) / own).toFixed(0)}%`,
  );
}

const waits = [];
for (let round = 0; round < 50; round++) {
  const stopper = new AbortController();
  const search = clients[1].bestMove({ infinite: true }, { signal: stopper.signal });
  await new Promise((resolve) => setTimeout(resolve, 4 * round));
  const start = performance.now();
  stopper.abort();
  await search;
  waits.push(performance.now() - start);
}
console.log(`the slowest of ${waits.length} stops: ${Math.max(...waits).toFixed(1)} ms`);

const before = process.memoryUsage().rss;
await clients[1].setOption("Hash", 300);
await clients[1].bestMove({ depth: 2 });
console.log(`Hash 300 adds ${Math.round((process.memoryUsage().rss - before) / 2 ** 20)} MiB`);

const sizes = ["index.js", "tictac.wasm"].map(
  (file) => gzipSync(fs.readFileSync(new URL(`dist/${file}`, import.meta.url))).length,
);
console.log(`the download with gzip: ${Math.round((sizes[0] + sizes[1]) / 1000)} kB`);
clients.forEach((client) => client.close());

#!/usr/bin/env node
// tictac-engine: the engine on standard input and output.

import process from "node:process";
import { parseArgs } from "node:util";
import { createEngine } from "./index.js";

const USAGE =
  "Usage: tictac-engine [--game RULE_SET]\n\nSpeaks UGI on standard input and output. Type help for the commands.";
const COULD_NOT_RUN = 2;

async function main() {
  const { values } = parseArgs({ options: { game: { type: "string" }, help: { type: "boolean", short: "h" } } });
  if (values.help) return console.log(USAGE);
  const engine = await createEngine({ game: values.game });
  const pace = () => (engine.isFull ? process.stdin.pause() : process.stdin.resume());
  engine.onLine((line) => {
    process.stdout.write(`${line}\n`);
    pace();
  });
  engine.onClose((reason) => {
    if (reason.cause) fail(reason);
    process.stdin.destroy();
  });
  // A reader that has gone away is no error.
  process.stdout.on("error", () => engine.close());
  process.stdin.on("end", () => engine.end());
  process.stdin.on("data", (bytes) => {
    engine.write(bytes);
    pace();
  });
}

/** @param {Error} error */
function fail(error) {
  console.error(`error: ${error.message}`);
  process.exitCode = COULD_NOT_RUN;
}

main().catch(fail);

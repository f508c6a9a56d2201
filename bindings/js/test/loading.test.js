// The package loads wherever people put it, or says what it needs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import process from "node:process";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { scratchFolder } from "../../../tests/browser/harness.js";
import { PACKAGE } from "./common.js";

const [app, elsewhere] = [scratchFolder(), scratchFolder()];
for (const part of ["package.json", "dist"])
  fs.cpSync(`${PACKAGE}/${part}`, `${app}/node_modules/tictac/${part}`, { recursive: true });

const WASM = "node_modules/tictac/dist/tictac.wasm";
/** It never closes the engine, so the program must also end by itself. */
const play = (options = "") => `tictac.createEngine(${options})
  .then((engine) => new tictac.Client(engine).bestMove({ depth: 1, searchmoves: ["b2"] }))
  .then(console.log, (error) => console.log(error.message));`;
const node = (args, cwd = app) =>
  execFileSync(process.execPath, args, { cwd, encoding: "utf8", timeout: 60000 }).trim();
const script = (text, ...flags) => node([...flags, "--eval", `const tictac = require("tictac");${text}`]);

test("require works where ES modules cannot be required or imported, as in Jest", () => {
  const inSandbox = `delete process.getBuiltinModule;
    const [file, module] = [require.resolve("tictac"), { exports: {} }];
    for (const name of ["TextEncoder", "TextDecoder"]) delete globalThis[name];
    require("vm").compileFunction(fs.readFileSync(file, "utf8"), ["module", "require", "__dirname"])(module, require, path.dirname(file));
    const tictac = module.exports;${play()}`;
  assert.equal(node(["--eval", inSandbox]), "b2");
});

test("the types serve require and import under module node16", () => {
  const source = 'import { createEngine } from "tictac";\n// @ts-expect-error\ncreateEngine({ game: 1 });';
  for (const file of ["a.cts", "a.mts"]) fs.writeFileSync(`${app}/${file}`, source);
  const flags = "--noEmit --strict --target es2022 --module node16 a.cts a.mts".split(" ");
  assert.equal(node([`${PACKAGE}/node_modules/typescript/bin/tsc`, ...flags]), "");
});

test("parts of a browser do not hide Node", () => {
  assert.equal(script(`globalThis.window = globalThis; globalThis.Worker = class {};${play()}`), "b2");
});

test("a bundle finds the installed module, or says where it looked and what to give", () => {
  fs.writeFileSync(`${app}/main.js`, `import * as tictac from "tictac";${play()}`);
  for (const [format, file] of Object.entries({ cjs: "a.cjs", esm: "b.mjs", iife: "c.cjs" })) {
    const outfile = `${elsewhere}/${file}`;
    buildSync({ entryPoints: [`${app}/main.js`], bundle: true, platform: "node", format, outfile, logLevel: "error" });
    assert.equal(node([outfile]), "b2");
    assert.match(node([outfile], elsewhere), new RegExp(`${elsewhere}/tictac.wasm.*the option wasm`));
  }
});

test("the option wasm takes a path, an address, bytes or a module, and is named when it fails", () => {
  const bytes = `fs.readFileSync("${WASM}")`;
  const address = `url.pathToFileURL("${WASM}")`;
  const likeWebpacks = `Object.create(URL.prototype, { toString: { value: () => "${WASM}" } })`;
  for (const wasm of [
    `"${WASM}"`,
    address,
    likeWebpacks,
    bytes,
    `new Uint8Array(${bytes}).buffer`,
    `new WebAssembly.Module(${bytes})`,
  ])
    assert.equal(script(play(`{ wasm: ${wasm} }`)), "b2", wasm);
  for (const [wasm, named] of [
    ['"lost.wasm"', "lost.wasm"],
    ['"main.js"', "main.js"],
    ["new Uint8Array(3)", "the bytes given"],
    ["new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])", "the bytes given"],
  ])
    assert.match(
      script(`tictac.createEngine().then(() => {${play(`{ wasm: ${wasm} }`)}})`),
      new RegExp(`from ${named} .*the option wasm`),
    );
});

test("an engine that is dropped ends its worker, but not while it searches", () => {
  const dropping = `(async () => {
    const search = new tictac.Client(await tictac.createEngine({ game: "trek" })).bestMove({ movetime: 300, searchmoves: ["0,1", "-1,0"] });
    const collecting = setInterval(gc, 20);
    let ended = 0;
    process.on("worker", (worker) => worker.on("exit", () => ended++));
    for (let count = 0; count < 3; count++) await tictac.createEngine();
    console.log(Boolean(await search));
    while (ended < 3) await new Promise((resolve) => setTimeout(resolve, 20));
    clearInterval(collecting);
  })()`;
  assert.equal(script(dropping, "--expose-gc"), "true");
});

// The board with no server, and the packed package, as their users meet them. $TICTAC_BROWSER is `chrome` or `firefox`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import process from "node:process";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import * as vite from "vite";
import { scratchFolder, startBrowser, startPlainHost } from "../../../tests/browser/harness.js";
import { Person, eventually, square } from "../../../tests/browser/person.js";
import { PACKAGE } from "./common.js";

const app = scratchFolder();
const run = (program, ...args) => execFileSync(program, args, { cwd: app, encoding: "utf8" });
const block = (file, language) => fs.readFileSync(file, "utf8").split(`\`\`\`${language}\n`)[1].split("```")[0];
const PAGE = fs.readFileSync(`${PACKAGE}/examples/index.html`, "utf8");
let browser;

before(async () => {
  fs.writeFileSync(`${app}/package.json`, '{ "type": "module" }');
  const tarball = run("npm", "pack", "--silent", PACKAGE).trim();
  run("npm", "install", "--silent", "--offline", "--no-audit", `./${tarball}`);
  browser = await startBrowser();
});

after(() => browser.close());

async function serve(folder, context, intercept) {
  const host = await startPlainHost(folder, intercept);
  context.after(host.stop);
  return host;
}

const isKept = ({ page }) =>
  eventually(() => page.evaluate(() => navigator.serviceWorker.controller?.state), "activated");

async function playsToTheEnd(address) {
  const person = await Person.open(browser, address);
  await person.reads("#status", /Your move/);
  await eventually(async () => {
    await person.page.evaluate(() => document.querySelector("#moves button")?.click());
    return person.text("#status");
  }, /wins/);
  await person.page.close();
}

test("the board plays, hints and analyses, also offline, and its link opens the game elsewhere", async (context) => {
  const { address, stop } = await serve(`${PACKAGE}/site`, context);
  const person = await Person.visit(browser, address);
  await person.click(square("c3"));
  await person.counts("#moves button", 2);
  await person.click("#copy-link");
  await person.reads("#text", /#game=two-hard/);
  const friend = await Person.visit(await browser.createBrowserContext(), await person.text("#text"));
  await friend.seesMoves(await person.moves());
  await friend.page.browserContext().close();

  await isKept(person);
  stop();
  await person.reload();
  await person.click("#hint");
  await person.click(".hinted");
  await person.counts("#moves button", 4);
  await person.click("#analyse");
  await eventually(async () => (await person.count(".value")) > 3, true);
  await person.load('[Variant "trek"] [FEN "xl@0,0/om@1,0 x f"] 1. 0,1 +g {good} -1,0 *');
  await person.counts("#moves button", 2);
  fs.writeFileSync(`${app}/game.pgn`, '[White "José"] 1. c3 *', "latin1");
  await person.chooseFile(`${app}/game.pgn`);
  await person.isTold("#problem", /line 1: .*save the file as UTF-8/);
  assert.deepEqual(person.errors, []);
  await person.page.close();
});

test("the board shows its progress on a slow line, and waits longer than any engine is waited for", async (context) => {
  const wasm = fs.readFileSync(`${PACKAGE}/site/board/tictac.wasm`);
  let stalled;
  const throttle = (file, response) => file === "board/tictac.wasm" && !stalled && (stalled = response);
  const person = await Person.open(browser, (await serve(`${PACKAGE}/site`, context, throttle)).address);
  await eventually(() => Boolean(stalled), true);
  const part = Math.ceil(wasm.length * 0.4);
  stalled.writeHead(200, { "content-type": "application/wasm" }).write(wasm.subarray(0, part));
  await person.reads("#status", /Downloading the engine: 40%/);
  await sleep(16000);
  stalled.end(wasm.subarray(part));
  await person.click(square("c3"));
  await person.seesPlies(2);
  await person.page.close();
});

test("the board opens again on a host that redirects index.html, and keeps no half of an upload", async (context) => {
  let [isUploading, oldFilesServed] = [true, 0];
  const { address, stop } = await serve(`${PACKAGE}/site`, context, (file, response) => {
    if (file === "index.html") return response.writeHead(308, { location: "./" }).end();
    if (file !== "board/words.js" || !isUploading) return false;
    oldFilesServed++;
    const old = fs.readFileSync(`${PACKAGE}/site/board/words.js`, "utf8").replace("to move.", "to go.");
    return response.writeHead(200, { "content-type": "text/javascript" }).end(old);
  });
  const person = await Person.visit(browser, `${address}index.html`);
  await eventually(() => oldFilesServed, 2);
  await eventually(
    () => person.page.evaluate(async () => (await navigator.serviceWorker.getRegistration())?.installing?.state),
    undefined,
  );
  isUploading = false;
  await person.reload();
  await isKept(person);
  stop();
  await person.page.goto(`${address}index.html`);
  await person.reads("#status", /X to move\./);
  await person.page.close();
});

// Firefox lets a page that is under test load anything from the disk.
test("from the disk, the board says how to serve it", { skip: process.env.TICTAC_BROWSER === "firefox" }, async () => {
  const person = await Person.open(browser, pathToFileURL(`${PACKAGE}/site/index.html`).href);
  await person.reads("#status", /python3 -m http\.server/);
  await person.page.close();
});

test("the example page plays a whole game from a plain file server", async (context) => {
  fs.writeFileSync(`${app}/index.html`, PAGE);
  await playsToTheEnd((await serve(app, context)).address);
});

test("the same page plays under Vite, while developing and once built", async (context) => {
  fs.writeFileSync(`${app}/index.html`, PAGE.replace(/<script type="importmap">.*\n/, ""));
  const settings = { root: app, base: "./", logLevel: "error", server: { host: "127.0.0.1", port: 0 } };
  const server = await (await vite.createServer(settings)).listen();
  context.after(() => server.close());
  await playsToTheEnd(server.resolvedUrls.local[0]);
  await vite.build(settings);
  await playsToTheEnd((await serve(`${app}/dist`, context)).address);
});

test("the package's README, command and types work once installed", () => {
  fs.writeFileSync(`${app}/readme.js`, block(`${PACKAGE}/README.md`, "js"));
  assert.match(run(process.execPath, "readme.js"), /^2 \[ \d+, 0, \d+ \]/m);
  assert.equal(run("sh", "-c", "echo query p1turn | node_modules/.bin/tictac-engine --game trek"), "response true\n");
  const typed =
    'import { Client, createEngine } from "tictac";\nconst turn: "x" | "o" = (await new Client(await createEngine()).state()).turn;';
  fs.writeFileSync(`${app}/typed.ts`, `${typed}\n// @ts-expect-error\nturn.toFixed();`);
  run(
    `${PACKAGE}/node_modules/.bin/tsc`,
    "--noEmit",
    "--strict",
    "--target",
    "es2022",
    "--module",
    "nodenext",
    "typed.ts",
  );
});

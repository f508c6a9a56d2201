// Starts `tictac gui` and a headless Chromium. $TICTAC names the binary, and $CHROMIUM the browser.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export const TICTAC = process.env.TICTAC ?? "target/debug/tictac";

export const onPath = (program) => process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, program)).find(existsSync);

export async function serve(...flags) {
  const server = spawn(TICTAC, ["gui", "--port", "0", "--no-open", ...flags], { stdio: ["ignore", "pipe", "ignore"] });
  const [address] = await once(createInterface(server.stdout), "line");
  return { server, address };
}

export async function launch(...flags) {
  const { server, address } = await serve(...flags);
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath("chromium") });
  return {
    address,
    /** The process numbers of the server's engines. */
    engines() {
      const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,args="], { encoding: "utf8" }).trim().split("\n");
      const children = rows.map((row) => row.trim().split(/\s+/)).filter((row) => Number(row[1]) === server.pid);
      return children.filter((row) => row.at(-1) !== "reap").map((row) => Number(row[0]));
    },
    async open(options = {}) {
      const page = await browser.newPage({ viewport: { width: 1180, height: 800 }, reducedMotion: "reduce", ...options });
      page.setDefaultTimeout(60000);
      page.errors = [];
      page.on("pageerror", (error) => page.errors.push(error.message));
      await page.goto(address);
      await page.locator(".cell").first().waitFor();
      return page;
    },
    async close() {
      await browser.close();
      server.kill();
    },
  };
}

export const square = (page, name) => page.locator(`[data-square="${name}"]`);

export const plies = (page, count) =>
  page.waitForFunction((count) => document.querySelectorAll("#moves button").length === count, count);

export const status = (page, pattern) => page.locator("#status", { hasText: pattern }).waitFor();

/** Clicks squares; each move is one name, or two joined by a space. */
export async function click(page, ...moves) {
  for (const move of moves) {
    const before = await page.locator("#moves button").count();
    for (const name of move.split(" ")) await square(page, name).click();
    await page.locator("#moves button").nth(before).waitFor();
  }
}

export async function load(page, text) {
  await page.locator("#transfer").evaluate((details) => (details.open = true));
  await page.fill("#text", text);
  await page.click("#paste");
}

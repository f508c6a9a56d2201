// Starts what the page's tests need: `tictac gui`, a plain file server, and a headless browser.
// $TICTAC names the binary, and $TICTAC_BROWSER is `chrome` or `firefox`, whose programs $CHROMIUM and $FIREFOX name.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";

export const TICTAC = process.env.TICTAC ?? "target/debug/tictac";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

const onPath = (program) =>
  process.env.PATH.split(path.delimiter)
    .map((folder) => path.join(folder, program))
    .find(fs.existsSync);

/** A folder that lasts as long as this process. */
export function scratchFolder() {
  const folder = fs.mkdtempSync(path.join(tmpdir(), "tictac-"));
  process.on("exit", () => fs.rmSync(folder, { recursive: true }));
  return folder;
}

export async function startGui(...flags) {
  const anyPort = flags.includes("--port") ? [] : ["--port", "0"];
  const server = spawn(TICTAC, ["gui", ...anyPort, "--no-open", ...flags], { stdio: ["ignore", "pipe", "ignore"] });
  const [address] = await once(createInterface(server.stdout), "line");
  const ended = once(server, "exit");
  return {
    address,
    async stop() {
      server.kill();
      await ended;
    },
    /** The process numbers of the server's engines. */
    engines() {
      const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,args="], { encoding: "utf8" }).trim().split("\n");
      const children = rows.map((row) => row.trim().split(/\s+/)).filter((row) => Number(row[1]) === server.pid);
      return children.filter((row) => row.at(-1) !== "reap").map((row) => Number(row[0]));
    },
  };
}

/**
 * Serves a folder as a subfolder, as a careless host does: with `Vary`, and without the type of WebAssembly.
 * `intercept` gets each file's name and the response, and returns true if it has answered.
 */
export async function startPlainHost(folder, intercept = () => false) {
  const subfolder = "/a/b%20c/";
  const server = http.createServer(({ url }, response) => {
    if (intercept(url.slice(subfolder.length), response)) return;
    const file = path.join(folder, url.slice(subfolder.length) || "index.html");
    if (!url.startsWith(subfolder) || !fs.existsSync(file)) return response.writeHead(404).end();
    response
      .writeHead(200, {
        "content-type": TYPES[path.extname(file)] ?? "application/octet-stream",
        vary: "Origin, Accept",
      })
      .end(fs.readFileSync(file));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    address: `http://127.0.0.1:${server.address().port}${subfolder}`,
    stop: () => server.close().closeAllConnections(),
  };
}

/** `isStill` asks pages for reduced motion, which spares the browser the frames of each slide. */
export async function startBrowser({ isStill = false } = {}) {
  // It is slow to load, and not every user of this file needs it.
  const { launch } = await import("puppeteer-core");
  if (process.env.TICTAC_BROWSER === "firefox") {
    const extraPrefsFirefox = { "ui.prefersReducedMotion": Number(isStill) };
    return launch({
      browser: "firefox",
      executablePath: process.env.FIREFOX ?? onPath("firefox-esr"),
      extraPrefsFirefox,
    });
  }
  // Each new window would build the address bar's popups, which costs more than most tests do.
  const args = [
    "--no-sandbox",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup",
    ...(isStill ? ["--force-prefers-reduced-motion"] : []),
  ];
  return launch({ executablePath: process.env.CHROMIUM ?? onPath("chromium"), args });
}

// Builds the package into dist/, and the board that needs no server into site/.

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const PAGE = "../../src/page";
const WASM = "wasm32-unknown-unknown/release/tictac_wasm.wasm";
/** Those that the compiler uses. A stripped module no longer names them. */
const FEATURES = ["simd", "bulk-memory", "sign-ext", "nontrapping-float-to-int"];

function run(program, args, advice = "") {
  const { status, error } = spawnSync(program, args, { stdio: "inherit" });
  if (status === 0) return;
  console.error(`${program} failed${error ? `: ${error.message}` : ""}. ${advice}`);
  process.exit(1);
}

process.chdir(fileURLToPath(new URL(".", import.meta.url)));
const target = process.env.CARGO_TARGET_DIR ?? "target";
run("cargo", ["build", "--release", "--locked"], "The build needs Rust, and: rustup target add wasm32-unknown-unknown");

fs.rmSync("dist", { recursive: true, force: true });
const [worker] = buildSync({ entryPoints: ["src/worker.js"], bundle: true, write: false }).outputFiles;
const define = { "globalThis.TICTAC_WORKER": JSON.stringify(worker.text) };
const index = { entryPoints: ["src/index.js"], bundle: true };
buildSync({ ...index, outfile: "dist/index.js", format: "esm", define });
buildSync({
  ...index,
  outfile: "dist/index.cjs",
  format: "cjs",
  platform: "node",
  define: { ...define, "globalThis.TICTAC_REQUIRE": "require", "import.meta.url": "undefined" },
});
fs.copyFileSync("src/cli.js", "dist/cli.js");
fs.chmodSync("dist/cli.js", 0o755);
const shrink = ["-Oz", ...FEATURES.map((feature) => `--enable-${feature}`), "--output", "dist/tictac.wasm"];
run(process.execPath, ["node_modules/binaryen/bin/wasm-opt", `${target}/${WASM}`, ...shrink]);
run(process.execPath, ["node_modules/typescript/bin/tsc"]);
fs.cpSync(`${PAGE}/common/state.d.ts`, "dist/types/src/page/common/state.d.ts");
// TypeScript tells the two kinds of module apart by the nearest package.json.
fs.cpSync("dist/types", "dist/cjs-types", { recursive: true });
fs.writeFileSync("dist/cjs-types/package.json", '{ "type": "commonjs" }\n');

fs.rmSync("site", { recursive: true, force: true });
fs.cpSync(PAGE, "site", { recursive: true, filter: (file) => !/(\.ts|viewer)$/.test(file) });
for (const file of ["index.js", "tictac.wasm"]) fs.copyFileSync(`dist/${file}`, `site/board/${file}`);
const addToSite = (file, outdir, define) =>
  buildSync({ entryPoints: [`board/${file}`], outdir, allowOverwrite: true, define });
addToSite("from-disk.js", "site");
addToSite("server.js", "site/board", { "globalThis.TICTAC_WASM_BYTES": String(fs.statSync("dist/tictac.wasm").size) });
const digestOf = (bytes) => `sha256-${createHash("sha256").update(bytes).digest("base64")}`;
const filesIn = (folder) => fs.readdirSync(`site/${folder}`).map((file) => `${folder}/${file}`);
const files = ["index.html", "from-disk.js", ...filesIn("board"), ...filesIn("common")].sort();
const all = Object.fromEntries(files.map((file) => [file, digestOf(fs.readFileSync(`site/${file}`))]));
const { "index.html": pageDigest, ...digests } = all;
const hash = createHash("sha256")
  .update(JSON.stringify([pageDigest, digests]))
  .digest("hex");
const additions = `<meta name="build" content="${hash}" /><script src="from-disk.js" defer></script></head>`;
fs.writeFileSync("site/index.html", fs.readFileSync("site/index.html", "utf8").replace("</head>", additions));
addToSite("offline.js", "site", { "globalThis.TICTAC_SITE": JSON.stringify({ digests, hash }) });
console.log("The package is in dist/, and the board that needs no server in site/.");

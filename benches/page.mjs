// How soon a click is drawn, and how much the page weighs. With a folder as its argument, it also
// takes the README's screenshots there.

import { setTimeout as sleep } from "node:timers/promises";
import { startBrowser, startGui } from "../tests/browser/harness.js";
import { Person, square } from "../tests/browser/person.js";

const [site, browser] = await Promise.all([startGui(), startBrowser({ isStill: true })]);
const visit = async (height) =>
  Person.visit(await browser.createBrowserContext(), site.address, { width: 1180, height });
const person = await visit(800);
const { page } = person;
await page.select("#o-player", "");
const weight = await page.evaluate(() =>
  performance.getEntries().reduce((sum, entry) => sum + (entry.decodedBodySize ?? 0), 0),
);
console.log(`the page and all that it loads: ${(weight / 1000).toFixed(0)} kB`);

/**
 * From the click to the end of the frame that shows its move; and, as a baseline, to the end of the very next frame.
 */
const timeClick = () =>
  page.evaluate(async () => {
    const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const count = () => document.querySelectorAll("#moves button").length;
    const [before, start] = [count(), performance.now()];
    document.querySelector(".target").click();
    await painted();
    const frame = performance.now() - start;
    while (count() === before) await painted();
    return [performance.now() - start, frame];
  });

for (const [rules, moves] of [
  ["two-hard", 4],
  ["trek", 20],
]) {
  const times = [];
  await page.select("#rule-set", rules);
  while (times.length < 60) {
    await page.click("#new-game");
    await person.seesPlies(0);
    for (let ply = 0; ply < moves; ply++) times.push(await sleep(40).then(timeClick));
  }
  const [clicks, frames] = [0, 1].map((column) => times.map((row) => row[column]).sort((a, b) => a - b));
  console.log(
    `a click in ${rules}: median ${clicks[30].toFixed(0)} ms, slowest ${clicks[59].toFixed(0)} ms; the next frame: median ${frames[30].toFixed(0)} ms`,
  );
}

const [folder] = process.argv.slice(2);
const scenes = [
  ["two", "light", "setoption name Game value two-hard\nposition startpos moves c3 b2 b3 d3 @c4 b4"],
  [
    "trek",
    "dark",
    "setoption name Game value trek\nposition fen xf@0,0/od@1,0 x d moves 1,-1 +m 1,1 +f 0,1 +d 2,-1 +d 3,-1 +g 3,0 +g 3,1 +m 1,2 +m 0,2 +g 4,0 +f -1,0 +f -2,0 +g",
  ],
];
for (const [name, colorScheme, text] of folder ? scenes : []) {
  const viewer = await visit(860);
  await viewer.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: colorScheme }]);
  await viewer.load(text);
  await viewer.click("[aria-controls=how]", "#pause", "#analyse");
  await viewer.page.waitForSelector(`${square(name === "two" ? "d4" : "4,1")} .value`);
  await sleep(2500);
  await viewer.counts("#notice[hidden]", 1);
  await viewer.page.evaluate(() => scrollTo(0, 0));
  await viewer.page.screenshot({ path: `${folder}/${name}.png` });
  await viewer.page.close();
}
await browser.close();
site.stop();

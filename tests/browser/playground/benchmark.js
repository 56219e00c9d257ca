// node tests/browser/playground/benchmark.js: for each lesson, the time from a key in the editor to
// the new picture, beside the time of `minikafka run LESSON --html`. Each is the median of three.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launch, minikafka, work } from "../browser.js";
import { ask } from "./engine.js";

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

// Runs in the page. The player reports its place when it has drawn.
const editAndWait = () =>
  new Promise((done) => {
    const start = performance.now();
    const painted = () => requestAnimationFrame(() => done(performance.now() - start));
    addEventListener("message", painted, { once: true });
    document.execCommand("insertText", false, " ");
  });

const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
const rows = [];
for (const lesson of Object.keys(ask("tables").lessons)) {
  await page.goto(`${pathToFileURL("build-web/site/playground.html")}#lesson=${lesson}`);
  await page.waitForFunction((name) => document.title.startsWith(`${name} `), lesson);
  await page.locator(".cm-content").focus();
  await page.waitForTimeout(1000); // For the first run, and the compiler.
  const [edits, runs] = [[], []];
  for (let i = 0; i < 3; i += 1) {
    edits.push(await page.evaluate(editAndWait));
    await page.waitForTimeout(800); // The player fits its layout again, and would slow the program.
    const start = performance.now();
    minikafka("run", lesson, "--html", join(work, "page.html"));
    runs.push(performance.now() - start);
  }
  rows.push({
    lesson,
    browser: median(edits),
    native: median(runs),
    ratio: median(edits) / median(runs),
  });
}
await browser.close();

const over = rows.filter(({ ratio }) => ratio > 3);
console.log(
  `over three times: ${over.map(({ lesson, ratio }) => `${lesson} ${ratio.toFixed(1)}`)}`,
);
for (const column of ["browser", "native", "ratio"]) {
  const sorted = rows.toSorted((a, b) => a[column] - b[column]);
  const show = (row) => `${row[column].toFixed(1)} (${row.lesson})`;
  console.log(
    `${column}: least ${show(sorted[0])}, median ${show(sorted[rows.length >> 1])}, most ${show(sorted.at(-1))}`,
  );
}

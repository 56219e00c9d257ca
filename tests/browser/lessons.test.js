// The course as it is handed out.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { launch, minikafka, projector, walkThrough, work } from "./browser.js";

minikafka("lessons", "--html", work);
const lessons = readFileSync("scenarios/course.txt", "utf8")
  .split("\n")
  .filter((line) => /^\w/.test(line));
const browser = await launch();
const { page, troubles, open } = await projector(browser);
after(() => browser.close());

const links = () => page.$$eval("a", (all) => all.map((link) => link.getAttribute("href")));

test("the index links to every lesson, in order", async () => {
  await open(`${work}/index.html`);
  assert.deepEqual(await links(), ["tour.html", ...lessons.map((name) => `${name}.html`)]);
  assert.match(await page.locator("li").last().innerText(), RegExp(`^${lessons.length}\\. `));
  assert.match(await page.locator("article").innerText(), /take lessons 1(, [1-9]\d*){6}\./);
});

for (const lesson of lessons) {
  test(`${lesson} can be read at every step, with no error and no network`, async () => {
    await open(`${work}/${lesson}.html`);
    const { steps, faults } = await page.evaluate(walkThrough, { views: [], smallest: 14 });
    assert.ok(steps > 4);
    assert.deepEqual([...faults, ...troubles.splice(0)], []);
    for (const href of await links()) assert.ok(existsSync(`${work}/${href.split("#")[0]}`), href);
  });
}

test("every step that names a file of the source brings that file along", () => {
  for (const lesson of lessons) {
    const data = /id="data">(.*)<\/script>/.exec(readFileSync(`${work}/${lesson}.html`, "utf8"))[1];
    const { runs, sources } = JSON.parse(data);
    for (const { file, line } of runs.flatMap(({ steps }) => steps).filter(({ file }) => file)) {
      assert.ok(sources[file]?.split("\n")[line - 1].trim(), `${lesson} lacks ${file}:${line}`);
    }
  }
});

test("a lesson and its chapter of the tour link to each other", async () => {
  await open(`${work}/leader-crash.html`);
  await page.locator('a[href^="tour.html#"]').first().click();
  await page.waitForURL(/tour\.html#/);
  assert.equal(await page.locator(":target").count(), 1);
  assert.ok((await links()).includes("leader-crash.html"));
  for (const href of await links()) assert.ok(existsSync(`${work}/${href.split("#")[0]}`), href);
  assert.deepEqual(troubles, []);
});

test("the tour's exercises are set apart, and its prose fits a phone", async () => {
  const exercises = readFileSync("scenarios/engine/tour/exercises.txt", "utf8").match(/^run: .*/gm);
  await page.setViewportSize({ width: 390, height: 720 });
  await open(`${work}/tour.html`);
  assert.deepEqual(
    (await page.locator("section > .exercise > kbd").allTextContents()).sort(),
    exercises.map((line) => line.replace("run:", "./run.sh")).sort(),
  );
  const tooWide = await page.$$eval("html, p, figcaption, kbd", (all) =>
    all.filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.textContent),
  );
  assert.deepEqual(tooWide, []);
});

// The course as it is handed out.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { courseLessons, launch, minikafka, projector, walkThrough, work } from "./browser.js";
import { phone, screenFaults, walkSmall } from "./small_screen.js";

minikafka("lessons", "--html", work);
const lessons = courseLessons();
const browser = await launch();
const { page, troubles, open } = await projector(browser);
const small = await projector(browser, "file:", { viewport: phone });
after(() => browser.close());

const links = () => page.$$eval("a", (all) => all.map((link) => link.getAttribute("href")));

test("the index links to every lesson, in order", async () => {
  await open(`${work}/index.html`);
  const inOrder = (await links()).filter((href) => !href.includes("#route="));
  assert.deepEqual(inOrder, ["tour.html", ...lessons.map((name) => `${name}.html`)]);
  assert.match(await page.locator("li").last().innerText(), RegExp(`^${lessons.length}\\. `));
  assert.match(await page.locator("article").innerText(), /One hour:(\s+[1-9]\d*){13}\s/);
});

for (const lesson of lessons) {
  test(`${lesson} can be read at every step, with no error and no network`, async () => {
    await open(`${work}/${lesson}.html`);
    // Debian's own font is one of the widest.
    await page.addStyleTag({ content: "body { font-family: DejaVu Sans }" });
    const { steps, faults } = await page.evaluate(walkThrough, { views: [], smallest: 14 });
    assert.ok(steps > 4);
    assert.deepEqual([...faults, ...troubles.splice(0)], []);
    for (const href of await links()) assert.ok(existsSync(`${work}/${href.split("#")[0]}`), href);

    const neighbour = (by) => lessons[lessons.indexOf(lesson) + by];
    for (const [name, by] of Object.entries({ Previous: -1, Next: 1 })) {
      const link = page.getByRole("link", { name });
      if (neighbour(by)) assert.equal(await link.getAttribute("href"), `${neighbour(by)}.html`);
      else assert.equal(await link.count(), 0);
    }
  });

  test(`${lesson} fits a phone at every step, in type of at least 12px`, async () => {
    await small.open(`${work}/${lesson}.html`);
    const faults = await walkSmall(small.page);
    // At the verdict, the messages are all there, the source is the script, and all is explained.
    for (const key of ["m", "s", "s"]) {
      await small.page.keyboard.press(key);
      faults.push(...(await small.page.evaluate(screenFaults)));
    }
    await small.page.evaluate(() => document.querySelector(".verdict .chip")?.click());
    faults.push(...(await small.page.evaluate(screenFaults)));
    assert.deepEqual([...faults, ...small.troubles.splice(0)], []);
  });
}

test("wherever a caption commits an offset, the picture has it at that step", async () => {
  let commits = 0;
  for (const lesson of lessons) {
    const data = /id="data">(.*)<\/script>/.exec(readFileSync(`${work}/${lesson}.html`, "utf8"))[1];
    const [{ steps }] = JSON.parse(data).runs;
    const said = ({ kind, text }) =>
      kind === "event" && /^(?:automatically )?commits .*?offset (\d+)/.exec(text)?.[1];
    const step = steps.findLastIndex(said);
    if (step < 0) continue;
    commits += 1;
    await open(`${work}/${lesson}.html`, `step=${step + 1}`);
    const drawn = await page.locator(".pointer.committed").allInnerTexts();
    assert.match(drawn.join("\n"), RegExp(`committed ${said(steps[step])}$`, "m"), lesson);
  }
  assert.ok(commits > 8);
});

test("on a phone, labels wrap so that a short log is seen from its start", async () => {
  await small.open(`${work}/compaction.html`, "step=999");
  await small.page.keyboard.press("PageUp");
  assert.deepEqual(await small.page.locator(".offsets .slot").allTextContents(), [..."012345"]);
});

test("the index fits a phone", async () => {
  await small.open(`${work}/index.html`);
  assert.deepEqual(await small.page.evaluate(screenFaults), []);
});

test("every step that names a file of the source brings that file along", () => {
  for (const lesson of lessons) {
    const data = /id="data">(.*)<\/script>/.exec(readFileSync(`${work}/${lesson}.html`, "utf8"))[1];
    const { runs, sources } = JSON.parse(data);
    for (const { file, line } of runs.flatMap(({ steps }) => steps).filter(({ file }) => file)) {
      assert.ok(sources[file]?.split("\n")[line - 1].trim(), `${lesson} lacks ${file}:${line}`);
    }
  }
});

test("from a chapter of the tour, a lesson's Tour link leads back to that chapter", async () => {
  await open(`${work}/tour.html`);
  for (const href of await links()) assert.ok(existsSync(`${work}/${href.split("#")[0]}`), href);
  const named = await page.$$eval("section a", (all) =>
    all.map((link) => [link.closest("section").id, link.textContent, link.getAttribute("href")]),
  );
  for (const [chapter, lesson, href] of named)
    assert.equal(href, `${lesson}.html#chapter=${chapter}`);
  assert.equal(new Set(named.map(([, lesson]) => lesson)).size, lessons.length);

  await page.locator("#replicate").getByRole("link", { name: "leader-crash" }).click();
  await page.waitForURL(/step=1/);
  await page.keyboard.press("PageDown");
  await page.waitForURL(/step=2/);
  await page.reload();
  await page.getByRole("link", { name: "Tour" }).click();
  assert.equal(await page.locator(":target").getAttribute("id"), "replicate");
  assert.deepEqual(troubles, []);
});

test("otherwise it leads to the chapter that has the lesson's own rule", () => {
  const chapters = {
    batching: "send",
    "leader-crash": "election",
    "too-few-replicas": "acknowledge",
    "failed-but-stored": "retries",
    "last-replica-standing": "election",
    "abort-without-rewind": "transactions",
  };
  for (const [lesson, chapter] of Object.entries(chapters))
    assert.ok(
      readFileSync(`${work}/${lesson}.html`, "utf8").includes(`"tour.html#${chapter}"`),
      lesson,
    );
});

// The tour, on screens of several widths.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { launch, minikafka, projector, work } from "./browser.js";
import { phone, screenFaults } from "./small_screen.js";

minikafka("tour", "--html", `${work}/tour.html`);
const browser = await launch();
const { page, troubles, open } = await projector(browser, "file:", { viewport: phone });
await open(`${work}/tour.html`);
afterEach(() => assert.deepEqual(troubles.splice(0), []));
after(() => browser.close());

test("each exercise has its command, and each rule the run in which it fails", async () => {
  const outline = readFileSync("scenarios/views/tour/tour.txt", "utf8");
  const listings = await page.locator("section > .drawing").allTextContents();
  for (const [, command] of outline.matchAll(/^run: (.*)/gm)) {
    assert.ok(listings.includes(`./run.sh ${command}`), command);
  }
  const runs = [...outline.matchAll(/^< (.*)/gm)];
  assert.equal(runs.length, 7);
  for (const [, path] of runs) assert.ok(listings.includes(readFileSync(path, "utf8").trimEnd()));
});

test("deep in a chapter, its title and the contents are in reach", async () => {
  const at = (x, y) =>
    page.evaluate(([x, y]) => document.elementFromPoint(x, y).textContent, [x, y]);
  await page.evaluate(() => document.querySelector("#election .drawing").scrollIntoView());
  assert.equal(await at(30, 25), "10. The leader dies");
  assert.equal(await at(280, 25), "Contents");
  await page.mouse.click(280, 25);
  await page.locator("#contents").getByText("Old records go").click();
  assert.equal(await at(30, 25), "15. Old records go");
  assert.equal(await page.locator("#contents").isVisible(), false);
});

test("code is coloured, as in the player", async () => {
  assert.ok((await page.locator(".code b").allTextContents()).includes("return"));
});

test("code is never translated", async () => {
  assert.equal(await page.getAttribute("html", "lang"), "en");
  const open = await page.$$eval(
    "pre, code, figcaption",
    (all) => all.filter((part) => part.translate).length,
  );
  assert.equal(open, 0);
  const offered = await page.$eval("main", (main) => {
    const copy = main.cloneNode(true);
    copy.querySelectorAll('[translate="no"]').forEach((kept) => kept.remove());
    return copy.textContent;
  });
  assert.match(offered, /Nobody can know that a broker is dead/);
  assert.deepEqual(offered.match(/\S*(acks=|\.ms\b|\w_\w)\S*/g), null);
});

for (const width of [390, 768, 1024, 1280]) {
  test(`at ${width}px nothing is cut or too small`, async () => {
    await page.setViewportSize({ width, height: 800 });
    assert.deepEqual(await page.evaluate(screenFaults), []);
    // A drawing cannot wrap, so on a phone it scrolls.
    const parts = `p, figure, figcaption, ${width > 390 ? "pre" : ".code"}`;
    const cut = await page.$$eval(parts, (all) =>
      all.filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.textContent),
    );
    assert.deepEqual(cut, []);
  });
}

// What the pages do for someone who has never seen Kafka.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { launch, minikafka, projector, work } from "./browser.js";
import { phone } from "./small_screen.js";

minikafka("lessons", "--html", work);
const browser = await launch();
const { page, troubles, open } = await projector(browser);
afterEach(() => assert.deepEqual(troubles.splice(0), []));
after(() => browser.close());

const meaningOf = (term) => minikafka("help", term).split("\n\n")[0].trim().replaceAll("\n", " ");

/** The middle of a word's first place in an element. */
const placeOf = (locator, word) =>
  locator.evaluate((element, word) => {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (!texts.nextNode().data.includes(word));
    const [range, start] = [new Range(), texts.currentNode.data.indexOf(word)];
    range.setStart(texts.currentNode, start);
    range.setEnd(texts.currentNode, start + word.length);
    const { x, y, width, height } = range.getClientRects()[0];
    return [x + width / 2, y + height / 2];
  }, word);

/** All that is on the screen at each step of the open run, as the arrow leads through it. */
const screens = () =>
  page.evaluate(() => {
    const seen = [];
    while (!document.querySelector("main .verdict")) {
      dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
      seen.push(
        [...document.querySelectorAll("main, .words")].map((at) => at.innerText).join("\n"),
      );
    }
    return seen;
  });

test("Next keeps to the route that was chosen, also after a reload", async () => {
  const route = /^> One hour: (.*)/m.exec(readFileSync("scenarios/lessons/course.txt", "utf8"))[1];
  await open(`${work}/index.html`);
  await page.locator(".route a").first().click();
  for (const lesson of route.split(" ")) {
    await page.waitForURL(RegExp(`/${lesson}.html#.*step=1`));
    await page.reload();
    await page.getByRole("link", { name: "Next" }).click();
  }
});

test("pointing at a term gives its meaning, in each kind of page", async () => {
  for (const [name, selector, term] of [
    ["index", "article p", "Kafka"],
    ["first-record", ".words p", "callback"],
    ["tour", "header p", "consumer"],
  ]) {
    await open(`${work}/${name}.html`);
    await page.mouse.move(...(await placeOf(page.locator(selector).first(), term)));
    assert.equal(await page.getByRole("tooltip").innerText(), meaningOf(term));
    await page.mouse.move(1, 1);
    await page.getByRole("tooltip").waitFor({ state: "hidden" });
  }
});

test("on a phone a tap gives it, inside the screen", async () => {
  const small = await projector(browser, "file:", { viewport: phone, hasTouch: true });
  await small.open(`${work}/first-record.html`);
  await small.page.touchscreen.tap(...(await placeOf(small.page.locator(".words p"), "callback")));
  const note = small.page.getByRole("tooltip");
  assert.equal(await note.innerText(), meaningOf("callback"));
  const { x, width } = await note.boundingBox();
  assert.ok(x >= 0 && x + width <= phone.width);
});

test("the terms of each new caption are underlined, and those of the last are forgotten", async () => {
  await open(`${work}/leader-crash.html`, "step=18&steps=all");
  await page.keyboard.press("PageDown");
  assert.deepEqual(await page.evaluate(() => [...CSS.highlights.get("term")].map(String)), [
    "controller",
    "elects",
    "broker",
    "leader",
    "ISR",
  ]);
});

test("a lesson opens with its new words", async () => {
  await open(`${work}/replicas-and-leader.html`);
  const terms = await page.locator("dt").allInnerTexts();
  assert.deepEqual(terms, ["replica", "leader", "follower"]);
  assert.deepEqual(await page.locator("dd").allInnerTexts(), terms.map(meaningOf));
});

test("the first lessons show nothing that they have not introduced", async () => {
  const later = /ISR|watermark|controller|coordinator|accumulator|epoch|generation|acks|idempot/;
  for (const lesson of ["why-a-log", "partitions-and-keys", "sharing-the-work", "two-groups"]) {
    await open(`${work}/${lesson}.html`);
    const seen = (await screens()).join("\n");
    assert.doesNotMatch(seen, later, lesson);
    assert.doesNotMatch(seen, /leader|replica/, lesson);
  }
  await open(`${work}/replicas-and-leader.html`);
  assert.doesNotMatch((await screens()).join("\n"), later);
});

test("the switch adds the steps and numbers that decide nothing, and the address keeps it", async () => {
  await open(`${work}/double-charge.html`);
  const few = await screens();
  assert.doesNotMatch(few.join("\n"), /generation|epoch/);
  await page.keyboard.press("Home");
  await page.getByRole("button", { name: "all steps" }).click();
  await page.waitForURL(/step=1&steps=all/);
  await page.reload();
  const all = await screens();
  assert.ok(all.length > 2 * few.length);
  assert.match(all.join("\n"), /generation 2/);
});

test("the plots have the figures of the run", async () => {
  await open(`${work}/what-acks-cost.html`, "step=999");
  const told = minikafka("run", "what-acks-cost").split("Latency: each")[1].split("Throughput")[0];
  const printed = [...told.matchAll(/^ {4}\S+ +([\d.]+) +\*/gm)].map(([, ms]) => Number(ms));
  const drawn = (await page.locator(".plot >> nth=0").locator("> b").allInnerTexts()).map(Number);
  assert.equal(drawn.length, 5);
  drawn.forEach((ms, i) => assert.ok(Math.abs(ms - printed[i]) < 0.06 + ms / 200, `${ms}`));
  const bars = await page.$$eval(".plot .bar", (all) => all.map((bar) => bar.offsetWidth));
  assert.ok(bars[0] > bars[1] && bars[1] > bars[2] && bars[3] > bars[4] && bars[4] > 0);
});

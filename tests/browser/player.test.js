// What a teacher does with one lesson.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { after, afterEach, beforeEach, test } from "node:test";
import { binary, launch, minikafka, projector, walkThrough, work } from "./browser.js";

const lesson = `${work}/lesson.html`;
minikafka("run", "leader-crash", "--html", lesson);
const browser = await launch();
const { page, troubles, open } = await projector(browser);
beforeEach(() => open(lesson));
afterEach(() => assert.deepEqual(troubles.splice(0), []));
after(() => browser.close());

const text = (selector) => page.locator(selector).innerText();
const texts = (selector) => page.locator(selector).allInnerTexts();
const step = async () => Number(await page.locator(".timeline input").inputValue());

async function forwardTo(words) {
  while (!words.test(await text(".caption"))) {
    assert.equal(await page.locator("main .verdict").count(), 0, `no caption matches ${words}`);
    await page.keyboard.press("PageDown");
  }
}

test("a clicker's keys go forward and back, and the address remembers the step", async () => {
  await page.keyboard.press("a");
  for (const key of ["ArrowRight", "Space", "PageDown", "PageDown", "PageUp", "ArrowLeft"]) {
    await page.keyboard.press(key);
  }
  assert.equal(await step(), 3);
  const caption = await text(".caption");
  await page.waitForURL(/step=3/);
  await page.reload();
  assert.equal(await text(".caption"), caption);
});

test("an address that names no step or run opens the nearest, and says so", async () => {
  await open(lesson, "run=<u>none&step=9999&view=none");
  assert.match(await text(".caption"), /Verdict/);
  assert.match(
    await text("[role=alert]"),
    /^There is no run “<u>none”. This page has “as written”, “safe”. There is no view “none”/,
  );
  await page.keyboard.press("PageUp");
  assert.equal(await text("[role=alert]"), "");
  await open(lesson, "run=safe&step=3");
  assert.equal(await text("[role=alert]"), "");
});

test("the address holds the vote, the answer, and an ending that was asked for", async () => {
  await forwardTo(/Predict/);
  await page.keyboard.press("2");
  await page.locator('.replica [data-record="B"]').click();
  await page.getByText("Show how it ends").click();
  await page.waitForURL(/vote=2&record=B&ending=shown/);
  await page.reload();
  assert.match(await text("dialog[open] h2"), /B is lost/);
  await page.keyboard.press("Escape");
  assert.deepEqual(await texts('.choice[aria-pressed="true"]'), ["2duplicated"]);
  await forwardTo(/Answer/);
  await page.waitForURL(RegExp(`step=${await step()}&vote=2$`));
  await page.reload();
  assert.deepEqual(await texts(".choice.good, .choice.bad"), ["✗duplicated", "✓lost"]);
});

test("the address keeps the view of the replicas", async () => {
  await page.keyboard.press("PageDown");
  await page.keyboard.press("r");
  await page.waitForURL(/logs=leaders/);
  await page.reload();
  assert.equal(await page.locator(".replica").count(), 1);
  await page.keyboard.press("r");
  await page.waitForURL(/logs=all/);
  assert.equal(await page.locator(".replica").count(), 3);
});

test("a clicker scrolls through an explanation, and then goes on", async () => {
  await page.setViewportSize({ width: 390, height: 300 });
  await open(lesson, "step=20&steps=all&record=B&ending=shown");
  await page.keyboard.press("PageDown");
  assert.ok(await page.$eval("dialog[open]", (dialog) => dialog.scrollTop > 0));
  assert.equal(await step(), 20);
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.locator(".scene").waitFor();
  await page.keyboard.press("PageDown");
  assert.equal(await page.locator("dialog[open]").count(), 0);
  assert.equal(await step(), 21);
});

test("from a run of a comparison, Back returns to the grid", async () => {
  minikafka("compare", "leader-crash", "--html", `${work}/grid.html`);
  await open(`${work}/grid.html`);
  await page.locator("thead button").last().click();
  await page.keyboard.press("PageDown");
  await page.waitForURL(/run=safe&step=2/);
  await page.evaluate(() => history.back());
  await page.locator("main .comparison").waitFor();
  await page.evaluate(() => history.forward());
  await page.locator("main .picture").waitFor();
  assert.equal(await step(), 2);
  await page.keyboard.press("PageUp");
  await page.keyboard.press("PageUp");
  await page.locator("main .comparison").waitFor();
});

test("a translation gets the sentences, but no label, name, setting or code", async () => {
  // What a browser would translate, with a bar for each part that it would leave.
  const offered = (selector) =>
    page.$eval(selector, (part) => {
      const copy = part.cloneNode(true);
      copy.querySelectorAll('[translate="no"]').forEach((kept) => kept.replaceWith("|"));
      return copy.textContent;
    });
  assert.equal(await page.getAttribute("html", "lang"), "en");
  await forwardTo(/appends A/);
  assert.equal(await offered(".words p"), "broker 1 appends | at offset 0 and answers at once (|)");
  await forwardTo(/elects broker 2/);
  for (const key of ["m", "s", "s", "End"]) {
    await page.keyboard.press(key);
    for (const part of ["header", "main"])
      assert.doesNotMatch(await offered(part), /\w=\w|\bB\b|orders|\w_\w|leader-crash/, key);
  }

  writeFileSync(
    `${work}/article.scenario`,
    'brokers 1\ntopic t\nproducer a\nsay "A record, A, is sent by a. A is a letter."\nsend a t A',
  );
  minikafka("run", `${work}/article.scenario`, "--html", `${work}/article.html`);
  await open(`${work}/article.html`);
  await forwardTo(/letter/);
  assert.equal(await offered(".words p"), "A record, |, is sent by |. | is a letter.");
});

test("the picture shows the acknowledged record on the old leader alone", async () => {
  await forwardTo(/elects broker 2/);
  const logs = await page.$$eval(".replica", (rows) =>
    rows.map((row) => [...row.querySelectorAll(".chip")].map((chip) => chip.ariaLabel).join(" | ")),
  );
  assert.deepEqual(logs, ["A | B", "A | B, missing", "A"]);
  assert.match(await text(".broker .head >> nth=0"), /down/);
  assert.match(await text(".decisions"), /leader 2\s+epoch 1/);
  assert.match(await text(".pointer.watermark"), /high watermark 1/);
});

test("the picture does not run ahead of the caption", async () => {
  await forwardTo(/fences/);
  assert.match(await text(".decisions"), /^\s*leader 1\s+ISR 1,2,3$/);
});

test("playing stops at a question, whose outcome stays hidden until the reveal", async () => {
  await page.clock.install();
  await page.reload();
  await page.keyboard.press("p");
  await page.clock.runFor(600_000);
  assert.match(await text(".caption"), /Predict/);
  assert.deepEqual((await texts(".choice")).slice(0, 3), ["1stored", "2duplicated", "3lost"]);

  await page.locator('.replica [data-record="B"]').click();
  assert.doesNotMatch(await text("dialog[open]"), /lost|crashes/);
  await page.keyboard.press("Escape");
  await page.keyboard.press("1");
  await forwardTo(/Answer/);
  assert.deepEqual(await texts(".choice.good, .choice.bad"), ["✗stored", "✓lost"]);
});

test("a record explains its fate, and each cause leads to its step", async () => {
  await page.keyboard.press("End");
  await page.locator('.fates [data-record="B"]').focus();
  await page.keyboard.press("Enter");
  assert.match(await text("dialog[open] h2"), /B is lost/);
  const printed = minikafka("explain", "leader-crash", "B").replace(/\s+/g, " ");
  for (const cause of await texts("dialog[open] li span"))
    assert.ok(printed.includes(cause), cause);
  await page.locator("dialog[open] li button", { hasText: "crashes" }).click();
  assert.match(await text(".caption"), /broker 1 crashes/);
});

test("the source panel marks the branch that was taken", async () => {
  await forwardTo(/elects broker 2/);
  await page.keyboard.press("s");
  assert.match(await text(".source h2"), /election\.cpp/);
  assert.match(await text(".listing mark"), /candidates\.isr/);
  assert.match(await text(".source"), /who leads a partition next[^]*Decision<BrokerId> elect\(/);
});

test("a message in the sequence diagram shows its fields", async () => {
  await forwardTo(/Predict/);
  await page.keyboard.press("m");
  await page.locator(".message", { hasText: "produce B" }).click();
  assert.match(await text(".fields"), /produce request[^]*acks 1[^]*values \[B\]/);
});

test("text that looks like a field is not taken for one", async () => {
  const label = "producer_id=1 x sequence=-1 y";
  writeFileSync(
    `${work}/fields.scenario`,
    `brokers 1\ntopic orders\nproducer p\nsend p orders "${label}"\nsettle\n`,
  );
  minikafka("run", `${work}/fields.scenario`, "--html", `${work}/fields.html`);
  await open(`${work}/fields.html`, "step=999&view=messages");
  assert.match(
    (await texts(".message .words")).join("\n"),
    /produce producer_id=1 x sequence=-1 y\nok, offset 0/,
  );
});

test("the source and the messages open at every step", async () => {
  const { faults } = await page.evaluate(walkThrough, { views: ["m", "s"], smallest: 0 });
  assert.deepEqual(faults, []);
});

test("a variant is a tab, and --variant opens it", async () => {
  minikafka("run", "leader-crash", "--variant", "safe", "--html", `${work}/safe.html`);
  await open(`${work}/safe.html`, "step=999");
  assert.deepEqual(await texts("td.fate"), ["stored", "stored"]);
  await page.getByRole("button", { name: "as written" }).click();
  await page.keyboard.press("End");
  assert.deepEqual(await texts("td.fate"), ["stored", "⚠\u00a0lost"]);
});

const skip = browser.browserType().name() === "firefox" && "BiDi cannot set the system's theme";
test("the page follows the system's theme, and has a switch", { skip }, async () => {
  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await paper();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await paper(), light);
  await page.getByLabel("Light or dark").click();
  assert.equal(await paper(), light);
});

test("the theme is remembered from file to file", async () => {
  minikafka("tour", "--html", `${work}/tour.html`);
  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const first = await paper();
  await page.getByLabel("Light or dark").click();
  const second = await paper();
  assert.notEqual(second, first);
  await open(`${work}/tour.html`);
  assert.equal(await paper(), second);
  await page.getByLabel("Light or dark").click();
  await open(lesson);
  assert.equal(await paper(), first);
});

test("a page that cannot be written is wrong input", () => {
  const { status, stderr } = spawnSync(binary, [
    "run",
    "lost-ack",
    "--html",
    `${work}/no/page.html`,
  ]);
  assert.equal(status, 2);
  assert.match(`${stderr}`, /cannot write .*no\/page.html: No such file/);
});

// Pages of scripts that are no lessons: odd text, and great size.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { statSync, writeFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { binary, launch, minikafka, projector, walkThrough, work } from "./browser.js";

const browser = await launch();
const { page, troubles, open } = await projector(browser);
afterEach(() => assert.deepEqual(troubles.splice(0), []));
after(() => browser.close());

/** Writes a script's page, opens it, steps through it, and returns its size in bytes. */
async function show(script, views = ["m", "s"]) {
  writeFileSync(`${work}/script.scenario`, script);
  minikafka("run", `${work}/script.scenario`, "--html", `${work}/script.html`);
  await open(`${work}/script.html`);
  assert.deepEqual((await page.evaluate(walkThrough, { views, smallest: 0 })).faults, []);
  return statSync(`${work}/script.html`).size;
}

test("labels and captions stay text, whatever they contain", async () => {
  const labels = [
    "</script><u>",
    "<!--<script>",
    "<u/onclick=x>",
    "__proto__",
    "$&'&amp;`${x}`",
    "记录🙂",
    "\u202eA",
  ];
  const caption = "</script></style><u>underlined</u><img src=x onerror=document.write(1)>";
  await show(`title "${caption}"
    brokers 1
    topic t
    producer __proto__
    consumer constructor t
    say "${caption}"
    ${labels.map((label) => `send __proto__ t "${label}"`).join("\n")}
    ask "${caption}" log t
  `);
  assert.equal(await page.title(), caption);
  const shown = await page.$$eval(".fates [data-record]", (chips) =>
    chips.map((chip) => chip.textContent),
  );
  assert.deepEqual(shown.slice(0, -1), labels.slice(0, -1));
  await page.click(".fates [data-record] >> nth=0");
  assert.ok((await page.innerText("dialog[open] h2")).startsWith(`${labels[0]} is stored`));
  await page.keyboard.press("Escape");
  await page.keyboard.press("Home");
  assert.equal(await page.innerText(".caption .words p:first-child"), caption);
  assert.equal(await page.locator("u, img").count(), 0);
});

test("long labels can be told apart, wherever they differ", async () => {
  const labels = [
    "command-create-order-1001",
    "command-create-order-1002",
    "command-cancel-order-1001",
    `${"W".repeat(70)}1${"W".repeat(70)}`,
    `${"W".repeat(70)}2${"W".repeat(70)}`,
  ];
  await show(`brokers 1
    topic t
    producer p
    consumer c t
    send p t ${labels.join(" ")}
    ask "What will c read?" read c
  `);
  const different = async (selector) => new Set(await page.locator(selector).allInnerTexts()).size;
  assert.equal(await different(".fates .chip"), labels.length);
  await page.keyboard.press("PageUp");
  for (const place of [".replica", '[data-node="p"]', '[data-node="c"]']) {
    assert.equal(await different(`${place} .chip .label`), labels.length, place);
  }
});

const readable = { views: [], smallest: 14, scrolls: true };

test("long names are whole, and captions tell similar labels apart", async () => {
  const label = (number) => `shipment-confirmed-no-${number}-by-the-warehouse`;
  await show(`brokers 3
    topic shipment-notices partitions=3 replication.factor=3
    producer warehouse
    consumer dispatcher-1 shipment-notices group.id=dispatch
    settle
    ${[0, 1, 2].map((i) => `send warehouse shipment-notices ${label(i)} partition=${i}`).join("\n")}
  `);
  assert.deepEqual((await page.evaluate(walkThrough, readable)).faults, []);
  await page.keyboard.press("PageUp");
  assert.deepEqual(
    await page.locator(".partition h2").allInnerTexts(),
    [0, 1, 2].map((i) => `shipment-notices/${i}`),
  );
  const captions = await page.evaluate(() =>
    JSON.parse(document.getElementById("data").textContent).runs[0].steps.map(({ text }) => text),
  );
  for (const i of [0, 1, 2]) assert.ok(captions.some((text) => text.includes(`ds ${label(i)}`)));
});

test("a run that is too large for the screen scrolls, and its type stays", async () => {
  const consumers = [..."abcdef"].map((name) => `consumer ${name} t`).join("\n");
  await show(
    `brokers 9\ntopic t partitions=6 replication.factor=3\nproducer p\n${consumers}\nsend p t A`,
    [],
  );
  assert.deepEqual((await page.evaluate(walkThrough, readable)).faults, []);
  await page.keyboard.press("PageUp");
  assert.ok(await page.$eval(".picture", (box) => box.scrollHeight > box.clientHeight));
});

test("the verdict has each record's key", async () => {
  await show("brokers 1\ntopic t\nproducer p\nsend p t A key=ann\nsend p t B");
  assert.deepEqual(await page.locator("td.subject").allTextContents(), ["A key ann", "B"]);
});

test("a note of a run that fails its expectations is a warning", async () => {
  await show('brokers 1\ntopic t\nproducer p\nsend p t A\nsettle\nnote "A is here."');
  await page.keyboard.press("PageUp");
  assert.equal(await page.innerText(".caption.note .words"), "A is here.");
  const failing = `${work}/failing.scenario`;
  writeFileSync(failing, 'brokers 1\ntopic t\nproducer p\nsend p t A\nexpect lost A\nnote "Lost."');
  spawnSync(binary, ["run", failing, "--html", `${work}/failing.html`]);
  await open(`${work}/failing.html`, "step=999");
  await page.locator(".marks .warning").last().click();
  assert.equal(await page.innerText(".caption .words"), "This note may no longer hold: Lost.");
});

test("a lost record is marked among many answers", async () => {
  await show(`brokers 2
    topic t replicas=1,2
    producer p acks=1
    send p t a1..a10
    settle
    cut 1 from 2
    send p t X
    flush p
    crash 1
    wait until leader t is 2
    send p t b1..b40
  `);
  await page.keyboard.press("PageUp");
  assert.deepEqual(await page.locator("[data-node] .chip.gone").allTextContents(), ["✓Xgone"]);
});

test("the verdict tells cleaning from loss, and lists the faults", async () => {
  await show(`brokers 1 log.retention.check.interval.ms=1000
    topic t retention.ms=2000
    producer p
    send p t A
    wait 10s
    pause 1
    resume 1
    drop produce request
  `);
  assert.equal(await page.innerText("td.fate"), "expired");
  assert.match(
    await page.innerText(".faults"),
    /pause 1\n[^]*drop produce request \(did not fire\)/,
  );
  await page.keyboard.press("PageUp");
  assert.equal(await page.locator(".gone, .missing").count(), 0);
});

test("100,000 records fold into a page of a few megabytes", async () => {
  const bytes = await show(`brokers 3
    topic t replicas=1,2,3
    producer p
    consumer c t
    send p t m1..m50000
    flush p
    crash 1
    send p t m50001..m100000
  `);
  assert.ok(bytes < 3e6, `${bytes} bytes`);
  assert.match(await page.innerText(".fates"), /m1\.\.m100000/);
  await page.keyboard.press("PageUp");
  assert.equal(await page.locator('.replica [data-record="m100000"]').count(), 2);
});

test("a script of thousands of steps keeps its faults, and says what it left out", async () => {
  const sends = (from) =>
    Array.from({ length: 200 }, (_, i) => `send p t r${from + i}\nflush p`).join("\n");
  writeFileSync(
    `${work}/long.scenario`,
    `brokers 2\ntopic t replicas=1,2\nproducer p\n${sends(0)}\npause 2\nresume 2\n${sends(200)}`,
  );
  minikafka("run", `${work}/long.scenario`, "--html", `${work}/long.html`);
  await open(`${work}/long.html`);
  assert.equal(await page.locator(".marks .fault").count(), 2);
  assert.match(await page.content(), /after \d+ steps not shown/);
  assert.ok(statSync(`${work}/long.html`).size < 5e6);
});

test("a cluster too large for a screen says what is not shown", async () => {
  await show(
    "brokers 12\ntopic t partitions=20 replication.factor=2\nproducer p\nsend p t A partition=19",
  );
  await page.keyboard.press("Home");
  assert.equal(await page.innerText(".unseen"), "Not shown: 3 more nodes and 14 more partitions.");
});

test("a script that sends nothing still has a verdict", async () => {
  await show("brokers 1");
  assert.match(await page.innerText(".caption"), /No record was sent/);
});

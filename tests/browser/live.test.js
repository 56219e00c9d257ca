// The live page's picture and controls, against a real cluster that kcat writes to.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import * as live from "./live_cluster.js";
import { phone, screenFaults } from "./small_screen.js";

const { cluster, counts, page, press, run, said, sees, showNewTopic, tileOf, type, write } = live;

test("an empty cluster gives first steps", async () => {
  await sees(".first-steps", "No topics yet");
  await press("Create the topic orders");
  await counts(".replica", 3);
  await sees(".first-steps code", `${said.ready.split(",")[0]} --topic orders`);
});

test("the logs fill as another client writes, and its text stays text", async () => {
  const input = Buffer.from("k:A\n<u>k</u>:<u>B</u>\n\xff\x1b\n", "latin1");
  write("orders", input, "-K:");
  live.startReader("orders", "-X", "client.id=<u>student</u>");
  await counts(tileOf("<u>B</u>"), 3, "key <u>k</u>");
  await counts(tileOf("\\xff\\x1b"), 3);
  await counts(`${tileOf("A")} .acked`, 3);
  await sees(".client h2", "<u>student</u>");
  await counts(".first-steps", 0);
  assert.equal(await page.locator("u").count(), 0);
});

test("a click shows all of a long key and value", async () => {
  const [key, value] = ["<u>key</u>", "<u>value</u>"].map((text) => `${text.repeat(300)}end`);
  write("orders", `${key}|${value}\n`, "-K|");
  await page.locator('.chip[data-show="orders/0 3 epoch 0"]').first().click();
  await sees("dialog", "offset 3 of orders/0 in epoch 0, now on brokers 1,2,3");
  assert.deepEqual(await page.locator("dialog code").allTextContents(), [key, value]);
  assert.equal(await page.locator("u").count(), 0);
  await page.keyboard.press("Escape");
});

test("a dropped ack makes a client without idempotence write twice", async () => {
  await showNewTopic("retries", "replicas=1,2,3");
  await press("Drop the next ack");
  await sees(".in-force", "drop produce response");
  write("retries", "twice\n", "-E");
  await counts(`${tileOf("twice")} .duplicated`, 6);
  await counts(`${tileOf("twice")} .acked`, 3);
  await sees(".records", "1 duplicated:twice");
  await sees(".feed", "loses the produce response");
  await counts(".in-force", 0);
});

test("each fault in force is listed, and can be ended alone", async () => {
  await run(
    'cut "a b" from 2 3',
    "delay 1 to x 5ms",
    "reject 2 produce request with CORRUPT_MESSAGE",
  );
  await press("Pause broker 3");
  await sees(".broker .head", "paused");
  await press("Cut broker 3");
  await sees(".broker .head", "cut off");
  const faults = [
    "broker 3 is paused",
    "isolate 3",
    "cut 2 from a b",
    "delay 1 to x 5ms",
    "reject 2 produce request with CORRUPT_MESSAGE (waiting for 2 frames)",
  ];
  for (const [ended, fault] of faults.entries()) {
    await press(`End: ${fault}`);
    await counts(".in-force .row", faults.length - ended);
  }
  await sees(".in-force", "cut 3 from a b");
  await press("Heal");
  await counts(".in-force", 0);
  await counts(".badge", 0, /cut off|paused/);
});

test("without a leader, no tab draws an uncommitted record as committed", async () => {
  await run("settle");
  await showNewTopic("risky", "replicas=1,2");
  write("risky", "safe\n");
  await sees(".pointer", "high watermark 1");
  await run("topic unseen replicas=1,2", "cut 1 from 2");
  write("unseen", "U\n", "-X", "acks=1");
  write("risky", "unsafe\n", "-X", "acks=1");
  const rightOf = (selector) =>
    page.evaluate((css) => document.querySelector(css).getBoundingClientRect().right, selector);
  await page.locator(".tag.cut").waitFor();
  assert.ok((await rightOf(".arrows .cut")) < (await rightOf("main")), "the cut is out of sight");
  await press("Crash controller");
  await press("Crash broker 1");
  await sees(".in-force", "broker 1 is down");
  const { page: second } = await live.openTab("risky");
  await page.reload();
  for (const tab of [page, second]) {
    await tab.getByText("high watermark last seen at 1").waitFor();
    assert.deepEqual(await tab.locator(".chip.uncommitted .label").allTextContents(), ["unsafe"]);
  }
  // No page has shown this one. Its leader was last asked when it was created.
  await second.getByLabel("Topic", { exact: true }).selectOption("unseen");
  await second.getByText("high watermark last seen at 0").waitFor();
  assert.deepEqual(await second.locator(".chip.uncommitted .label").allTextContents(), ["U"]);
  await second.close();
});

test("a crashed leader is replaced, its record is lost, and the election opens its source", async () => {
  await press("Start controller");
  await sees(".decisions", "leader 2");
  await sees(".records", "1 lost:unsafe");
  await sees(".replica .chip.missing", "unsafe");
  const election = page.locator(".feed li", { hasText: "elects broker 2" }).first();
  await election.getByRole("button").click();
  await sees(".listing mark", "candidates.isr");
  await page.keyboard.press("Escape");
  await press("Heal");
  await press("Start broker 1");
  await sees(".decisions", "ISR 1,2");
});

test("while a line waits, the buttons work, and one of them cancels it", async () => {
  await type("wait 1h");
  await sees(".waits", "wait 1h");
  // More lines than a browser has connections.
  for (let i = 0; i < 8; i += 1) {
    await type(`wait ${i}m`);
    await sees("output.bad", `wait ${i}m\nAnother line is still waiting`);
  }
  await press("Pause broker 3");
  await press("Resume broker 3");
  await press("End: wait 1h");
  await counts(".waits", 0);
});

test("a press whose release never comes does not stop the page", async () => {
  // As when Escape closes the list of topics.
  await live.topics().dispatchEvent("pointerdown");
  await page.keyboard.press("Escape");
  write("risky", "later\n");
  await counts(tileOf("later"), 2);
});

test("an error is shown whole, and without the narration", async () => {
  const error = () => page.locator("output.bad span").textContent();
  await type("crash");
  await sees("output.bad", "usage");
  assert.match(await error(), /^✗ crash\n.+\nusage: crash NODE/);
  await page.waitForFunction(() => document.querySelector("footer input").value === "crash");
  await type("expect leader risky is 3");
  await sees("output.bad", "risky/0");
  assert.equal(
    await error(),
    "✗ expect leader risky is 3\nThis failed, because the leader of risky/0 is broker 2",
  );
  await type("verdict");
  await sees("dialog p", "unsafe: lost");
  await page.keyboard.press("Escape");
});

test("every partition can be shown, and a reload keeps the choice", async () => {
  await showNewTopic("wide", "partitions=8");
  write("wide", "last\n", "-p", "7");
  await page.getByLabel("Partitions").selectOption("6");
  await counts(tileOf("last"), 1);
  await page.reload();
  await counts(tileOf("last"), 1);
  assert.equal(await live.topics().inputValue(), "wide");
});

test("on a phone, one partition or several can be read, and the buttons work", async () => {
  const { page: small, troubles } = await live.openTab("wide", { viewport: phone });
  for (const topic of ["wide", "orders"]) {
    await small.goto(`${said.control}/#${topic}`);
    await small.locator(".picture", { hasText: `${topic}/0` }).waitFor();
    assert.equal(await small.locator(".stack .replica").count(), 3);
    await press("Pause broker 3", small);
    await small.getByLabel("Resume broker 3").waitFor();
    assert.deepEqual(await small.evaluate(screenFaults), []);
    await press("Resume broker 3", small);
  }
  await small.setViewportSize({ width: phone.width, height: 560 });
  await run("settle"); // A badge that goes would move the page too.
  await live.caughtUp(small);
  assert.equal(await small.locator(".in-force").count(), 0);
  await small.evaluate(() => scrollTo(0, 200));
  assert.equal(await small.evaluate(() => scrollY), 200);
  write("orders", "scrolled\n");
  await small.locator(tileOf("scrolled")).first().waitFor();
  assert.equal(await small.evaluate(() => scrollY), 200);
  for (const opener of [".replica .chip", ".feed .origin"]) {
    await small.locator(opener).last().click();
    await small.locator("dialog[open]").waitFor();
    assert.deepEqual(await small.evaluate(screenFaults), []);
    await small.locator("dialog").getByLabel("Close").click();
  }
  assert.deepEqual(troubles, []);
  await small.close();
});

test("of a long log, only the tail is sent and shown", async () => {
  await showNewTopic("long", "replicas=2,1");
  const input = Array.from({ length: 200_000 }, (_, i) => `m${i}\n`).join("");
  write("long", input, "-X", "batch.num.messages=200");
  await counts(tileOf("m199999"), 2);
  await sees(".pointer.watermark", "high watermark 200000");
  await sees(".records", "200,000 acked");
  assert.ok((await (await fetch(`${said.control}/state/long`)).text()).length < 30_000);
});

test("the page says so when the cluster has gone", async () => {
  cluster.kill();
  await once(cluster, "exit");
  await sees(".address", "does not answer");
});

// The live page under steady traffic: its lists, its charts, its feed and its own clients.
// With LIVE_SECONDS=600, the first test runs for ten minutes.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import * as live from "./live_cluster.js";
import { phone, screenFaults } from "./small_screen.js";

const { cluster, counts, page, press, run, said, sees, showNewTopic, start } = live;
const rows = () => page.locator(".find tbody tr");
const valuesListed = () => rows().locator("td:nth-child(3)").allTextContents();
const order = (n) => JSON.stringify({ order: n, status: "paid", note: "<u>x</u>".repeat(6) });

test("the page lists exactly the records that were acknowledged and cannot be read", async () => {
  await showNewTopic("orders", "partitions=3 replication.factor=3");
  const producer = start("kcat", ["-P", "-b", said.ready, "-t", "orders", "-K|", "-X", "acks=1"]);
  const least = 1000 * Number(process.env.LIVE_SECONDS ?? 10);
  let total = 0;
  let healed = false;
  const writing = (async () => {
    for (const began = Date.now(); total < least || !healed; await sleep(10)) {
      for (const due = Date.now() - began; total < due; total += 1)
        producer.stdin.write(`c${total % 97}|${order(total)}\n`);
    }
    producer.stdin.end();
    return once(producer, "exit");
  })();
  try {
    await sees(".records", /[\d,]{5} acked/);
    await press("Cut the leader off");
    await sees(".records", "lost:");
    await press("Heal");
  } finally {
    healed = true;
  }
  assert.deepEqual(await writing, [0, null], "kcat was told of success for every record");
  await run("settle");

  const flags = ["-C", "-b", said.ready, "-t", "orders", "-e", "-q"];
  const read = execFileSync("kcat", flags, { encoding: "utf8", maxBuffer: 1 << 28 }).split("\n");
  const readable = new Set(read);
  const gone = Array.from({ length: total }, (_, n) => order(n)).filter((v) => !readable.has(v));
  await sees(".records .lost b", new RegExp(`^${gone.length.toLocaleString("en")} lost`));
  await sees(".records", `${total.toLocaleString("en")} acked`);
  await press("List the lost");
  await rows().first().waitFor();
  for (let listed; (listed = await rows().count()) < gone.length;) {
    await page.locator(".find").evaluate((list) => list.scrollTo(0, list.scrollHeight));
    await rows().nth(listed).waitFor();
  }
  assert.deepEqual((await valuesListed()).sort(), gone.toSorted());
  for (const index of [0, gone.length >> 1, gone.length - 1]) {
    await rows().nth(index).click();
    await sees(".show code", (await valuesListed())[index]);
    await sees(
      ".show",
      /rdkafka sends it to broker 1 with acks=1, and is told that it is at offset/,
    );
    await sees(".show", /broker 2 is elected leader in epoch 1, and lacks the copy/);
    await page.keyboard.press("Escape");
  }
  await page.getByLabel("What", { exact: true }).selectOption("");
  for (const [value, fate] of [
    [gone[7], "lost"],
    [order(total - 1), "stored"],
  ]) {
    await page.getByPlaceholder("Key or value").fill(value.slice(0, value.indexOf(",") + 1));
    await press("Find");
    await sees(".find tbody tr", value + fate);
  }
  assert.equal(await page.locator("u").count(), 0);
  await page.keyboard.press("Escape");
  console.log(`${gone.length} of ${total} records were lost`);
});

test("a log can be opened at an offset, and scrolled both ways", async () => {
  await press("Find a record");
  await page.getByLabel("Where").selectOption("orders/1");
  await page.getByPlaceholder("From offset").fill("1000");
  await press("Find");
  await sees(".find tbody tr:first-child button", /^orders\/1 1000$/);
  await press("Earlier");
  await sees(".find button", /^orders\/1 960$/);
  await page.locator(".find").evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await sees(".find button", /^orders\/1 1079$/);
  const offsets = await page.locator(".find tbody button").allTextContents();
  assert.deepEqual(
    offsets.slice(0, 120),
    Array.from({ length: 120 }, (_, i) => `orders/1 ${960 + i}`),
  );
  await page.keyboard.press("Escape");
});

test("three partitions of JSON can be read, on a laptop and on a phone", async () => {
  for (const viewport of [{ width: 1280, height: 800 }, phone]) {
    const { page: other, troubles } = await live.openTab("orders", { viewport });
    await other.locator(".replica .chip").first().waitFor();
    const sizes = await other.evaluate(() =>
      [...document.querySelectorAll(".picture *")].map((part) =>
        parseFloat(getComputedStyle(part).fontSize),
      ),
    );
    assert.ok(Math.min(...sizes) >= 13);
    await other.getByRole("button", { name: "List the lost" }).click();
    await other.locator(".find tbody tr").first().waitFor();
    if (viewport === phone) assert.deepEqual(await other.evaluate(screenFaults), []);
    assert.deepEqual(troubles, []);
    await other.close();
  }
});

test("with the page's own traffic, acks=1 loses what acks=all does not", async () => {
  await showNewTopic("mine", "replicas=1,2,3");
  await press("Traffic with acks=all");
  await press("Traffic with acks=1");
  await sees(".charts figure", /acked records\/s [12]\d\d/);
  await press("Cut the leader off");
  await sees(".records", "lost:");
  await sees(".health", /[1-9]\d* under-replicated/);
  await sees(".charts figure", "smallest ISR 2");
  await page.locator(".charts .fault").first().waitFor({ state: "attached" });
  await page.locator(".charts .election").first().waitFor({ state: "attached" });
  await press("Heal");
  await run("settle");
  await press("List the lost");
  await rows().first().click();
  await sees(".show", "steady-mine-acks-1 sends it");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
});

test("a frozen picture and a feed that is being read hold still, and the feed counts", async () => {
  await sees(".feed", /carries \d+ records/);
  await sees(".feed", "elects broker 2 leader of mine/0");
  await page.locator(".feed").evaluate((feed) => feed.scrollTo(0, 0));
  await page.locator(".feed.held").waitFor();
  await press("Freeze");
  const shown = () => page.locator(".picture, .feed").allTextContents();
  const [picture, feed] = await shown();
  await run("delay 1 to 2 1ms", "wait 1s", "heal");
  assert.deepEqual(await shown(), [picture, feed]);
  await press("Freeze");
  await page.waitForFunction(
    (was) => document.querySelector(".picture").textContent !== was,
    picture,
  );
  assert.equal((await shown())[1], feed);
  await page.locator(".feed").evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await sees(".feed", "delays all that goes");
});

test("a group shows that it is rebalancing, and its lag once it has no members", async () => {
  await press("Add a member");
  await sees(".member", "owns 0");
  await run("hold heartbeat request from steady-mine-1", "wait until held heartbeat");
  await press("Add a member");
  await sees(".group", /Rebalance/);
  await counts(".member", 0);
  await run("release");
  await counts(".member", 2);
  // Each press takes one away, although the page still shows two.
  await press("Freeze");
  for (let i = 0; i < 2; i += 1) await press("Remove a member");
  await press("Freeze");
  await sees(".group", /Empty, total lag [\d,]{3}/);
  await sees(".charts figure", /consumer lag [\d,]{3}/);
});

test("a double click on Crash does not start the broker again", async () => {
  await press("Traffic with acks=all");
  await press("Traffic with acks=1");
  await counts(".card.producer", 0);
  await run("settle");
  await live.caughtUp();
  await page.getByLabel("Crash broker 3").hover({ position: { x: 9, y: 9 } });
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await page.getByLabel("Start broker 3").waitFor();
  }
  await run("wait 1s");
  await live.caughtUp();
  await sees(".in-force", "broker 3 is down");
});

test("the page says which partition it cannot judge, and when the cluster hangs", async () => {
  await run("crash 1 2");
  await sees(".records", "mine/0 cannot be judged now");
  await sees(".health", /[1-9]\d* offline/);
  cluster.kill("SIGSTOP");
  try {
    await sees(".address", "does not answer");
  } finally {
    cluster.kill("SIGCONT");
  }
  await sees(".address", said.ready);
});

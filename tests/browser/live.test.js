// The live page, against a real cluster that kcat writes to.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after, afterEach, test } from "node:test";
import { binary, launch, projector } from "./browser.js";

const quick = ["broker.session.timeout.ms=2000", "broker.heartbeat.interval.ms=300"].flatMap(
  (setting) => ["--set", setting],
);
const cluster = spawn(binary, ["cluster", "--port", "0", "--control-port", "0", ...quick], {
  stdio: ["ignore", "pipe", "ignore"],
});
process.on("exit", () => cluster.kill());
const said = {};
for await (const line of createInterface(cluster.stdout)) {
  const [key, value] = line.split(": ");
  said[key] = value;
  if (key === "ready") break;
}

const browser = await launch();
const { page, troubles } = await projector(browser, said.control);
await page.goto(said.control);
afterEach(() =>
  assert.deepEqual(
    troubles.splice(0).filter((text) => !text.includes("Failed to load resource")),
    [],
  ),
);
after(async () => {
  await browser.close();
  cluster.kill();
});

const write = (topic, input, ...flags) =>
  execFileSync("kcat", ["-P", "-b", said.ready, "-t", topic, ...flags], { input, stdio: "pipe" });
const press = (name) => page.getByRole("button", { name, exact: true }).click();
const sees = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const copiesOf = (label, count) =>
  page.waitForFunction(
    ([label, count]) =>
      [...document.querySelectorAll(".replica .chip")].filter((chip) => chip.title === label)
        .length === count,
    [label, count],
  );

async function type(line) {
  await page.getByLabel("A scenario line").fill(line);
  await page.keyboard.press("Enter");
}

test("the logs fill as another client writes, and its text stays text", async () => {
  await sees(".unseen", "No topics yet");
  await type("topic orders replicas=1,2,3");
  await sees("output", "✓ topic orders");
  write(
    "orders",
    Buffer.from("A\n<u>B</u>\n\xff\x1b\n", "latin1"),
    "-X",
    "client.id=<u>student</u>",
  );
  await copiesOf("<u>B</u>", 3);
  await copiesOf("\\xff\\x1b", 3);
  await sees(".client h2", "<u>student</u>");
  assert.equal(await page.locator("u").count(), 0);
});

test("a dropped ack makes a client without idempotence write twice", async () => {
  await press("Drop the next ack");
  await sees(".unseen", "Waiting to drop produce response");
  write("orders", "twice\n", "-E");
  await copiesOf("twice", 6);
  await sees(".feed", "loses the produce response");
});

test("a crashed leader is replaced, and the election opens its source", async () => {
  await press("Crash broker 1");
  await sees(".decisions", "leader 2");
  await page.locator(".feed li", { hasText: "elects broker 2" }).getByRole("button").click();
  await sees("mark.line", "first_in_isr");
  await page.keyboard.press("Escape");
  await press("Start broker 1");
  await sees(".decisions", /ISR \d,\d,\d/);
});

test("pause, cut and heal show in the picture", async () => {
  await press("Pause broker 3");
  await sees(".broker-head", "paused");
  await press("Resume broker 3");
  await press("Cut broker 3");
  await sees(".broker-head", "cut off");
  await press("Heal");
  await page.locator(".badge", { hasText: /cut off|paused/ }).waitFor({ state: "detached" });
});

test("a wrong line is refused with its cause", async () => {
  await type("crush 1");
  await sees("output.bad", 'did you mean "crash"');
});

test("of a long log, only the tail is sent and shown", async () => {
  await type("topic long replicas=2,1");
  await sees("output", "✓ topic long");
  await page.getByLabel("Topic").selectOption("long");
  write(
    "long",
    Array.from({ length: 200_000 }, (_, i) => `m${i}\n`).join(""),
    "-X",
    "batch.num.messages=200",
  );
  await copiesOf("m199999", 2);
  await sees(".pointer.watermark", "high watermark 200000");
  assert.ok((await (await fetch(`${said.control}/state/long`)).text()).length < 30_000);
});

test("the page says so when the cluster has gone", async () => {
  cluster.kill();
  await once(cluster, "exit");
  await sees(".address", "does not answer");
});

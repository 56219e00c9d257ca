// What the tests of the live page share: a real cluster, its page, and other people's clients.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { after, afterEach } from "node:test";
import { binary, launch, projector } from "./browser.js";

const running = new Set();
const endAll = () => running.forEach((child) => child.kill("SIGKILL"));

/** Starts a program that runs until it is killed, or until its input ends. */
export function start(command, words, stdio = ["pipe", "ignore", "ignore"]) {
  const child = spawn(command, words, { stdio });
  running.add(child);
  return child;
}

const settings = [
  "broker.session.timeout.ms=4000",
  "broker.heartbeat.interval.ms=300",
  "group.initial.rebalance.delay.ms=0",
  "offsets.topic.num.partitions=3",
  "transaction.state.log.num.partitions=3",
  // However long a test takes, only its own faults change an ISR or a leader.
  "replica.lag.time.max.ms=3600000",
  "auto.leader.rebalance.enable=false",
].flatMap((setting) => ["--set", setting]);
export const cluster = spawn(
  binary,
  ["cluster", "--port", "0", "--control-port", "0", ...settings],
  {
    stdio: ["ignore", "pipe", "ignore"],
  },
);
process.on("exit", () => {
  endAll();
  cluster.kill();
});
export const said = {};
for await (const line of createInterface(cluster.stdout)) {
  const [key, value] = line.split(": ");
  said[key] = value;
  if (key === "ready") break;
}

export const browser = await launch();
/** @param {string} place  "TOPIC" or "TOPIC/PARTITION". */
export async function openTab(place = "", device = {}) {
  const tab = await projector(browser, said.control, device);
  tab.page.setDefaultTimeout(120_000); // It only ends a test that hangs.
  await tab.page.goto(`${said.control}/#${place}`);
  return tab;
}
export const { page, troubles } = await openTab();
afterEach(() => {
  endAll();
  assert.deepEqual(
    troubles.splice(0).filter((text) => !text.includes("Failed to load resource")),
    [],
  );
});
after(async () => {
  await browser.close();
  cluster.kill();
});

const kcatFlags = (topic, flags) => ["-b", said.ready, "-t", topic, ...flags];
export const write = (topic, input, ...flags) =>
  execFileSync("kcat", ["-P", ...kcatFlags(topic, flags)], { input, stdio: "pipe" });
export const startReader = (topic, ...flags) => start("kcat", ["-C", ...kcatFlags(topic, flags)]);

/** If the button sends a line, this waits until the cluster has done it. */
export async function press(name, tab = page) {
  const button = tab.getByRole("button", { name, exact: true });
  if (!(await button.getAttribute("data-key"))) return button.click();
  const [request] = await Promise.all([tab.waitForRequest("**/line"), button.click()]);
  assert.equal((await request.response()).status(), 200, request.postData());
}
/** Waits until the page shows all that has happened so far. It draws before it asks again. */
export async function caughtUp(tab = page) {
  for (let i = 0; i < 2; i += 1) await tab.waitForRequest(/\/state\//);
}
export const sees = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
/** Waits until the page has exactly this many. */
export async function counts(selector, count, hasText = undefined) {
  const found = page.locator(selector, { hasText });
  if (count > 0) await found.nth(count - 1).waitFor();
  await found.nth(count).waitFor({ state: "detached" });
}
export const topics = () => page.getByLabel("Topic", { exact: true });
export const tileOf = (label) => `.replica .chip[title=${JSON.stringify(label)}]`;

export async function type(line) {
  await page.getByLabel("A scenario line").fill(line);
  await page.keyboard.press("Enter");
}

export async function run(...lines) {
  for (const line of lines) {
    await type(line);
    await sees("output", `✓ ${line}`);
  }
}

export async function showNewTopic(name, terms) {
  await run(`topic ${name} ${terms}`);
  await topics().selectOption(name);
  await sees(".partition-name", `${name}/0`);
}

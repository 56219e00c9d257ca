// The page of a comparison says what `compare` prints.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { binary, launch, projector, work } from "./browser.js";

const browser = await launch();
const { page, troubles, open } = await projector(browser);
afterEach(() => assert.deepEqual(troubles.splice(0), []));
after(() => browser.close());

const texts = (selector) => page.locator(selector).allInnerTexts();
const wordsOf = (text) => text.split(/[\s:!]+/).filter(Boolean);

/** Opens a comparison's page, checks that it lacks no printed word, and returns its text. */
async function compare(script, flags = "") {
  const words = ["compare", script, ...flags.split(" ").filter(Boolean)];
  const { stdout, stderr } = spawnSync(binary, [...words, "--html", `${work}/compare.html`]);
  assert.equal(`${stderr}`, "");
  await open(`${work}/compare.html`);
  const shown = await page.innerText("main");
  const known = new Set(wordsOf(shown));
  assert.deepEqual(
    wordsOf(`${stdout}`).filter((word) => !known.has(word)),
    [],
  );
  return shown;
}

function script(text) {
  writeFileSync(`${work}/compared.scenario`, text);
  return `${work}/compared.scenario`;
}

test("outcomes, refusals, and the step where runs first differ", async () => {
  const shown = await compare(
    "leader-crash",
    "--vary acks=1,all --vary enable.idempotence=false,true",
  );
  assert.deepEqual(await texts("td.surprising"), ["⚠\u00a0lost"]);
  assert.match(shown, /Refused: acks=1 enable.idempotence=true: .*needs acks=all/);
  for (const [row, step] of (await texts(".partings .step")).entries()) {
    await page.locator(".partings li").nth(row).getByRole("button").last().click();
    assert.equal(await page.innerText(".caption .words"), step);
    await page.getByRole("button", { name: "side by side" }).click();
  }
});

test("warnings and failed expectations", async () => {
  const shown = await compare(
    script(
      "brokers 1\ntopic t\nproducer p\nvariant one acks=1\nsend p t A\ndrop fetch request\nexpect lost A",
    ),
  );
  assert.match(shown, /Warning: one: /);
  assert.match(shown, /FAILED as written, line 7/);
});

test("--variant and --set, but not as applied if something replaces them", async () => {
  const shown = await compare(
    "leader-crash",
    "--variant safe --set linger.ms=7 --set acks=0 --vary acks=1,all",
  );
  assert.match(shown, /Every run is of the variant safe/);
  assert.match(shown, /Set in every run: linger.ms=7\n/);
  assert.match(shown, /Not applied, since --vary sets it too: acks=0/);
  assert.doesNotMatch(await compare("leader-crash", "--set acks=1"), /acks=all/);
});

test("a run that only goes on for longer differs", async () => {
  const shown = await compare(
    script("brokers 1\ntopic t\nproducer p\nsend p t A\nsettle\nconsumer c t\nwait 1s"),
    "--vary auto.offset.reset=none,earliest",
  );
  assert.match(shown, /Where the runs first differ/);
  assert.doesNotMatch(shown, /no step differs/i);
});

test("a run in which nothing more happens leads to its verdict", async () => {
  await compare(
    script(
      "brokers 1 log.retention.check.interval.ms=1000\ntopic t\nproducer p\nsend p t A\nwait 9s",
    ),
    "--vary retention.ms=2000,60000",
  );
  await page.locator(".partings li", { hasText: "nothing more" }).getByRole("button").click();
  assert.match(await page.innerText(".caption"), /Verdict/);
  assert.deepEqual(await texts("td.fate"), ["stored"]);
});

test("twelve runs can be told apart", async () => {
  await compare(
    "leader-crash",
    "--vary min.insync.replicas=1,2 --vary linger.ms=0,5 --vary acks=0,1,all",
  );
  assert.equal(new Set(await texts("thead button")).size, 12);
  const names = await page.$$eval(".tabs b", (all) =>
    all.filter((name) => name.scrollWidth <= name.clientWidth).map((name) => name.textContent),
  );
  assert.equal(new Set(names).size, 1 + 12);
});

test("every run is refused", async () => {
  await compare("lost-ack", "--set enable.idempotence=true --vary acks=0,1");
  assert.deepEqual(await texts("td.refused"), ["✗\u00a0refused", "✗\u00a0refused"]);
  for (const key of ["ArrowRight", "End", "Home", "n", "p", "v", "s", "m", "r", "1"]) {
    await page.keyboard.press(key);
  }
  assert.equal(await page.locator("main .comparison").count(), 1);
});

test("aborted records, and what a consumer read", async () => {
  assert.match(await compare("atomic-write", "--vary linger.ms=0,5"), /\[C aborted\]/);
  assert.match((await texts("tbody th")).join(), /consumer/);
});

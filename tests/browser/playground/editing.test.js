// The site as a student uses it: from a folder, and from a plain web server.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import test, { after, afterEach } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { launch, work } from "../browser.js";
import { ask } from "./engine.js";

const folder = pathToFileURL("build-web/site/").href;
const server = createServer((request, response) => {
  response.setHeader("Content-Type", "text/html");
  response.end(readFileSync(join("build-web/site", basename(request.url))));
});
await new Promise((done) => server.listen(0, "127.0.0.1", done));
const served = `http://127.0.0.1:${server.address().port}/any/path/`;
const browser = await launch();
after(() => browser.close().then(() => server.close()));

const troubles = [];
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(troubles.splice(0), []);
});

// Each has a storage and a history of its own, like another person's browser.
async function visit(address, viewport = { width: 1280, height: 720 }) {
  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(60_000);
  page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
  page.on("pageerror", (error) => troubles.push(error.stack));
  page.on(
    "request",
    (request) =>
      /^(file:|blob:|data:|about:|http:..127.0.0.1:)/.test(request.url()) ||
      troubles.push(request.url()),
  );
  await page.goto(address);
  const says = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
  return {
    page,
    says,
    named: (name) =>
      page.waitForFunction((name) => document.querySelector("header input")?.value === name, name),
    underlined: (severity) => page.locator(`.cm-lintRange-${severity}`).allInnerTexts(),
    player: page.frameLocator("body > iframe"),
    press: (name) => page.getByRole("button", { name, exact: true }).first().click(),
    // Puts the cursor at the end of the line that has this text, erases some letters, and types.
    async type(line, erased, text) {
      await page
        .locator(".cm-line", { hasText: line })
        .first()
        .click({ position: { x: 2, y: 2 } });
      await page.keyboard.press("End");
      for (let i = 0; i < erased; i += 1) await page.keyboard.press("Backspace");
      await page.keyboard.type(text);
    },
  };
}

const packed = (text) => gzipSync(text).toString("base64url");
const playground = (hash = "") => `${folder}playground.html#${hash}`;
const withScript = (text) => playground(`script=${packed(text)}`);

test("the page that must load before the first run is at most 1.5 MB, gzipped", () => {
  assert.ok(gzipSync(readFileSync("build-web/site/playground.html")).length <= 1_500_000);
});

for (const [where, site] of Object.entries({ "a folder": folder, "a server": served })) {
  test(`from ${where}: ask why, change acks, find a counterexample, and pass it on`, async () => {
    const { page, says, named, player, press, type } = await visit(`${site}leader-crash.html`);
    await page.getByRole("link", { name: "Edit" }).click();
    await says(".ending", "as written: B is lost");
    await press("Explain");
    await says(".shown .report", /cut 1 from 2 3.*crash 1.*smallest repair:\s*acks=all/s);

    await press("Run");
    await player.getByLabel("Step", { exact: true }).press("End");
    await player.locator("td.fate", { hasText: "lost" }).waitFor();
    await type("producer p", 1, "all");
    await says(".ending", "as written: No record has any trouble");
    await says(".warning", /Line \d+: "expect lost B" failed, because B is stored/);
    await says(".warning", /Line \d+: this note may no longer hold/);
    await player.locator(".tabs", { hasText: "as written" }).waitFor();
    await player.locator("td.fate", { hasText: "stored" }).nth(1).waitFor();

    await type("producer p", 3, "0");
    await says(".ending.bad", "as written: B is");
    await press("Explore");
    await page.locator("[name=claim]").selectOption("no-loss");
    await says(".shown .report", "counterexample to no-loss");
    await press("Open counterexample");
    await named("counterexample");
    await says(".ending.bad", "is lost");
    await press("Link");
    await says(".notice", "link to this script");
    const script = await page.locator(".cm-content").innerText();

    const other = await visit(page.url());
    await other.says(".ending.bad", "is lost");
    assert.equal(await other.page.locator(".cm-content").innerText(), script);
    await other.player.locator(".picture").waitFor();

    await page.evaluate(() => history.back());
    await says(".cm-line", "producer p acks=0");
  });
}

test("a mistake is marked at its word, and suggestions lead out of it", async () => {
  const { page, says, type } = await visit(playground());
  await type("producer p", 0, " lniger.ms=5");
  await says(".status [role=alert]", /Line 6:.*did you mean "linger.ms"/);
  assert.equal(
    await page
      .locator(".cm-lintRange-error")
      .allInnerTexts()
      .then((parts) => parts.join("")),
    "lniger.ms",
  );
  await page.locator(".frame.stale").waitFor();

  await type("producer p", 11, "enable.idem");
  await page.getByRole("option", { name: "enable.idempotence=" }).click();
  await page.getByRole("option", { name: "false" }).click();
  await says(".ending", "B is lost");
  await says(".cm-line", "acks=1 enable.idempotence=false");
  assert.equal(await page.locator(".cm-lintRange-error").count(), 0);
  const coloured = page.locator(".cm-line > span").first();
  assert.equal(await coloured.innerText(), "title");
  assert.equal(await coloured.evaluate((word) => getComputedStyle(word).fontWeight), "700");
});

test("from nothing: a template, a name, and the reference beside the editor", async () => {
  const { page, says, named, press } = await visit(playground());
  await press("New");
  const names = await page.locator("dialog .entry b").allInnerTexts();
  assert.ok(names.length >= 4);
  await page.keyboard.press("Escape");
  for (const name of names) {
    await press("New");
    await page.locator("dialog .entry", { hasText: RegExp(`^${name}`) }).click();
    await named(name);
    await says(".cm-line", /^# /);
    await page.locator("body > iframe:not(.stale)").waitFor();
    await page.waitForTimeout(600); // Mistakes are told a moment after they are found.
    assert.deepEqual(await page.locator(".status p:not(.ending)").allInnerTexts(), [], name);
  }

  await page.getByLabel("Name").fill("my first");
  await press("Reference");
  await page.waitForURL(/name=my\+first.*panel=Reference/);
  await page.reload();
  await named("my first");
  await says(".shown dt", "drop [N] API request|response");
  assert.ok(await page.locator(".cm-content").isVisible());
  const entries = await page.locator(".reference dt b").allInnerTexts();
  const explained = entries.flatMap((entry) => entry.split(" ")[0].split("|"));
  const conditions = ask("suggest", { text: "brokers 1\nexpect " }).options;
  const words = [...ask("tables").commands, ...conditions].map(({ word }) => word);
  assert.deepEqual(
    words.filter((word) => word !== "in" && !explained.includes(word)),
    [],
  );
});

test("all mistakes are marked at once, and a mark offers the word that was meant", async () => {
  const script = "brokers 3\ntopic t\nproducer p ack=all\nsend p t é\ncrsh 1\nexpect lost é Zebra";
  const { page, says, underlined } = await visit(withScript(script));
  await says(".status [role=alert]", "Line 6");
  assert.deepEqual(await underlined("error"), ["ack", "crsh", "Zebra"]);
  await page.locator(".cm-lintRange-error", { hasText: "crsh" }).hover();
  await page.getByRole("button", { name: "Write crash" }).click();
  await says(".cm-line", /^crash 1$/);
});

test("a fault that never fired is marked", async () => {
  const { says, underlined } = await visit(withScript("brokers 1\ndrop produce request"));
  await says(".warning", 'Line 2: "drop produce request" never fired');
  assert.equal((await underlined("warning")).join(""), "drop produce request");
});

test("Explain starts on the record in trouble, leads to Explore, and a link keeps both", async () => {
  const script = `brokers 3\ntopic t replicas=1,2,3\nproducer p\nvariant fast acks=1\nsend p t A
    settle\ncut 1 from 2 3\nsend p t B\nwait 1s\ncrash 1`;
  const { page, says, press } = await visit(withScript(script));
  await press("Explain");
  await says(".shown .report", /What happened to B.*B is lost/s);
  assert.doesNotMatch(await page.innerText(".shown"), /--|minikafka/);
  await page.locator(".shown [name=label]").selectOption("A");
  await page.waitForURL(/label=A/);
  await page.reload();
  await says(".shown .report", "What happened to A");

  await page.locator(".shown [name=label]").selectOption("B");
  await press("Explore with acks=all");
  await page.locator(".shown [name=runs]").press("Control+a");
  await page.keyboard.type("30");
  await page.waitForURL(/runs=30/);
  const other = await visit(page.url());
  await other.says(".shown .report", "Searching up to 30 runs");
  assert.equal(await other.page.inputValue(".shown [name=set]"), "acks=all");
});

test("a reload at once after a key loses nothing, though the script is wrong", async () => {
  const { page, says, type } = await visit(playground("lesson=lost-ack"));
  await type("brokers", 0, " 订单");
  await page.reload();
  await says(".cm-line", /brokers \d 订单/);
  await says(".status [role=alert]", "订单");
});

test("a comparison has the values that were asked for", async () => {
  const { page, says, press } = await visit(playground());
  await says(".ending", "lost");
  await press("Compare");
  await page.locator("[name=vary]").fill("acks=0,1,all");
  await page.keyboard.press("Enter");
  await page.frameLocator(".shown iframe").locator("thead button").nth(2).click();
  await page.waitForURL(/grid=run/);
  await page.reload();
  const tab = page.frameLocator(".shown iframe").locator(".tabs [aria-pressed=true]");
  assert.equal(await tab.innerText(), "acks=all");
  await page.locator("[name=vary]").fill("akcs=0,1");
  await page.keyboard.press("Enter");
  await says(".shown [role=alert]", 'did you mean "acks"');
});

test("a search shows its progress and can be stopped, and so can a long script", async () => {
  const { page, says, press } = await visit(playground());
  await says(".ending", "lost");
  await press("Explore");
  await page.locator(".shown [name=runs]").press("Control+a");
  await page.keyboard.type("1000000");
  await page.locator(".shown [name=variant]").selectOption("safe");
  await says(".working", /[1-9]\d* of 1000000 runs/);
  await press("Stop");
  await says(".hint", /Stopped at \d+ of/);

  await page.goto(withScript("brokers 32\ntopic t partitions=500 replication.factor=32\nwait 6h"));
  await press("Stop");
  await says(".status", "Stopped.");
  await page.goto(playground("lesson=lost-ack"));
  await says(".ending", "as written");
});

test("a stranger's link stays text, and one that is damaged or huge says so", async () => {
  const markup = "</script><img/src=x/onerror=alert(1)>";
  const text = `title "${markup}"\nbrokers 1\ntopic t\nproducer p\nsend p t "${markup}"\nvariant "<b>" acks=1`;
  const { page, says, named, player, press } = await visit(
    playground(`name=${encodeURIComponent(markup)}&script=${packed(text)}`),
  );
  await named(markup);
  await says(".ending", "<b>: No record");
  await player.locator(".picture").waitFor();
  assert.equal(await player.locator("img").count(), 0);
  await press("Explain");
  await says(".report", `What happened to ${markup}`);
  assert.equal(await page.locator("img:not(.cm-widgetBuffer)").count(), 0);

  for (const [address, complaint] of [
    [withScript(text).slice(0, -9), "damaged or cut short"],
    [withScript("\n".repeat(100 << 20)), "limit of 4 MiB"],
    [playground("script=%%%"), "damaged or cut short"],
    [playground("lesson=constructor"), 'no lesson "constructor"'],
  ]) {
    await page.goto(address);
    await says(".notice", complaint);
  }
  await page.goto(withScript("brokers 99"));
  await says(".status [role=alert]", "from 1 to 32");
});

test("a file opens as Windows saves it, and is saved again", async () => {
  const { page, says, named, press } = await visit(playground());
  await says(".ending", "lost");
  const text = "brokers 1\ntopic t\nproducer p\nsend p t Ä\n";
  const choose = (name, content) => {
    writeFileSync(join(work, name), content);
    return page.locator("[type=file]").setInputFiles(join(work, name));
  };
  await choose("wide.scenario", Buffer.from(`\ufeff${text}`, "utf16le"));
  await says(".notice", "wide.scenario cannot be opened: this is not UTF-8");
  await named("leader-crash");
  await choose("mine.scenario", `\ufeff${text.replaceAll("\n", "\r\n")}`);
  await says(".ending", "No record has any trouble");

  // Firefox does not tell its driver of this download, but puts the file where browser.js says.
  const saved = join(work, "downloads", "mine.scenario");
  page.on("download", (file) => file.saveAs(join(work, "downloads", file.suggestedFilename())));
  mkdirSync(join(work, "downloads"), { recursive: true });
  await press("Save");
  for (let tries = 0; !existsSync(saved) || !statSync(saved).size; tries += 1) {
    assert.ok(tries < 600, "no file was saved");
    await page.waitForTimeout(100);
  }
  assert.equal(readFileSync(saved, "utf8"), text);
});

test("on a phone each view fits, with type of at least 12 px", async () => {
  const { page, says, press } = await visit(playground(), { width: 390, height: 844 });
  await says(".ending", "lost");
  for (const [view, ready] of [
    ["Explain", ".report"],
    ["Explore", ".report"],
    ["Compare", "iframe"],
    ["Reference", "dl"],
    ["Run", ""],
    ["Script", ".cm-line"],
  ]) {
    await press(view);
    await page.locator(`.shown ${ready}`).first().waitFor();
    const faults = await page.evaluate(() =>
      [...document.querySelectorAll("html, header *, .shown *, .status *")]
        .filter(
          (part) =>
            parseFloat(getComputedStyle(part).fontSize) < 12 ||
            part.getBoundingClientRect().right > 391,
        )
        .map((part) => part.outerHTML.slice(0, 80)),
    );
    assert.deepEqual(faults, [], view);
  }
});

// The editor holds what was typed, letter for letter.
import assert from "node:assert/strict";
import test, { after, describe } from "node:test";
import { pathToFileURL } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { launch } from "../browser.js";
import { ask } from "./engine.js";

const { lessons } = ask("tables");
const browser = await launch();
after(() => browser.close());

// Suggestions open 100 ms after a key, and the list takes keys 75 ms later.
const pause = 300;

// To play the script after each word would take many times longer. This worker only suggests.
function suggestOnly() {
  globalThis.Worker = class extends Worker {
    postMessage(request) {
      if (request.action !== "play") return super.postMessage(request);
      queueMicrotask(() => this.onmessage({ data: { error: "not played" } }));
    }
  };
}

/** Opens a script, with the cursor at its end. */
async function edit(context, script, prepare = () => {}) {
  const page = await browser.newPage({ viewport: { width: 900, height: 500 } });
  context.after(() => page.close());
  page.setDefaultTimeout(120_000);
  await page.addInitScript(prepare);
  const packed = gzipSync(script).toString("base64url");
  await page.goto(`${pathToFileURL("build-web/site/playground.html")}#script=${packed}`);
  await page.locator(".status p").first().waitFor();
  await page.locator(".cm-content").press("Control+End");
  return {
    page,
    keyboard: page.keyboard,
    suggested: (name) => page.getByRole("option", { name }).first().waitFor(),
    // The editor draws only some lines. The address has them all, once no draft is kept.
    async text() {
      await page.waitForFunction(() => sessionStorage.length === 0);
      const address = new URLSearchParams((await page.evaluate(() => location.hash)).slice(1));
      return `${gunzipSync(Buffer.from(address.get("script"), "base64url"))}`;
    },
  };
}

// What opens the list is a pause, and not the speed of the keys before it. So a line comes in two
// pieces, up to its last word and that word. Then the typist waits before Enter. Several wait at once.
const typists = 7;
describe("each lesson is typed as it is written", { concurrency: typists }, () => {
  const waiting = Object.entries(lessons);
  for (let typist = 1; typist <= typists; typist += 1) {
    test(`by typist ${typist}`, async (context) => {
      const { page, keyboard, text } = await edit(context, "", suggestOnly);
      while (waiting.length > 0) {
        const [name, script] = waiting.pop();
        await keyboard.press("Control+a");
        for (const line of script.split("\n").slice(0, -1)) {
          for (const piece of line.split(/(?=[^\s=]+$)(?<=[\s=])/))
            await keyboard.insertText(piece);
          if (line) await page.waitForTimeout(pause);
          await keyboard.press("Enter");
        }
        assert.equal(await text(), script, name);
      }
    });
  }
});

const start = "brokers 1\ntopic t\n";

test("with a pause after every key, and while it is played, an odd script stays", async (context) => {
  const { keyboard, text } = await edit(context, start);
  const typed = 'producer p retries=2\n  say "([ \nwa\n';
  await keyboard.type(typed, { delay: pause });
  assert.equal(await text(), start + typed);
});

test("after a number or a whole word, Up and Down move the cursor", async (context) => {
  for (const [begun, offered, rest] of [
    ["producer p retries=", "2147483647", "2"],
    ["sett", "settle", "le"],
  ]) {
    const { page, keyboard, suggested, text } = await edit(context, start);
    await keyboard.type(begun);
    await suggested(offered);
    await keyboard.type(rest, { delay: pause });
    await page.waitForTimeout(pause);
    await keyboard.press("ArrowUp");
    await keyboard.press("End");
    await keyboard.type(" # here");
    assert.equal(await text(), `brokers 1\ntopic t # here\n${begun}${rest}`);
  }
});

test("Tab takes the first suggestion, and Enter one that was chosen", async (context) => {
  const { page, keyboard, suggested, text } = await edit(context, start);
  await keyboard.type("producer p enable.idem");
  await suggested("enable.idempotence=");
  await page.waitForTimeout(pause);
  await keyboard.press("Tab");
  await suggested("false");
  await page.waitForTimeout(pause);
  await keyboard.press("ArrowDown");
  await keyboard.press("Enter");
  assert.equal(await text(), `${start}producer p enable.idempotence=false`);
});

test("a suggestion replaces the whole word, and a misspelt one is offered what was meant", async (context) => {
  for (const [typed, back, offered, result] of [
    ["producer p ack=all", 4, "acks", "producer p acks=all"],
    ["producer p lingr.ms=5", 7, "linger.ms", "producer p linger.ms=5"],
    ["producer p lniger.ms", 0, "linger.ms=", "producer p linger.ms="],
    ["carsh 1", 2, "crash", "crash 1"],
  ]) {
    const { page, keyboard, suggested, text } = await edit(context, start + typed);
    for (let i = 0; i < back; i += 1) await keyboard.press("ArrowLeft");
    await keyboard.press("Control+Space");
    await suggested(offered);
    await page.waitForTimeout(pause);
    await keyboard.press("Tab");
    assert.equal(await text(), start + result);
  }
});

test("after a click on the player, keys go to the player", async (context) => {
  const script = `${start}producer p\nsend p t A`;
  const { page, keyboard, text } = await edit(context, script);
  const player = page.frameLocator("body > iframe");
  for (const part of ["[aria-label=Forward]", ".tabs button", ".marks .verdict", ".caption time"]) {
    await page.locator(".cm-content").press("Control+End");
    await player.locator(part).first().click({ force: true });
    await keyboard.press("m");
    await player.locator(".sequence").waitFor();
    await keyboard.press("m");
    await player.locator(".sequence").waitFor({ state: "detached" });
  }
  assert.equal(await text(), script);
});

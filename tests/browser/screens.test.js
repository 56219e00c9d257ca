// A few lessons on screens of many shapes, by touch, and in a frame. lessons.test.js has every
// lesson on a projector and on a phone.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { after, afterEach, beforeEach, test } from "node:test";
import { launch, minikafka, projector, work } from "./browser.js";
import { phone, screenFaults, walkSmall } from "./small_screen.js";

const [simple, crowded, grid] = ["simple", "crowded", "grid"].map((name) => `${work}/${name}.html`);
minikafka("run", "leader-crash", "--html", simple);
minikafka("run", "coordinator-crash", "--html", crowded);
minikafka(
  "compare",
  "leader-crash",
  "--vary",
  "acks=0,1,all",
  "--vary",
  "linger.ms=0,5",
  "--html",
  grid,
);
const browser = await launch();
const inFirefox = browser.browserType().name() === "firefox";
const { page, troubles, open } = await projector(browser, "file:", { hasTouch: !inFirefox });
beforeEach(() => page.setViewportSize(phone));
afterEach(() => assert.deepEqual(troubles.splice(0), []));
after(() => browser.close());

const count = () => page.innerText(".count");
const press = (name) => page.getByRole("button", { name })[inFirefox ? "click" : "tap"]();

const screens = {
  "a small phone": { width: 340, height: 600 },
  "a phone held sideways": { width: 844, height: 390 },
  "half a window": { width: 700, height: 620 },
  "a tablet": { width: 1024, height: 768 },
};
for (const [name, size] of Object.entries(screens)) {
  test(`lessons and a comparison fit ${name}`, async () => {
    await page.setViewportSize(size);
    await open(crowded);
    assert.deepEqual(await walkSmall(page), []);
    await open(grid);
    assert.deepEqual(await page.evaluate(screenFaults), []);
    for (const address of ["step=19", "step=19&view=messages", "step=19&view=source", "record=B"]) {
      await open(simple, address);
      assert.deepEqual(await page.evaluate(screenFaults), [], address);
    }
  });
}

test("on a phone, the source and the messages fit at every step", async () => {
  await open(simple);
  assert.deepEqual(await walkSmall(page, ["m", "s"]), []);
});

test("on a phone, a comparison shows all its runs", async () => {
  await open(grid);
  assert.deepEqual(await page.evaluate(screenFaults), []);
  assert.equal(await page.locator("thead button").count(), 6);
});

test("turning the screen keeps the step, and finds a new layout", async () => {
  await open(simple, "step=19&steps=all");
  await page.locator(".stack").waitFor();
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.locator(".scene").waitFor();
  assert.match(await count(), /^19 /);
});

test("the cards hold still while they fill", async () => {
  await page.setViewportSize({ width: 1280, height: 720 });
  minikafka("run", "poison-pill", "--html", `${work}/filling.html`);
  await open(`${work}/filling.html`, "step=2");
  const places = await page.evaluate(() => {
    const places = new Set();
    for (let card; (card = document.querySelector("[data-node=p]"));) {
      const tallCaption = document.querySelector(".caption").style.height;
      if (!tallCaption) places.add(JSON.stringify(card.getBoundingClientRect()));
      dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown" }));
    }
    return places.size;
  });
  assert.equal(places, 1);
});

test("a picture that is taller than the screen scrolls to the card that acts", async () => {
  await page.setViewportSize({ width: 390, height: 600 });
  await open(crowded);
  const { hidden, places } = await page.evaluate(() => {
    const [hidden, places] = [[], new Set()];
    for (let picture; (picture = document.querySelector(".picture"));) {
      const frame = picture.getBoundingClientRect();
      const inView = (part) => {
        const { top, bottom } = part.getBoundingClientRect();
        return top >= frame.top && bottom <= frame.bottom;
      };
      const news = [...picture.querySelectorAll(".card.acting, .slot.fresh, .fact.changed")];
      if (news.length > 0 && !news.some(inView))
        hidden.push(document.querySelector(".count").textContent);
      places.add(picture.scrollTop);
      dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown" }));
    }
    return { hidden, places: places.size };
  });
  assert.deepEqual(hidden, []);
  assert.ok(places > 2);
});

test("all that the keys do can be done by touch", async () => {
  await open(simple);
  await press("Forward");
  assert.match(await count(), /^2 /);
  await press("Keys");
  assert.deepEqual(await page.evaluate(screenFaults), []);
  await press("only the leaders");
  assert.equal(await page.locator(".replica").count(), 1);
  await press("Keys");
  await press("the verdict");
  assert.match(await page.innerText(".caption"), /Verdict/);
});

test(
  "a swipe steps, and a scroll does not",
  { skip: inFirefox && "it needs Chromium's protocol" },
  async () => {
    const session = await page.context().newCDPSession(page);
    const swipe = async (right, down) => {
      const touch = (type, ...touchPoints) =>
        session.send("Input.dispatchTouchEvent", { type, touchPoints });
      await touch("touchStart", { x: 200, y: 400 });
      for (const part of [0.3, 0.6, 1])
        await touch("touchMove", { x: 200 + right * part, y: 400 + down * part });
      await touch("touchEnd");
      return parseInt(await count());
    };
    await open(simple, "step=5&steps=all");
    const steps = [
      await swipe(-120, 10),
      await swipe(-120, 0),
      await swipe(-60, -150),
      await swipe(120, 0),
    ];
    assert.deepEqual(steps, [6, 7, 7, 6]);
  },
);

test("in a sandboxed frame, with no storage and no address, the page works and moves nothing outside", async () => {
  writeFileSync(
    `${work}/outer.html`,
    `<!doctype html><iframe sandbox="allow-scripts" width="360" height="700"></iframe><p style="height: 300vh">`,
  );
  await open(`${work}/outer.html`);
  await page.$eval("iframe", (frame, html) => (frame.srcdoc = html), readFileSync(grid, "utf8"));
  const frame = page.frameLocator("iframe");
  await frame.locator("thead button").first().click();
  await page.evaluate(() => scrollTo(0, 300));
  await frame.getByLabel("Forward").dispatchEvent("click");
  assert.match(await frame.locator(".count").innerText(), /^2 /);
  await frame.locator("body").evaluate(() => new Promise((done) => setTimeout(done, 200))); // For the address.
  assert.equal(await page.evaluate(() => scrollY), 300);
});

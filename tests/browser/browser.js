// What the browser tests and tools share: the binary, a folder to write in, and a browser.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

export const binary = process.env.MINIKAFKA ?? "build/minikafka";
export const work = mkdtempSync(join(tmpdir(), "minikafka-"));
process.on("exit", () => rmSync(work, { recursive: true }));

/** @param {string[]} words */
export const minikafka = (...words) =>
  execFileSync(binary, words, { encoding: "utf8", maxBuffer: 1 << 28 });

/** The names of the course's lessons, in order. */
export const courseLessons = () =>
  readFileSync("scenarios/lessons/course.txt", "utf8").match(/^\w.*/gm);

const onPath = (program) =>
  execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();

// Debian's Firefox is driven by WebDriver BiDi. Playwright 1.65 and later send it a command that
// Firefox 153 does not know, so package.json stays with 1.64.
const launchers = {
  chromium: () =>
    chromium.launch({
      executablePath: process.env.CHROMIUM ?? onPath("chromium"),
      args: ["--disable-gpu"],
    }),
  firefox: () =>
    firefox.launch({
      channel: "moz-firefox",
      downloadsPath: join(work, "downloads"),
      executablePath: process.env.FIREFOX ?? onPath("firefox-esr"),
      firefoxUserPrefs: {
        "ui.prefersReducedMotion": 1,
        "security.fileuri.strict_origin_policy": true, // As at home: each file is an origin.
      },
    }),
};

/** @param {"chromium" | "firefox"} name  With TEST_BROWSER=firefox, a test runs in Firefox. */
export const launch = (name = process.env.TEST_BROWSER ?? "chromium") => launchers[name]();

/**
 * A projector, unless `device` says otherwise. `troubles` collects console errors, exceptions, and
 * requests that `allowed` is not a prefix of.
 * @param {import("playwright-core").Browser} browser
 */
export async function projector(browser, allowed = "file:", device = {}) {
  const page = await browser.newPage({
    viewport: { width: 1280, height: 720 },
    reducedMotion: "reduce",
    ...device,
  });
  /** @type {string[]} */
  const troubles = [];
  page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
  page.on("pageerror", (error) => troubles.push(`${error.stack}`));
  page.on(
    "request",
    (request) => request.url().startsWith(allowed) || troubles.push(`requested ${request.url()}`),
  );
  /** @param {string} path */
  const open = async (path, address = "") => {
    await page.goto("about:blank");
    await page.goto(`${pathToFileURL(path)}#${address}`);
  };
  return { page, troubles, open };
}

/**
 * Runs in the page. Steps through each run of a lesson, and returns how many steps it saw and what
 * was wrong with them.
 * @param {{views: string[], smallest: number, runs?: number, scrolls?: boolean}} demands  The
 *   smallest type is in pixels.
 * @param {() => string[]} inspect  Finds more faults in what is on the screen.
 */
export function walkThrough({ views, smallest, runs, scrolls }, inspect = () => []) {
  const press = (key) => dispatchEvent(new KeyboardEvent("keydown", { key }));
  const spills = (box) =>
    box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 1;
  const brokenWords = (box) => {
    const [broken, range] = [[], new Range()];
    const texts = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode());) {
      for (const { 0: word, index } of text.data.matchAll(/\p{L}{2,}/gu)) {
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        if (range.getClientRects().length > 1) broken.push(word);
      }
    }
    return broken;
  };
  const faults = new Set();
  let steps = 0;
  if (!document.querySelector('[data-key="all"][aria-pressed="true"]')) press("a");
  runs ??= document.querySelectorAll(".tabs button").length;
  for (let run = 0; run < runs; run += 1) {
    document.querySelectorAll(".tabs button")[run].click();
    const slider = document.querySelector(".timeline input");
    for (let step = 1; step <= Number(slider.max); step += 1, steps += 1) {
      const blame = (what) => faults.add(`run ${run}, step ${step}: ${what}`);
      const panel = document.querySelector("main > div");
      const caption = document.querySelector(".caption .words");
      if (slider.valueAsNumber !== step) blame("the key did not lead here");
      if (!caption.textContent.trim()) blame("no caption");
      if (/undefined|NaN|\[object/.test(panel.textContent + caption.textContent))
        blame("a value is missing");
      for (const part of panel.querySelectorAll(".chip, .chip .label")) {
        if (part.scrollWidth > part.clientWidth + 1) blame(`${part.textContent} is cut`);
      }
      for (const label of panel.querySelectorAll(".pointer > span")) {
        const [box, frame] = [label, label.closest(".logs")].map((element) =>
          element.getBoundingClientRect(),
        );
        if (box.left < frame.left || box.right > frame.right)
          blame(`${label.textContent} sticks out`);
      }
      if (caption.querySelector(".choice") && spills(caption)) blame("a choice is hidden");
      if (smallest > 0 && !scrolls) {
        for (const box of [document.documentElement, panel, caption]) {
          if (spills(box)) blame(`.${box.className} needs scrolling`);
        }
      }
      for (const part of smallest > 0 ? document.querySelectorAll("body *") : []) {
        const size = parseFloat(getComputedStyle(part).fontSize);
        if (size < smallest) faults.add(`run ${run}: .${part.className} has type of ${size}px`);
        const holdsWords = part.matches(".clipped, .tabs, .tabs *, .card h2, .chip small");
        if (holdsWords && spills(part)) blame(`${part.textContent} is cut`);
      }
      if (smallest > 0) brokenWords(panel).forEach((word) => blame(`${word} is on two lines`));
      inspect().forEach(blame);
      for (const view of views) {
        press(view);
        inspect().forEach(blame);
        const unmarked =
          view === "s" &&
          document.querySelector(".origin") &&
          !document.querySelector(".listing mark");
        if (unmarked) blame("no line of source is marked");
      }
      if (views.length > 0) press(views.at(-1));
      press("PageDown");
    }
    if (!document.querySelector("main .verdict")) faults.add(`run ${run}: the verdict is not last`);
  }
  return { steps, faults: [...faults] };
}

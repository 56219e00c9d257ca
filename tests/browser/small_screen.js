// What a small screen demands of every page.
import { walkThrough } from "./browser.js";

export const phone = { width: 390, height: 844 };

/** Runs in the page. Returns what is too small to read or to press, or sticks out sideways. */
export function screenFaults() {
  const faults = new Set();
  const name = (element) => `${element.localName}.${element.className}`;
  const all = (selector) =>
    [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());
  const hasText = (element) =>
    [...element.childNodes].some(
      ({ nodeType, data }) => nodeType === Node.TEXT_NODE && data.trim(),
    );
  const measure = (element, part) => {
    const size = parseFloat(getComputedStyle(element, part).fontSize);
    if (size < 12) faults.add(`${name(element)} has type of ${size}px`);
  };
  for (const element of all("body *")) if (hasText(element)) measure(element);
  for (const element of all("td, .causes button")) measure(element, "::before");

  // A record on a card is as large as its label, and the slider covers the marks.
  for (const control of all(
    "button:not(.picture .chip, aside .chip, .marks *), input, select, .links a",
  )) {
    const { width, height } = control.getBoundingClientRect();
    if (Math.min(width, height) < 39.5) faults.add(`${name(control)} is too small for a finger`);
  }
  const boxes = "html, body, footer, main > div, .caption .words, .listing, .rows, .fields, dialog";
  for (const box of all(`${boxes}, .stack .card, .code, .switches button`)) {
    if (box.scrollWidth > box.clientWidth + 1) faults.add(`${name(box)} is too wide`);
  }
  for (const part of all(".tag, .arrows path, button.message .words, .stack .chip")) {
    const frame = part.closest(".middle, .card, main > div").getBoundingClientRect();
    const { left, right } = part.getBoundingClientRect();
    if (left < frame.left - 1 || right > frame.right + 1) faults.add(`${name(part)} sticks out`);
  }
  return [...faults];
}

/** Steps through the first run of the lesson that is open, and returns the faults. */
export async function walkSmall(page, views = []) {
  const demands = JSON.stringify({ views, smallest: 0, runs: 1 });
  return (await page.evaluate(`(${walkThrough})(${demands}, ${screenFaults})`)).faults;
}

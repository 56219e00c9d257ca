// A record as a small tile. It keeps one colour wherever it goes, so that the eye can follow it.
import { html } from "./dom.js";

/** @import {Item, Shelf} from "./data.js" */

const hues = [250, 65, 155, 320, 200, 100, 20, 285];

/** @type {Record<string, string>} */
const signs = { acked: "✓", failed: "✗", again: "↻", arrived: "✓" };

/** Neighbours such as A and B, or m1 and m2, get different hues. @param {string} label */
function hueOf(label) {
  const [, stem, digits] = /^(.*?)(\d{0,9})$/s.exec(label) ?? [];
  let sum = hues.length - 1 + Number(digits);
  for (const letter of stem) sum += letter.codePointAt(0) ?? 0;
  return hues[sum % hues.length];
}

/**
 * @param {Item} item
 * @param {string} [note]  Small print under the label.
 */
export function chip(item, note = "") {
  const mark = item.mark ?? "";
  const content = [
    html("span.label", {}, mark in signs && html("b.sign", {}, signs[mark]), item.text || "“”"),
    note && html("small", {}, note),
  ];
  if (item.plain) return html(`span.chip.plain.${mark}`, { title: item.text }, content);
  const attributes = {
    "--hue": hueOf(item.text),
    "data-record": item.text,
    "aria-label": [item.text, ...new Set([mark, note].filter(Boolean))].join(", "),
    title: item.text,
  };
  return html(`button.chip.${mark}`, attributes, content);
}

/**
 * @param {Shelf} shelf
 * @param {(item: Item) => boolean} isMissing
 */
export function shelfRow(shelf, isMissing) {
  const tile = (/** @type {Item} */ item) => {
    const made = chip(item, isMissing(item) ? "gone" : item.mark === "held" ? "held" : "");
    made.classList.toggle("gone", isMissing(item));
    return made;
  };
  return html(
    "div.shelf",
    {},
    html("span.name", {}, shelf.name),
    html(
      "span.items",
      {},
      shelf.more > 0 && html("span.more", {}, `${shelf.more.toLocaleString("en")} more,`),
      shelf.items.map(tile),
    ),
  );
}

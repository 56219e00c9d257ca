// A record as a small tile. It keeps one colour wherever it goes, so that the eye can follow it.
import { html, verbatim } from "./dom.js";
import { shortLabel } from "./labels.js";
import { prose } from "./prose.js";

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
 * @param {number} [room]  For a record's label, in letters.
 */
export function chip(item, note = "", room = 18) {
  const mark = item.mark ?? "";
  const text = item.plain ? item.text : shortLabel(item.text, room);
  const content = [
    html(
      "span.label",
      verbatim,
      mark in signs && html("b.sign", {}, signs[mark]),
      (text || "“”").split(/(?<=[:_])/).flatMap((part) => [part, html("wbr")]),
    ),
    note && html("small", verbatim, note),
  ];
  if (item.plain) return html(`span.chip.plain.${mark}`, { title: item.text }, content);
  const attributes = {
    "--hue": hueOf(item.text),
    "data-record": item.text,
    "aria-label": [item.text, ...new Set([mark, note].filter(Boolean))].join(", "),
    title: item.text,
  };
  return html(`button.chip.${mark}.${item.text.length > 8 ? "long" : ""}`, attributes, content);
}

/**
 * Letters differ in width. A label that is still too wide gets smaller type, since its end may be
 * all that tells it from another.
 * @param {HTMLElement} box  Must be in the document.
 */
export function fitLabels(box) {
  const labels = /** @type {HTMLElement[]} */ ([...box.querySelectorAll("button.chip .label")]);
  const cut = labels
    .filter((label) => label.scrollWidth > label.clientWidth)
    .map((label) => {
      const size = parseFloat(getComputedStyle(label).fontSize);
      return { label, size: (size * (label.clientWidth - 2)) / label.scrollWidth };
    });
  for (const { label, size } of cut) label.style.fontSize = `max(${size}px, var(--least))`;
}

/** @param {Shelf} shelf */
export function shelfRow(shelf) {
  const tile = (/** @type {Item} */ item) => {
    const note = item.missing ? "gone" : item.mark === "held" ? "held" : "";
    const made = chip(item, note, note ? 13 : 17);
    made.classList.toggle("gone", note === "gone");
    return made;
  };
  const count = (/** @type {number} */ number) => number.toLocaleString("en");
  return html(
    "div.shelf",
    {},
    html("span.name", {}, prose(shelf.name)),
    html(
      "span.items",
      {},
      shelf.more > 0 && html("span.more", {}, `${count(shelf.more)} more,`),
      shelf.more_missing > 0 &&
        html("b.more.gone", {}, `${count(shelf.more_missing)} of them gone,`),
      shelf.items.map(tile),
    ),
  );
}

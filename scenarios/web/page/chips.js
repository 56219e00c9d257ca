// A record as a small tile. It keeps one colour wherever it goes, so that the eye can follow it.
import { html, inDigits, verbatim } from "./dom.js";
import { shortLabel } from "./labels.js";
import { prose } from "./prose.js";

/** @import {Item, ItemList} from "./data.js" */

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
 * @param {import("./dom.js").Part[]} more
 */
export function chip(item, note = "", room = 18, ...more) {
  const mark = item.mark ?? "";
  const text = item.plain ? item.text : shortLabel(item.text, room);
  const pieces = (text || "“”").split(/(?<=[:_])/).flatMap((part) => [part, html("wbr")]);
  const label = html("span.label", verbatim, mark in signs && signs[mark], pieces);
  const content = [label, note && html("small", verbatim, note)];
  if (item.plain) return html(`span.chip.plain.${mark}`, { title: item.text }, content, ...more);
  const attributes = {
    "--hue": hueOf(item.text),
    "--letters": Math.max(1, text.length),
    "data-record": item.text,
    "aria-label": [item.text, ...new Set([mark, note].filter(Boolean))].join(", "),
    title: item.text,
  };
  return html(`button.chip.${mark}`, attributes, content, ...more);
}

/** @param {ItemList} list */
export function listRow({ name, items, more, more_missing }) {
  const tile = (/** @type {Item} */ item) => {
    const note = item.missing ? "gone" : item.mark === "held" ? "held" : "";
    return chip(item, note, note ? 13 : 17, item.missing && { class: "gone" });
  };
  const counts = [
    more > 0 && html("small", `${inDigits(more)} more,`),
    more_missing > 0 && html("small.bad", `${inDigits(more_missing)} of them gone,`),
  ];
  const held = html("span.items.row", counts, items.map(tile));
  return html("div.list.row", html("small.name", prose(name)), held);
}

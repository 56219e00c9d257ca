// Messages, and faults on links, drawn over the picture between the cards of their two nodes.
import { chip } from "./chips.js";
import { html, svg } from "./dom.js";
import { prose } from "./prose.js";

/** @import {Arrow} from "./data.js" */
/** @typedef {DOMRect} Box */
/** @typedef {{x: number, y: number}} Point */

const point = (/** @type {number} */ x, /** @type {number} */ y) => ({ x, y });

/** @type {Record<string, string>} */
const arrowSigns = { cut: "✂", lost: "✗", refused: "✗", held: "‖", delay: "◷" };

/**
 * The four points of a curve. Nodes in one column are joined by a bow at its right.
 * @param {Box} from
 * @param {Box} to
 * @param {number} em
 * @param {number} shift  Down from the middle of each card, so that two curves can share their ends.
 * @param {number} reach  Of the widest bow, in em.
 * @returns {Point[]}
 */
function curve(from, to, em, shift, reach) {
  const [y1, y2] = [from, to].map(({ top, bottom }) => (top + bottom) / 2 + shift);
  if (from.right > to.left && to.right > from.left) {
    const bow = Math.min(reach * em, (reach - 4) * em + Math.abs(y1 - y2) / 3);
    const out = Math.max(from.right, to.right) + bow;
    return [point(from.right, y1), point(out, y1), point(out, y2), point(to.right, y2)];
  }
  const [x1, x2] = from.right <= to.left ? [from.right, to.left] : [from.left, to.right];
  return [point(x1, y1), point((x1 + x2) / 2, y1), point((x1 + x2) / 2, y2), point(x2, y2)];
}

/**
 * The corners of a way through a stack's right margin. A card that does not reach that margin is
 * met from above or below.
 * @param {Box} from
 * @param {Box} to
 * @param {number} em
 * @param {number} shift
 * @param {number} margin  How far right the way runs.
 * @returns {Point[]}
 */
function detour(from, to, em, shift, margin) {
  /** @type {(box: Box, other: Box) => Point[]} */
  const end = (box, other) => {
    const middle = (box.top + box.bottom) / 2 + shift / 2;
    if (box.right > margin - 2 * em) return [point(box.right, middle), point(margin, middle)];
    const [y, way] = other.top >= box.top ? [box.bottom, 0.2 * em] : [box.top, -0.5 * em];
    return [point(box.right - em, y), point(box.right - em, y + way), point(margin, y + way)];
  };
  return [...end(from, to), ...end(to, from).reverse()];
}

/**
 * @param {HTMLElement} picture  Its cards name their nodes in `data-node`.
 * @param {Arrow[]} arrows
 * @param {boolean} stacked
 */
export function drawArrows(picture, arrows, stacked) {
  const lines = svg("svg", { class: "arrows", "aria-hidden": "true" });
  picture.append(lines);
  const origin = lines.getBoundingClientRect();
  const em = parseFloat(getComputedStyle(picture).fontSize);
  const boxOf = (/** @type {Element} */ card) => {
    const { x, y, width, height } = card.getBoundingClientRect();
    return new DOMRect(x - origin.x, y - origin.y, width, height);
  };
  const cards = [...picture.querySelectorAll("[data-node]")];
  const boxes = new Map(cards.map((card) => [card.getAttribute("data-node"), boxOf(card)]));
  const edge = Math.max(...[...boxes.values()].map(({ right }) => right));
  // A stack has no empty space for tags. They lie on the cards, where they hide the least.
  const content = ".chip, h2, .badge, .terms > *, .fact, .role, .pointer > span, .control";
  const covered = stacked ? picture.querySelectorAll(`[data-node] :is(${content})`) : [];
  const taken = [...covered].map((part) => part.getBoundingClientRect());
  for (const arrow of arrows) {
    const [from, to] = [boxes.get(arrow.from), boxes.get(arrow.to)];
    if (!from || !to || from === to) continue;
    const standing = arrow.kind === "cut" || arrow.kind === "delay";
    const shift = (standing ? 0.9 : -0.4) * em;
    const bends = stacked && Math.abs(from.top - to.top) > 1;
    const points = bends
      ? detour(from, to, em, shift, edge + (standing ? 0.8 : 1.5) * em)
      : curve(from, to, em, shift, standing ? 5 : 6);
    const [a, b, c, d] = [...points.slice(0, 2), ...points.slice(-2)];
    const [start, ...rest] = points.map(({ x, y }) => `${x},${y}`);
    const path = `M${start} ${bends ? "L" : "C"}${rest.join(" ")}`;
    const angle = (Math.atan2(c.y - d.y, c.x - d.x) * 180) / Math.PI;
    const transform = `translate(${rest.at(-1)}) rotate(${angle}) scale(${em})`;
    const arrives = !["cut", "lost", "held"].includes(arrow.kind);
    const head = arrives && svg("polygon", { points: "0,0 0.9,-0.5 0.9,0.5", transform });
    const kind = `${arrow.kind} ${standing ? "" : "moving"}`;
    lines.append(svg("g", { class: kind }, svg("path", { d: path }), head));

    const words = [arrowSigns[arrow.kind], arrow.text].filter(Boolean).join("\u00a0");
    if (!words && arrow.items.length === 0) continue;
    const items = arrow.items.map((item) => chip(item, "", 12));
    const tag = html(
      `div.tag.row.${arrow.kind}`,
      { "--path": `path("${path}")` },
      words && html("b.words.small", prose(words)),
      items.length > 0 && html("span.items.row", items),
    );
    // On a short, flat curve the tag would hide which way it points, so it goes above.
    const rise = Math.abs(a.y - d.y);
    const flat = (b.x - a.x) * (c.x - d.x) < 0 && rise < 5 * em;
    if (flat && !standing && !stacked)
      tag.style.offsetAnchor = `50% calc(100% + ${rise / 2 + 0.6 * em}px)`;
    picture.append(tag);
    taken.push(placeClear(tag, taken, origin.right - 2));
    tag.classList.toggle("moving", !standing);
  }
}

/**
 * Slides a tag along its curve to where it covers the least, and as near the middle as may be.
 * @param {HTMLElement} tag
 * @param {DOMRect[]} taken
 * @param {number} limit  For its right side.
 */
function placeClear(tag, taken, limit) {
  const place = (/** @type {number} */ along) => {
    tag.style.offsetDistance = `${along}%`;
    tag.style.left = "0";
    const box = tag.getBoundingClientRect();
    const left = Math.min(0, limit - box.right);
    tag.style.left = `${left}px`;
    box.x += left;
    return box;
  };
  /** @type {(one: DOMRect, other: DOMRect) => number} */
  const shared = (one, other) =>
    Math.max(0, Math.min(one.right, other.right) - Math.max(one.left, other.left)) *
    Math.max(0, Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top));
  let best = { along: 50, covered: Infinity };
  for (const along of [50, 56, 44, 62, 38, 68, 32, 75, 25, 82, 18]) {
    const box = place(along);
    const covered = taken.reduce((sum, other) => sum + shared(box, other), 0);
    if (covered < best.covered) best = { along, covered };
    if (covered === 0) break;
  }
  return place(best.along);
}

// Messages, and faults on links, drawn over the picture between the cards of their two nodes.
import { chip } from "./chips.js";
import { html, svg } from "./dom.js";

/** @import {Arrow} from "./data.js" */
/** @typedef {{left: number, right: number, top: number, bottom: number}} Box */
/** @typedef {[number, number]} Point */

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
    const out =
      Math.max(from.right, to.right) +
      Math.min(reach * em, (reach - 4) * em + Math.abs(y1 - y2) / 3);
    return [
      [from.right, y1],
      [out, y1],
      [out, y2],
      [to.right, y2],
    ];
  }
  const [x1, x2] = from.right <= to.left ? [from.right, to.left] : [from.left, to.right];
  return [
    [x1, y1],
    [(x1 + x2) / 2, y1],
    [(x1 + x2) / 2, y2],
    [x2, y2],
  ];
}

/**
 * @param {HTMLElement} picture  Its cards name their nodes in `data-node`.
 * @param {Arrow[]} arrows
 */
export function drawArrows(picture, arrows) {
  const origin = picture.getBoundingClientRect();
  const em = parseFloat(getComputedStyle(picture).fontSize);
  /** @type {Map<string | null, Box>} */
  const boxes = new Map();
  for (const card of picture.querySelectorAll("[data-node]:not(.later)")) {
    const { left, right, top, bottom } = card.getBoundingClientRect();
    boxes.set(card.getAttribute("data-node"), {
      left: left - origin.left,
      right: right - origin.left,
      top: top - origin.top,
      bottom: bottom - origin.top,
    });
  }

  const lines = svg("svg", { class: "arrows", "aria-hidden": "true" });
  picture.append(lines);
  /** @type {DOMRect[]} */
  const taken = [];
  for (const arrow of arrows) {
    const [from, to] = [boxes.get(arrow.from), boxes.get(arrow.to)];
    if (!from || !to || from === to) continue;
    const standing = arrow.kind === "cut" || arrow.kind === "delay";
    const [a, b, c, d] = standing
      ? curve(from, to, em, 0.9 * em, 5)
      : curve(from, to, em, -0.4 * em, 6);
    const path = /** @type {SVGPathElement} */ (svg("path", { d: `M${a} C${b} ${c} ${d}` }));
    const back = Math.sign(c[0] - d[0]) * 0.9 * em;
    const head = svg("polygon", {
      points: `${d} ${d[0] + back},${d[1] - em / 2} ${d[0] + back},${d[1] + em / 2}`,
    });
    const arrives = !["cut", "lost", "held"].includes(arrow.kind);
    lines.append(svg("g", { class: arrow.kind }, path, arrives && head));

    const words = [arrowSigns[arrow.kind], arrow.text].filter(Boolean).join("\u00a0");
    if (!words && arrow.items.length === 0) continue;
    const tag = html(
      `div.tag.${arrow.kind}`,
      { "--path": `path("${path.getAttribute("d")}")` },
      words && html("span.words", {}, words),
      arrow.items.length > 0 &&
        html(
          "span.items",
          {},
          arrow.items.map((item) => chip(item, "", 12)),
        ),
    );
    // On a short, flat curve the tag would hide which way it points, so it goes above.
    const flat = (b[0] - a[0]) * (c[0] - d[0]) < 0 && Math.abs(a[1] - d[1]) < 5 * em;
    if (flat && !standing)
      tag.style.offsetAnchor = `50% calc(100% + ${Math.abs(a[1] - d[1]) / 2 + 0.6 * em}px)`;
    picture.append(tag);
    const box = placeClear(tag, taken);
    taken.push(box);
    tag.style.left = `${Math.min(0, origin.right - box.right - 2)}px`;
    tag.classList.toggle("moving", !standing);
  }
}

/**
 * Slides a tag along its curve until it covers no other.
 * @param {HTMLElement} tag
 * @param {DOMRect[]} taken
 */
function placeClear(tag, taken) {
  for (const along of [50, 68, 32, 82, 18, 50]) {
    tag.style.offsetDistance = `${along}%`;
    const box = tag.getBoundingClientRect();
    const covers = (/** @type {DOMRect} */ other) =>
      box.left < other.right &&
      other.left < box.right &&
      box.top < other.bottom &&
      other.top < box.bottom;
    if (!taken.some(covers)) break;
  }
  return tag.getBoundingClientRect();
}

// The picture of a scene: producers at the left, the cluster in the middle, readers at the right.
// Where that is too wide, they are stacked in the same order, and arrows run down the right side.
import { drawArrows } from "./arrows.js";
import { card, cardInPlace } from "./cards.js";
import { byBroker, byPartition } from "./cluster.js";
import { html, refill } from "./dom.js";
import { columnGap } from "./layout.js";
import { fitPointers } from "./logs.js";
import { bringIntoView, shrinkToFit } from "./screen.js";

/** @import {Arrow, Node, Scene} from "./data.js" */
/** @import {Layout} from "./layout.js" */

/**
 * @typedef {object} Moment
 * @property {Scene} scene
 * @property {Scene} [before]
 * @property {string[]} [actors]
 * @property {Arrow[]} [arrows]
 * @property {string[]} [varied]  The settings that the lesson varies.
 * @property {(node: Node) => HTMLElement} [controls]  The live page's buttons for a node.
 */

/** The name of its card, if a coordinator answers such requests. @param {string} api */
function coordinatorOf(api) {
  if (/txn/.test(api)) return "transaction coordinator";
  return /group|offset-(commit|fetch|delete)|heartbeat/.test(api) ? "group coordinator" : "";
}

/**
 * A frame goes to a broker. It is drawn to the part of that broker's work that it is meant for: a
 * coordinator's card, or a partition's if each has one.
 * @param {Arrow} arrow
 * @param {Scene} scene
 * @param {boolean} partitionCards
 */
function routed(arrow, scene, partitionCards) {
  const { api, response } = arrow;
  const markers = api === "write-txn-markers";
  const coordinator = coordinatorOf(api);
  const end = (/** @type {"from" | "to"} */ side) => {
    const name = arrow[side];
    if (!/^\d+$/.test(name)) return name;
    const asks = (side === "from") === !response;
    if (asks === markers && scene.nodes.some((node) => node.name === coordinator))
      return coordinator;
    const led = markers && scene.partitions.find(({ leader }) => leader === name)?.name;
    return (partitionCards && (arrow.partition || led)) || name;
  };
  const moved = { ...arrow, from: end("from"), to: end("to") };
  // The row of servers has no room for what they say to each other.
  const inRow =
    partitionCards && [moved.from, moved.to].every((name) => /^(\d+|controller)$/.test(name));
  return inRow && arrow.kind !== "cut" ? [] : [moved];
}

/**
 * Draws a moment, and makes the layout's type smaller if that does not fit.
 * @param {HTMLElement} picture  Must be in the document.
 * @param {Layout} layout
 * @param {Moment} moment
 */
export function drawPicture(picture, layout, moment) {
  const { scene, arrows = [] } = moment;
  const { stacked, partitionCards, producers, readers } = layout;
  const clientCard = (/** @type {Node} */ node) => (layout.live ? card : cardInPlace)(node, moment);
  const side = (/** @type {import("./layout.js").Side} */ { nodes, width }) =>
    html("div.side", { "--side": `${width}em` }, nodes.map(clientCard));
  const middle = html(
    `div.middle.${layout.head > 0 ? "" : "heads-above"}`,
    (partitionCards ? byPartition : byBroker)(layout, moment),
    layout.coordinators.map(clientCard),
    scene.unseen && html("p.unseen.soft", scene.unseen),
  );
  const shape = { "--gap": `${columnGap}em`, "--head": `${layout.head || 0.4}em` };
  const form = stacked ? "div.stack" : `div.scene.${layout.calls ? "calls" : ""}`;
  refill(picture, html(form, shape, side(producers), middle, side(readers)));
  picture.classList.remove("tight");
  layout.size = shrinkToFit(picture, layout.size);
  picture.classList.toggle("tight", picture.scrollHeight > picture.clientHeight + 1);
  fitPointers(picture);
  const all = [...scene.links, ...arrows].flatMap((arrow) => routed(arrow, scene, partitionCards));
  drawArrows(picture, all, stacked);
}

/** Scrolls to what is happening. If not all of it fits, the later parts here win. @param {HTMLElement} picture */
export function followAction(picture) {
  for (const parts of [".arrows .moving", ".card.acting", ".fact.changed, .slot.fresh"])
    for (const part of picture.querySelectorAll(parts)) bringIntoView(picture, part);
}

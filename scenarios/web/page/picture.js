// The picture of a scene: producers at the left, the cluster in the middle, readers at the right.
// Where that is too wide, they are stacked in the same order, and arrows run down the right side.
import { drawArrows } from "./arrows.js";
import { card } from "./cards.js";
import { fitLabels } from "./chips.js";
import { byBroker, byPartition } from "./cluster.js";
import { isClient } from "./data.js";
import { html, refill } from "./dom.js";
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
  const coordinator = /txn/.test(api)
    ? "transaction coordinator"
    : /group|offset-|heartbeat/.test(api)
      ? "group coordinator"
      : "";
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
 * Draws a moment without its arrows, and makes the layout's type smaller if that does not fit.
 * @param {HTMLElement} picture  Must be in the document.
 * @param {Layout} layout
 * @param {Moment} moment
 */
export function drawCards(picture, layout, moment) {
  const { scene } = moment;
  const { stacked, partitionCards } = layout;
  const side = stacked ? "div.band" : "div.side";
  const longLabels = [...layout.rulers.values()].some(({ letters }) => letters > 8);
  const cards = (/** @type {(node: Node) => boolean} */ wanted) =>
    layout.nodes.filter(wanted).map((last) => {
      const node = scene.nodes.find(({ name }) => name === last.name);
      const made = card(node ?? last, moment);
      made.classList.toggle("later", !node);
      return made;
    });
  refill(
    picture,
    html(
      stacked
        ? "div.stack"
        : `div.scene.${partitionCards ? "leaders" : ""}.${longLabels ? "long-labels" : ""}`,
      {},
      html(
        side,
        {},
        cards(({ kind }) => kind === "producer"),
      ),
      html(
        "div.middle",
        {},
        (partitionCards ? byPartition : byBroker)(layout, moment),
        cards(({ kind }) => kind === "coordinator"),
        scene.unseen && html("p.unseen", {}, scene.unseen),
      ),
      html(
        side,
        {},
        cards((node) => isClient(node) && node.kind !== "producer"),
      ),
    ),
  );
  const growing = /** @type {HTMLElement[]} */ ([
    ...picture.querySelectorAll(".card:is(.client, .coordinator, .controller)"),
  ]);
  for (const each of growing)
    each.style.minHeight = `${layout.heights.get(each.dataset.node) ?? 0}em`;
  layout.size = shrinkToFit(picture, layout.size, 0.4);
  const em = parseFloat(getComputedStyle(picture).fontSize);
  for (const each of growing)
    layout.heights.set(each.dataset.node, each.getBoundingClientRect().height / em);
}

/** @type {typeof drawCards} */
export function drawPicture(picture, layout, moment) {
  const { scene, arrows = [] } = moment;
  const { stacked, partitionCards } = layout;
  drawCards(picture, layout, moment);
  fitPointers(picture);
  const all = [...scene.links, ...arrows];
  drawArrows(
    picture,
    all.flatMap((arrow) => routed(arrow, scene, partitionCards)),
    stacked,
  );
  fitLabels(picture);
}

/** Scrolls to what is happening. If not all of it fits, the later parts here win. @param {HTMLElement} picture */
export function followAction(picture) {
  for (const parts of [".arrows .moving", ".card.acting", ".fact.changed, .slot.fresh"])
    for (const part of picture.querySelectorAll(parts)) bringIntoView(picture, part);
}

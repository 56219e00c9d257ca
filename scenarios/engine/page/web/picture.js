// The picture of a scene: producers at the left, the cluster in the middle, readers at the right.
import { drawArrows } from "./arrows.js";
import { card, isClient } from "./cards.js";
import { fitLabels } from "./chips.js";
import { everyReplica, leadersOnly } from "./cluster.js";
import { html, refill, shrinkToFit } from "./dom.js";
import { fitPointers } from "./logs.js";
import { rulerFor } from "./ruler.js";

/** @import {Arrow, Node, Scene} from "./data.js" */

/**
 * @typedef {object} Layout  What stays the same through a run, so that the picture holds still.
 * @property {Map<string, import("./ruler.js").Ruler>} rulers
 * @property {Node[]} nodes  All that ever appear. Until then each keeps its place.
 * @property {Map<string | null, number>} heights  The most that each card has needed, in em.
 * @property {boolean} replicas  Whether followers' logs are shown.
 * @property {boolean} sequences
 * @property {number} size  Of the type, in rem.
 *
 * @typedef {object} Moment
 * @property {Scene} scene
 * @property {Scene} [before]
 * @property {string[]} [actors]
 * @property {Arrow[]} [arrows]
 * @property {string[]} [varied]  The settings that the lesson varies.
 * @property {(node: Node) => HTMLElement} [controls]  The live page's buttons for a node.
 */

/**
 * @param {Scene[]} scenes
 * @param {{replicas: boolean, sequences?: boolean, fewestSlots?: number}} options
 * @returns {Layout}
 */
export function layoutFor(scenes, { replicas, sequences = false, fewestSlots = 0 }) {
  const moments = [...new Set(scenes.flatMap((scene) => scene.partitions))];
  const names = [...new Set(moments.map(({ name }) => name))];
  const narrow = replicas && names.length > 1;
  const rulers = new Map(
    names.map((name) => [
      name,
      rulerFor(
        moments.filter((at) => at.name === name),
        narrow,
        fewestSlots,
      ),
    ]),
  );
  return {
    rulers,
    nodes: scenes[scenes.length - 1].nodes,
    heights: new Map(),
    replicas,
    sequences,
    size: 1.45,
  };
}

/**
 * A frame goes to a broker. It is drawn to the part of that broker's work that it is meant for: a
 * coordinator's card, or with only leaders shown, a partition's.
 * @param {Arrow} arrow
 * @param {Scene} scene
 * @param {boolean} replicas
 */
function routed(arrow, scene, replicas) {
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
    return (!replicas && (arrow.partition || led)) || name;
  };
  const moved = { ...arrow, from: end("from"), to: end("to") };
  // The row of servers has no room for what they say to each other.
  const inRow =
    !replicas && [moved.from, moved.to].every((name) => /^(\d+|controller)$/.test(name));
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
  const longLabels = [...layout.rulers.values()].some(({ letters }) => letters > 8);
  const cards = (/** @type {(node: Node) => boolean} */ wanted) =>
    layout.nodes.filter(wanted).map((last) => {
      const node = scene.nodes.find(({ name }) => name === last.name);
      const made = card(node ?? last, moment);
      made.classList.toggle("later", !node);
      made.style.minHeight = `${layout.heights.get(last.name) ?? 0}em`;
      return made;
    });
  refill(
    picture,
    html(
      `div.scene.${layout.replicas ? "" : "leaders"}.${longLabels ? "long-labels" : ""}`,
      {},
      html(
        "div.side",
        {},
        cards(({ kind }) => kind === "producer"),
      ),
      html(
        "div.middle",
        {},
        (layout.replicas ? everyReplica : leadersOnly)(layout, moment),
        cards(({ kind }) => kind === "coordinator"),
        scene.unseen && html("p.unseen", {}, scene.unseen),
      ),
      html(
        "div.side",
        {},
        cards((node) => isClient(node) && node.kind !== "producer"),
      ),
    ),
  );
  layout.size = shrinkToFit(picture, layout.size, 0.4);
  const em = parseFloat(getComputedStyle(picture).fontSize);
  for (const shown of picture.querySelectorAll(".card:is(.client, .coordinator)")) {
    layout.heights.set(shown.getAttribute("data-node"), shown.getBoundingClientRect().height / em);
  }
  const all = [...scene.links, ...arrows];
  drawArrows(
    picture,
    all.flatMap((arrow) => routed(arrow, scene, layout.replicas)),
  );
  fitLabels(picture);
  fitPointers(picture);
}

// One arrangement and one size for a whole run, found by trying some of its scenes, so that the
// picture holds still.
import { drawCards } from "./picture.js";
import { rulerFor } from "./ruler.js";
import { compactType, isCompact, tooWide } from "./screen.js";

/** @import {Node, Scene} from "./data.js" */

/**
 * @typedef {object} Layout
 * @property {Map<string, import("./ruler.js").Ruler>} rulers
 * @property {Node[]} nodes  All that ever appear. Until then each keeps its place.
 * @property {Map<string | undefined, number>} heights  The most that each card has needed, in em.
 * @property {boolean} stacked  Clients are above and below the cluster, not beside it.
 * @property {number} [stackWidth]
 * @property {boolean} replicas  Whether followers' logs are shown.
 * @property {boolean} partitionCards  Logs are on a card for each partition, not for each broker.
 * @property {boolean} sequences
 * @property {number} size  Of the type, in rem.
 *
 * @typedef {{replicas: boolean, sequences?: boolean, fewestSlots?: number}} LayoutOptions
 */

const largestType = 1.45;
const stackMargins = 4; // In em, beside the logs.

/**
 * @param {Scene[]} scenes
 * @param {LayoutOptions} options
 * @param {number} [stackWidth]  In rem, if it is to be stacked.
 * @returns {Layout}
 */
function layoutFor(scenes, { replicas, sequences = false, fewestSlots = 0 }, stackWidth) {
  const moments = [...new Set(scenes.flatMap((scene) => scene.partitions))];
  const names = [...new Set(moments.map(({ name }) => name))];
  const stacked = stackWidth !== undefined;
  const room = stacked ? Math.min(32, stackWidth / compactType - stackMargins) : undefined;
  const narrow = room === undefined ? replicas && names.length > 1 : room < 22;
  const ruler = (/** @type {string} */ name) =>
    rulerFor(
      moments.filter((at) => at.name === name),
      { narrow, fewestSlots, room },
    );
  const rulers = new Map(names.map((name) => [name, ruler(name)]));
  const widest = Math.max(22, ...[...rulers.values()].map(({ slots, width }) => slots * width));
  return {
    rulers,
    nodes: scenes[scenes.length - 1].nodes,
    heights: new Map(),
    stacked,
    stackWidth,
    replicas,
    partitionCards: !replicas || (stacked && names.length > 1),
    sequences,
    size: Math.min(largestType, (stackWidth ?? Infinity) / (widest + stackMargins)),
  };
}

/**
 * A guess that tries nothing: these scenes, in the arrangement and sizes that fitted similar ones.
 * @param {Layout} earlier
 * @param {Scene[]} scenes
 * @param {LayoutOptions} options
 * @returns {Layout}
 */
export function layoutLike({ stackWidth, heights, size }, scenes, options) {
  return { ...layoutFor(scenes, options, stackWidth), heights, size };
}

/**
 * A compact picture is stacked if it is too wide otherwise, or if that allows larger type.
 * @param {HTMLElement} picture  Must be in the document. It is drawn on.
 * @param {Scene[]} scenes
 * @param {LayoutOptions} options
 * @param {Omit<import("./picture.js").Moment, "scene">} extras
 */
export function fitLayout(picture, scenes, options, extras) {
  /** Returns whether it is narrow enough. @param {Layout} layout */
  const tryOut = (layout) => {
    const stride = Math.ceil(scenes.length / 12);
    for (let i = scenes.length - 1; i >= 0; i -= stride) {
      drawCards(picture, layout, { ...extras, scene: scenes[i] });
      if (isCompact() && !layout.stacked && tooWide(picture)) return false;
    }
    return true;
  };
  const beside = layoutFor(scenes, options);
  const fits = tryOut(beside);
  if (!isCompact()) return beside;
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const stack = layoutFor(scenes, options, picture.clientWidth / rem);
  tryOut(stack);
  if (fits && beside.size >= stack.size) return beside;
  // In smaller type its cards wrap less, so they are measured again.
  stack.heights.clear();
  tryOut(stack);
  return stack;
}

// One arrangement for a whole run, so that the picture holds still from step to step.
//
// It is worked out from the width that there is, in em of the least type. Clients stand beside the
// cluster if that leaves the logs enough room. Otherwise they are stacked above and below it, and on
// a phone each card's head also moves above its logs. picture.js then makes the type as large as fits.
import { fullest } from "./cards.js";
import { isClient } from "./data.js";
import { rulerFor } from "./ruler.js";

/** @import {Node, Scene} from "./data.js" */

/**
 * @typedef {object} Options
 * @property {boolean} replicas  Whether followers' logs are shown.
 * @property {boolean} [sequences]  Whether sequence numbers are.
 * @property {boolean} [live]  Nobody knows what is to come, and cards have buttons.
 *
 * @typedef {object} Arrangement
 * @property {boolean} stacked  Clients are above and below the cluster, not beside it.
 * @property {boolean} partitionCards  Logs are on a card for each partition, not for each broker.
 * @property {number} head  The width of such a card's head. It is 0 if that is above the logs.
 * @property {number} room  For each log.
 * @property {boolean} crowded  There is no room for words beside a log.
 *
 * @typedef {{nodes: Node[], width: number}} Side  The producers, or the readers.
 * @typedef {ReturnType<typeof layoutFor>} Layout
 */

export const columnGap = 5; // For the arrows.
const pictureMargins = 3;
const narrowestCluster = 27;
const narrowestCard = 23;
// A longer log shows only its end: it would make all the type small.
const longestLog = { alone: 42, sideBySide: 22 };
// With less room than this for a log that needs it, another arrangement is better.
const shortestLog = { alone: 22, sideBySide: 13 };

/**
 * Each node or partition, in all the states that it goes through.
 * @template {{name: string}} T
 * @param {T[]} all
 */
const byName = (all) => [...Map.groupBy(new Set(all), ({ name }) => name).values()];

/** Cards that share a side are wide, to save height. @param {Node[]} nodes @returns {Side} */
function sideOf(nodes) {
  if (nodes.length !== 1) return { nodes, width: nodes.length > 0 ? 19 : 0 };
  const [{ terms, lists }] = nodes;
  const letters = terms.map(({ text }) => text).join(", ").length;
  const records = lists.flatMap(({ items }) => items);
  if (records.some(({ text }) => text.length > 12)) return { nodes, width: 15.5 };
  return { nodes, width: records.length > 5 || letters >= 30 ? 13.5 : 10.5 };
}

/**
 * @param {number} width  Of the picture.
 * @param {number} sides  What the clients would take of that.
 * @param {number[]} logs  The width that each partition would like.
 * @param {number} nameWidth  Of the longest name of a partition.
 * @param {Options} options
 * @returns {Arrangement}
 */
function arrange(width, sides, logs, nameWidth, { replicas, live }) {
  const columns = replicas ? Math.max(1, logs.length) : 1;
  const crowded = columns > 1;
  // A broker's head has its role, if it has only one, and its buttons.
  const head = replicas ? 9.5 + (crowded ? 0 : 3.5) + (live ? 3.5 : 0) : nameWidth;
  const standing = crowded ? "sideBySide" : "alone";
  const longest = longestLog[standing];
  const roomIn = (/** @type {number} */ all) => Math.min(longest, (all - head) / columns - 0.5);
  const enough = Math.min(Math.max(0, ...logs), shortestLog[standing]);

  const between = width - sides;
  if (!live && between >= narrowestCluster && roomIn(between) >= enough)
    return { stacked: false, partitionCards: !replicas, head, room: roomIn(between), crowded };
  if (replicas && width >= 42 && roomIn(width) >= enough)
    return { stacked: true, partitionCards: false, head, room: roomIn(width), crowded };

  const cardsInRow = Math.max(1, Math.min(logs.length, Math.floor(width / narrowestCard)));
  const room = Math.min(longestLog.alone, width / cardsInRow - 1);
  const partitionCards = !replicas || logs.length > 1;
  return { stacked: true, partitionCards, head: 0, room, crowded: room < shortestLog.alone };
}

/**
 * @param {HTMLElement} main  Holds the picture, and has the least type.
 * @param {Scene[]} scenes
 * @param {Options} options
 */
export function layoutFor(main, scenes, options) {
  const width = main.offsetWidth / parseFloat(getComputedStyle(main).fontSize);

  const nodes = byName(scenes.flatMap((scene) => scene.nodes)).map(fullest);
  const producers = sideOf(nodes.filter(({ kind }) => kind === "producer"));
  const readers = sideOf(nodes.filter((node) => isClient(node) && node.kind !== "producer"));
  const coordinators = nodes.filter(({ kind }) => kind === "coordinator");
  // Arrows from one reader to another need a third gap.
  const calls = readers.nodes.some(({ kind }) => kind === "service" || kind === "database");
  const sides = producers.width + readers.width + columnGap * (calls ? 3 : 2);

  const partitions = byName(scenes.flatMap((scene) => scene.partitions));
  const fewestSlots = options.live ? 8 : 3;
  /** @param {{room: number, crowded: boolean}} space */
  const rulersIn = (space) =>
    new Map(partitions.map((at) => [at[0].name, rulerFor(at, { ...space, fewestSlots })]));
  const unhindered = rulersIn({ room: longestLog.alone, crowded: false });
  const logs = [...unhindered.values()].map((ruler) => ruler.slots * ruler.width);
  const nameWidth = Math.min(14, Math.max(8, ...partitions.map(([{ name }]) => 0.8 * name.length)));
  const arrangement = arrange(width - pictureMargins, sides, logs, nameWidth, options);

  const parts = { producers, readers, coordinators, calls, rulers: rulersIn(arrangement) };
  // The size of the type is in rem. It is made smaller until the picture fits.
  return { ...options, ...arrangement, ...parts, size: 1.45 };
}

// Measures a partition: how many offsets to show, how wide, and what points into them.

/** @import {Cell, Partition} from "./data.js" */

/**
 * @typedef {object} Ruler  The room that a partition takes in every scene, so that nothing jumps.
 * @property {number} slots
 * @property {number} width  Of a slot, in em.
 * @property {boolean} wordy  Its labels are more than a letter or two.
 * @property {boolean} narrow
 * @property {number} lanes  Rows of pointers below the logs.
 * @property {boolean} epochs  Whether replicas ever disagree, so that epochs must tell them apart.
 * @property {boolean} transactions
 */

export const isMarker = (/** @type {Cell} */ cell) =>
  cell.mark === "commit" || cell.mark === "abort";
export const endOf = (/** @type {Partition} */ partition) =>
  Math.max(0, ...partition.replicas.map((replica) => replica.end));

/** @param {Partition} partition @param {number} offset */
export function leadersCell(partition, offset) {
  const leader = partition.replicas.find((replica) => replica.broker === partition.leader);
  return leader?.tail.find((cell) => cell.offset === offset);
}

/** @param {Partition} partition @param {Cell} cell */
export const diverges = (partition, cell) =>
  (leadersCell(partition, cell.offset)?.epoch ?? cell.epoch) !== cell.epoch;

/**
 * What points into a log from below. Two can share a lane if one is always `behind` the other, and
 * has its words on the left. In a narrow column there is no room for that.
 * @param {Partition} partition
 * @param {boolean} transactions
 * @param {boolean} narrow
 */
export function pointersOf({ watermark, stable, readers }, transactions, narrow) {
  const those = (/** @type {boolean} */ committed) =>
    readers
      .filter((reader) => reader.committed === committed)
      .map(({ name, offset }, i) => ({
        kind: committed ? "committed" : "reader",
        words: committed
          ? `⚑ ${name} ${name === "checkpoint" ? "at" : "committed"}`
          : `${name} has read to`,
        offset,
        lane: i + 1,
        behind: committed,
      }));
  const apart = transactions && stable >= 0 && stable < watermark;
  const both = transactions && !apart && !narrow;
  const all = [
    {
      kind: both ? "watermark.both" : "watermark",
      words: `high watermark${both ? " = last stable offset" : ""}`,
      offset: watermark,
      lane: 0,
      behind: false,
    },
    ...(apart
      ? [{ kind: "stable", words: "last stable offset", offset: stable, lane: 0, behind: true }]
      : []),
    ...those(true),
    ...those(false),
  ];
  return narrow ? all.map((pointer, lane) => ({ ...pointer, lane })) : all;
}

/**
 * @param {Partition[]} moments  One partition, through a run.
 * @param {boolean} narrow  It has others beside it.
 * @param {number} fewestSlots
 * @returns {Ruler}
 */
export function rulerFor(moments, narrow, fewestSlots) {
  const cells = moments.flatMap(({ replicas }) => replicas.flatMap(({ tail }) => tail));
  const end = Math.max(...moments.map(endOf));
  const letters = cells.reduce(
    (most, cell) => Math.max(most, isMarker(cell) ? 0 : cell.text.length),
    `${end}`.length,
  );
  const width = Math.min(7, Math.max(3.3, 1 + 0.66 * letters));
  const transactions = cells.some((cell) => cell.mark !== "");
  const room = narrow ? 17 : 32;
  return {
    slots: Math.max(3, Math.min(Math.max(end, fewestSlots), 12, Math.floor(room / width))),
    width,
    wordy: letters > 2,
    narrow,
    lanes:
      1 +
      Math.max(
        ...moments.flatMap((at) => pointersOf(at, transactions, narrow).map(({ lane }) => lane)),
      ),
    epochs: moments.some((at) =>
      at.replicas.some(({ tail }) => tail.some((cell) => diverges(at, cell))),
    ),
    transactions,
  };
}

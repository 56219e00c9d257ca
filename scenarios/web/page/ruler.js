// Measures a partition: how many offsets to show, how wide, and what points into them.
import { isCompact } from "./screen.js";

/** @import {Cell, Partition} from "./data.js" */

/**
 * @typedef {object} Ruler  The room that a partition takes in every scene, so that nothing jumps.
 * @property {number} slots
 * @property {number} width  Of a slot, in em.
 * @property {number} letters  How many of a label a slot has room for.
 * @property {boolean} wordy  Its labels are more than a letter or two.
 * @property {boolean} wraps  They may take two lines.
 * @property {boolean} narrow
 * @property {number} lanes  Rows of pointers below the logs.
 * @property {boolean} epochs  Whether replicas ever disagree, so that epochs must tell them apart.
 * @property {boolean} transactions
 */

export const isMarker = (/** @type {Cell} */ cell) =>
  cell.mark === "commit" || cell.mark === "abort";
/** With room for the first record that is missing beyond the logs. @param {Partition} partition */
export function endOf({ replicas, missing }) {
  const end = Math.max(0, ...replicas.map((replica) => replica.end));
  return missing.some(({ offset }) => offset === end) ? end + 1 : end;
}

/** @param {Partition} partition @param {number} offset */
function leadersCell(partition, offset) {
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
export function pointersOf({ watermark, stable, readers, unanswered }, transactions, narrow) {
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
  const apart = transactions && !unanswered && stable >= 0 && stable < watermark;
  const both = transactions && !apart && !narrow && !unanswered;
  const all = [
    {
      kind: `watermark${both ? ".both" : ""}${unanswered ? ".old" : ""}`,
      words: `high watermark${both ? " = last stable offset" : ""}${unanswered ? " last seen at" : ""}`,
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
 * @param {{narrow: boolean, fewestSlots: number, room?: number}} space  It is narrow if it has
 *   others beside it. The room is in em.
 * @returns {Ruler}
 */
export function rulerFor(moments, { narrow, fewestSlots, room }) {
  const cells = moments.flatMap(({ replicas }) => replicas.flatMap(({ tail }) => tail));
  const end = Math.max(...moments.map(endOf));
  const longest = cells.reduce(
    (most, cell) => Math.max(most, isMarker(cell) ? 0 : cell.text.length, cell.key.length + 1),
    `${end}`.length,
  );
  // Long labels get more room, in smaller type. The fewer there are, the more of each is shown.
  room ??= narrow ? 17 : longest > 8 ? 38 : 32;
  const wanted = Math.max(3, Math.min(Math.max(end, fewestSlots), 12));
  // A compact page has no such small type, for long labels or for the notes under them.
  const [perLetter, leastWidth] = isCompact() ? [0.62, 3.95] : [0.5, 3.3];
  const letters = Math.min(longest, 26, Math.max(12, Math.floor((room / wanted - 1) / perLetter)));
  const oneLine = Math.max(
    leastWidth,
    1 + Math.max(0.66 * Math.min(letters, 8), perLetter * letters),
  );
  // Short labels wrap, rather than push the start of a short log out of the picture.
  const wraps = isCompact() && letters <= 8 && oneLine * wanted > room && oneLine > leastWidth;
  const width = wraps ? leastWidth : oneLine;
  const transactions = cells.some((cell) => cell.mark !== "");
  return {
    slots: Math.max(isCompact() ? 2 : 3, Math.min(wanted, Math.floor(room / width))),
    width,
    letters: Math.max(letters, 3),
    wordy: longest > 2,
    wraps,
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

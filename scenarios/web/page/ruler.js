// Measures a partition: how many offsets to show, how wide, and what points into them.

/** @import {Cell, Partition} from "./data.js" */

/**
 * @typedef {object} Ruler  The room that a partition takes in every scene, so that nothing jumps.
 * @property {number} slots
 * @property {number} width  Of a slot, in em of small type.
 * @property {number} letters  How many of a label a slot has room for.
 * @property {boolean} crowded  There is no room for words beside the log.
 * @property {number} lanes  Rows of pointers below the logs.
 * @property {boolean} epochs  Whether replicas ever disagree, so that epochs must tell them apart.
 * @property {boolean} transactions
 *
 * @typedef {{kind: string, words: string, offset: number, lane: number}} Pointer
 */

export const isMarker = (/** @type {Cell} */ cell) =>
  cell.mark === "commit" || cell.mark === "abort";
/** With room for the first record that is missing beyond the logs. @param {Partition} partition */
export function endOf({ replicas, missing }) {
  const end = Math.max(0, ...replicas.map((replica) => replica.end));
  return missing.some(({ offset }) => offset === end) ? end + 1 : end;
}

/** Whether the leader has another epoch there. @param {Partition} partition @param {Cell} cell */
export function diverges({ replicas, leader }, { offset, epoch }) {
  const leadersTail = replicas.find(({ broker }) => broker === leader)?.tail ?? [];
  return leadersTail.some((cell) => cell.offset === offset && cell.epoch !== epoch);
}

/**
 * What points into a log from below. The last stable offset is never ahead of the watermark, nor a
 * committed offset of its reader, so each of these pairs shares a lane, unless the log is crowded.
 * @param {Partition} partition
 * @param {boolean} transactions
 * @param {boolean} crowded
 */
export function pointersOf(partition, transactions, crowded) {
  const { watermark, stable, readers, unanswered, basic } = partition;
  /** @type {(kind: string, words: string, offset: number, lane?: number) => Pointer} */
  const pointer = (kind, words, offset, lane = 0) => ({ kind, words, offset, lane });
  const all = [pointer("watermark", "high watermark", watermark)];
  if (unanswered) {
    all[0] = pointer("watermark.old", "high watermark last seen at", watermark);
  } else if (transactions && stable >= 0 && stable < watermark) {
    all.push(pointer("stable", "last stable offset", stable));
  } else if (transactions && !crowded) {
    all[0].words += " = last stable offset";
  }
  for (const [i, { name, offset }] of readers.filter((one) => one.committed).entries()) {
    const words = `⚑ ${name} ${name === "checkpoint" ? "at" : "committed"}`;
    all.push(pointer("committed", words, offset, i + 1));
  }
  for (const [i, { name, offset }] of readers.filter((one) => !one.committed).entries())
    all.push(pointer("reader", `${name} reads next at`, offset, i + 1));
  if (basic) all.shift();
  return crowded ? all.map((each, lane) => ({ ...each, lane })) : all;
}

// In em of small type. The narrowest slot holds a note such as "epoch 1".
const [letterWidth, slotMargins, narrowestSlot] = [0.68, 0.7, 4.3];
const mostSlots = 12;

/**
 * Shares out the room for a log among the offsets that it wants to show.
 * @param {number} wanted  Offsets.
 * @param {number} longest  Of its labels, in letters.
 * @param {number} room
 */
function slotsFor(wanted, longest, room) {
  const share = room / wanted;
  // A long label is cut to its share. But under 12 letters it would say too little, so then the
  // oldest offsets give way.
  const fitting = Math.floor((share - slotMargins) / letterWidth);
  const letters = Math.max(3, Math.min(longest, 26, Math.max(12, fitting)));
  const oneLine = slotMargins + letterWidth * letters;
  // A label that nearly fits takes two lines, rather than push the start of the log out of the
  // picture. Any label does so to leave room for a second record.
  const nearlyFits = share >= 0.7 * oneLine;
  const width = Math.max(narrowestSlot, Math.min(oneLine, nearlyFits ? share : room / 2));
  const slots = width <= share ? wanted : Math.floor(room / width);
  return { slots, width, letters };
}

/**
 * @param {Partition[]} moments  One partition, through a run.
 * @param {{room: number, crowded: boolean, fewestSlots: number}} space  The room is in em.
 * @returns {Ruler}
 */
export function rulerFor(moments, { room, crowded: narrow, fewestSlots }) {
  const cellsOf = (/** @type {Partition} */ at) => at.replicas.flatMap(({ tail }) => tail);
  const cells = moments.flatMap(cellsOf);
  const end = Math.max(...moments.map(endOf));
  const lettersIn = (/** @type {Cell} */ cell) =>
    isMarker(cell) ? 0 : Math.max(cell.text.length, cell.key.length + 2);
  const longest = cells.reduce((most, cell) => Math.max(most, lettersIn(cell)), `${end}`.length);
  const transactions = cells.some((cell) => cell.mark !== "");
  const crowded = narrow || (transactions && end >= 1000); // Two long pointers do not share a lane.
  const pointers = moments.flatMap((at) => pointersOf(at, transactions, crowded));
  return {
    ...slotsFor(Math.min(Math.max(end, fewestSlots), mostSlots), longest, room),
    crowded,
    lanes: 1 + Math.max(0, ...pointers.map(({ lane }) => lane)),
    epochs: moments.some((at) => cellsOf(at).some((cell) => diverges(at, cell))),
    transactions,
  };
}

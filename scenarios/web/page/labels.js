// A label that is too long for its place keeps the parts that tell it from the others on the page:
//
//   command-create-order-1001    comm…create…1001
//   command-create-order-1002    comm…create…1002
//   command-cancel-order-1001    command-cancel-…
import { isClient } from "./data.js";

/** @import {Scene} from "./data.js" */

/** For each label, the places at which another one starts to differ. @type {Map<string, number[]>} */
const forks = new Map();
/** Of clients and topics. @type {Set<string>} */
let ownNames = new Set();

/** Whether a word is a label or a name that the script gave. @param {string} word */
export const isName = (word) => forks.has(word) || ownNames.has(word);

/** @param {Scene[]} scenes @param {string[]} more */
export function learnLabels(scenes, more = []) {
  const nodes = [...new Set(scenes.flatMap(({ nodes }) => nodes))];
  const partitions = [...new Set(scenes.flatMap(({ partitions }) => partitions))];
  ownNames = new Set([
    ...nodes.filter(isClient).map(({ name }) => name),
    ...partitions.map(({ name }) => name.split("/")[0]),
  ]);
  const items = nodes
    .flatMap(({ lists }) => lists.flatMap(({ items }) => items))
    .filter(({ plain }) => !plain);
  const cells = partitions.flatMap(({ replicas }) => replicas.flatMap(({ tail }) => tail));
  const texts = [...items, ...cells].map(({ text }) => text);
  const labels = new Set([...texts, ...cells.map(({ key }) => key), ...more]);

  /** @param {string[][]} alike  The letters of labels that are the same before `at`. */
  const split = (alike, at = 0, /** @type {number[]} */ found = []) => {
    if (alike.length === 1) return void forks.set(alike[0].join(""), found);
    const groups = Map.groupBy(alike, (letters) => letters[at]);
    for (const group of groups.values())
      split(group, at + 1, groups.size > 1 ? [...found, at] : found);
  };
  forks.clear();
  split([...labels].map((label) => [...label]));
}

/** @param {string} label @param {number} room  In letters. */
export function shortLabel(label, room) {
  const letters = [...label];
  if (letters.length <= room) return label;
  const kept = new Set((forks.get(label) ?? []).map((at) => Math.min(at, letters.length - 1)));
  const spelled = () =>
    letters.map((letter, i) => (kept.has(i) ? letter : i === 0 || kept.has(i - 1) ? "…" : ""));

  // Around those places it keeps the rest of their words, and then as much of its start as fits.
  const inWord = (/** @type {number} */ i) => /[\p{L}\p{N}]/u.test(letters[i] ?? "");
  const wanted = /** @type {number[]} */ ([]);
  for (let edge = [...kept]; edge.length > 0; wanted.push(...edge)) {
    const next = edge.flatMap((at) => [at + 1, at - 1]);
    edge = [...new Set(next)].filter((at) => inWord(at) && !kept.has(at) && !wanted.includes(at));
  }
  for (const at of [...wanted, ...letters.keys()]) {
    if (kept.has(at)) continue;
    kept.add(at);
    if (spelled().filter(Boolean).length <= room) continue;
    kept.delete(at);
    break;
  }
  return spelled().join("");
}

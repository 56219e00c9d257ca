// Leaves out of a run's pictures what its captions never speak of.

/** @import {Node, Run} from "./data.js" */

const notYetIntroduced = ["controller", "coordinator", "accumulator", "in flight"];

/** @param {Run} run @param {{basics: boolean, all: boolean}} reader */
export function plainScenes({ steps, verdict }, { basics, all }) {
  const unspoken = (/** @type {string} */ word) =>
    steps.every(({ minor, text }) => minor || !text.includes(word));
  const words = [
    ...(all ? [] : ["epoch", "generation"].filter(unspoken)),
    ...(basics ? notYetIntroduced : []),
    // Where many producers are compared, the plots say what became of their records.
    ...(verdict.plots.length > 0 ? ["accumulator", "in flight", "was told"] : []),
  ];
  const stays = (/** @type {string} */ text) => !words.includes(text.replace(/ \d+$/, ""));
  const plainList = (/** @type {Node["lists"][0]} */ list) => ({
    ...list,
    items: list.items.filter(({ plain, text }) => !plain || stays(text)),
  });
  const plainNode = (/** @type {Node} */ node) => ({
    ...node,
    badges: node.badges.filter(({ text }) => stays(text)),
    lists: node.lists.filter(({ name }) => stays(name)).map(plainList),
  });
  return steps.map(({ scene }) => ({
    ...scene,
    nodes: scene.nodes.filter(({ kind }) => stays(kind)).map(plainNode),
  }));
}

// A place in a lesson as an address:
// #run=safe&step=12&view=source&logs=leaders&steps=all&vote=2&record=B&ending=shown.

/** @import {Lesson, Run} from "./data.js" */
/**
 * @typedef {object} Place  All but its first two members are as the address has them.
 * @property {number} run  The comparison is run -1.
 * @property {number} step
 * @property {string} [view]  Without one, it is the picture.
 * @property {string} [logs]  "all" or "leaders", once the reader has chosen.
 * @property {string} [steps]  "all" if the steps that decide nothing are shown too.
 * @property {string} [vote]  "2-0-1": the choice that was predicted at each question, or 0.
 * @property {string} [record]  The one whose explanation is open.
 * @property {string} [ending]  "shown" if that has been asked to give the answer away.
 * @property {string} [chapter]  Of the tour, if the reader came from there.
 * @property {string} [route]  Through the course, if the reader follows one.
 */

const placeKeys = "run step view logs steps vote record ending chapter route".split(" ");
export const views = ["picture", "messages", "source"];

// The playground's frame has no address. It starts from its name, and tells the page around it.
export const framed = location.protocol === "about:";

/**
 * What the address names, or the nearest to it, with a complaint if a name is wrong.
 * @param {Lesson} lesson
 */
export function readAddress({ runs, shown, comparison }) {
  const address = new URLSearchParams((framed ? window.name : location.hash).slice(1));
  const { run: name, step, view, ...rest } = Object.fromEntries(address);
  const names = runs.map((run) => run.name);
  const first = comparison ? -1 : Math.max(0, names.indexOf(shown ?? ""));
  const run = names.includes(name) ? names.indexOf(name) : first;
  const knownView = views.find((each) => each === view);
  /** @type {Place} */
  const place = { ...rest, run, step: parseInt(step) - 1 || 0, view: knownView };
  const known = names.map((each) => `“${each}”`).join(", ") || "none";
  const complaints = [
    name && !names.includes(name) && `There is no run “${name}”. This page has ${known}.`,
    view && !knownView && `There is no view “${view}”. Use ${views.join(", ")}.`,
  ];
  return { place, complaint: complaints.filter(Boolean).join(" ") };
}

let addressTimer = 0;

/**
 * @param {Place} place
 * @param {Run | undefined} run  None for the comparison.
 * @param {boolean} newEntry  Whether the browser's Back should return to the address before it.
 */
export function writeAddress(place, run, newEntry) {
  // An edit changes the number of steps, and whoever is at the verdict wants the new verdict.
  const step = framed && place.step + 1 === run?.steps.length ? 9999 : place.step + 1;
  /** @type {Record<string, any>} */
  const values = { ...place, run: run?.name, step: run && step };
  const keys = placeKeys.filter((key) => values[key] !== undefined);
  const address = `#${new URLSearchParams(keys.map((key) => [key, values[key]]))}`;
  const before = location.hash; // If Back or Forward changes it meanwhile, that address stays.
  const replace = () => location.hash === before && history.replaceState(null, "", address);
  clearTimeout(addressTimer);
  if (framed) parent.postMessage(address, "*");
  else if (newEntry) history.pushState(null, "", address);
  // Browsers refuse to change the address as fast as a held key repeats.
  else addressTimer = setTimeout(replace, 120);
}

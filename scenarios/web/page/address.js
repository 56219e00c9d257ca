// A place in a lesson as an address:
// #run=safe&step=12&view=source&logs=leaders&steps=all&vote=2&record=B&ending=shown.

/** @import {Lesson, Run} from "./data.js" */
/**
 * @typedef {object} Place
 * @property {number} run  The comparison is run -1.
 * @property {number} step
 * @property {string} view
 * @property {string | null} logs  "all" or "leaders", once the reader has chosen.
 * @property {boolean} all  Whether the steps that decide nothing are shown too.
 * @property {string | null} record  The one whose explanation is open.
 * @property {boolean} ending  Whether that has been asked to give the answer away.
 * @property {string | null} chapter  Of the tour, if the reader came from there.
 * @property {string | null} route  Through the course, if the reader follows one.
 *
 * @typedef {Map<number, number>} Votes  For a question's line, the choice that was predicted.
 */

export const views = ["picture", "messages", "source"];

// The playground's frame has no address. It starts from its name, and tells the page around it.
export const framed = location.protocol === "about:";

const questionLines = (/** @type {Run | undefined} */ run) => [
  ...new Set(run?.steps.filter(({ ask }) => ask).map(({ line }) => line)),
];

/**
 * What the address names, or the nearest to it, with a complaint if a name is wrong.
 * @param {Lesson} lesson
 */
export function readAddress({ runs, shown, comparison }) {
  const address = new URLSearchParams((framed ? window.name : location.hash).slice(1));
  const [name, number, view] = ["run", "step", "view"].map((key) => address.get(key));
  const named = runs.findIndex((run) => run.name === name);
  const run = named >= 0 ? named : comparison ? -1 : shown;
  const steps = runs[run]?.steps.length ?? 1;
  /** @type {Place} */
  const place = {
    run,
    step: Math.max(1, Math.min(parseInt(number ?? "") || 1, steps)) - 1,
    view: views.find((known) => known === view) ?? "picture",
    logs: address.get("logs"),
    all: address.get("steps") === "all",
    record: run < 0 ? null : address.get("record"),
    ending: address.has("ending"),
    chapter: address.get("chapter"),
    route: address.get("route"),
  };
  const choices = (address.get("vote") ?? "").split("-").map(Number);
  /** @type {Votes} */
  const votes = new Map();
  for (const [i, line] of questionLines(runs[run]).entries())
    if (choices[i] > 0) votes.set(line, choices[i] - 1);

  const names = runs.map((each) => `“${each.name}”`).join(", ") || "none";
  const complaints = [
    name !== null && named < 0 && `There is no run “${name}”. This page has ${names}.`,
    view !== null && view !== place.view && `There is no view “${view}”. Use ${views.join(", ")}.`,
  ];
  return { place, votes, complaint: complaints.filter(Boolean).join(" ") };
}

/** @param {Place} place @param {Run | undefined} run @param {Votes} votes */
function addressOf({ step, view, logs, all, record, ending, chapter, route }, run, votes) {
  const choices = questionLines(run).map((line) => (votes.get(line) ?? -1) + 1);
  const address = new URLSearchParams(run && { run: run.name, step: `${step + 1}` });
  if (view !== "picture") address.set("view", view);
  if (logs) address.set("logs", logs);
  if (all) address.set("steps", "all");
  if (choices.some(Boolean)) address.set("vote", choices.join("-"));
  if (record !== null) address.set("record", record);
  if (record !== null && ending) address.set("ending", "shown");
  if (chapter) address.set("chapter", chapter);
  if (route) address.set("route", route);
  return `#${address}`;
}

let addressTimer = 0;

/**
 * @param {Place} place
 * @param {Run | undefined} run  None for the comparison.
 * @param {Votes} votes
 * @param {boolean} newEntry  Whether the browser's Back should return to the address before it.
 */
export function writeAddress(place, run, votes, newEntry) {
  const address = addressOf(place, run, votes);
  // An edit changes the number of steps, and whoever is at the verdict wants the new verdict.
  const atEnd = place.step + 1 === run?.steps.length;
  const kept = atEnd ? address.replace(/step=\d+/, "step=9999") : address;
  const write = () =>
    framed
      ? parent.postMessage(kept, "*")
      : history[newEntry ? "pushState" : "replaceState"](null, "", address);
  const before = location.hash; // If Back or Forward changes it meanwhile, that address stays.
  clearTimeout(addressTimer);
  if (newEntry) write();
  // Browsers refuse to change the address as fast as a held key repeats.
  else addressTimer = setTimeout(() => location.hash === before && write(), framed ? 0 : 120);
}

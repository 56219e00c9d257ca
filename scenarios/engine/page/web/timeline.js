// The slider over a run's steps, with its faults, questions and captions marked.
import { html, refill } from "./dom.js";

/** @import {Step} from "./data.js" */

/** @type {Record<string, string>} */
const timelineSigns = {
  fault: "⚡",
  ask: "?",
  reveal: "!",
  say: "•",
  note: "•",
  warning: "⚠",
  verdict: "⚑",
};

/** @param {(step: number) => void} go */
export function makeTimeline(go) {
  const slider = /** @type {HTMLInputElement} */ (
    html("input", {
      type: "range",
      min: 1,
      "aria-label": "Step",
      oninput: () => go(slider.valueAsNumber - 1),
    })
  );
  const marks = html("div.marks");
  /** @type {Step[] | undefined} */
  let marked;

  /** @param {Step[]} steps @param {number} now */
  function show(steps, now) {
    slider.max = `${steps.length}`;
    slider.value = `${now + 1}`;
    if (marked === steps) return;
    marked = steps;
    // Marks that would cover each other move left, if there are few enough to make room.
    const apart = steps.filter(({ kind }) => kind in timelineSigns).length < 30 ? 0.018 : 0;
    const places = steps.map((_, i) => i / (steps.length - 1));
    for (let i = steps.length - 1, limit = 1; i >= 0; i -= 1) {
      if (!(steps[i].kind in timelineSigns)) continue;
      places[i] = Math.min(places[i], limit);
      limit = places[i] - apart;
    }
    const mark = (/** @type {Step} */ { kind, who, text }, /** @type {number} */ i) =>
      kind in timelineSigns &&
      html(
        `button.${kind}`,
        {
          "--at": places[i],
          title: kind === "fault" ? `${who} ${text}` : kind,
          tabindex: -1,
          onclick: () => go(i),
        },
        `${timelineSigns[kind]}\ufe0e`,
      );
    refill(marks, steps.map(mark));
  }
  return { element: html("div.timeline", {}, marks, slider), show };
}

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
  /** @type {Step[]} */
  let steps = [];
  new ResizeObserver(drawMarks).observe(marks);

  /** @param {Step[]} ofRun @param {number} now */
  function show(ofRun, now) {
    slider.max = `${ofRun.length}`;
    slider.value = `${now + 1}`;
    if (steps === ofRun) return;
    steps = ofRun;
    drawMarks();
  }

  function drawMarks() {
    // Marks that would cover each other move apart, if there are few enough to make room.
    const count = steps.filter(({ kind }) => kind in timelineSigns).length;
    const apart = count < 30 ? Math.min(Math.max(0.018, 11 / marks.clientWidth), 0.8 / count) : 0;
    const places = steps.map((_, i) => i / (steps.length - 1));
    for (let i = steps.length - 1, limit = 1; i >= 0; i -= 1) {
      if (!(steps[i].kind in timelineSigns)) continue;
      places[i] = Math.min(places[i], limit);
      limit = places[i] - apart;
    }
    for (let i = 0, limit = 0; i < steps.length; i += 1) {
      if (!(steps[i].kind in timelineSigns)) continue;
      places[i] = Math.max(places[i], limit);
      limit = places[i] + apart;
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

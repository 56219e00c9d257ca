// The slider over a run's steps, with its faults, questions and captions marked.
import { html, refill } from "./dom.js";
import { spreadOut } from "./screen.js";

/** @import {Step} from "./data.js" */

/** For all but a plain event: its mark, and its heading. @type {Record<string, string[]>} */
export const stepKinds = {
  start: ["•", "The question"],
  fault: ["⚡", "⚡\ufe0e Fault or repair"],
  say: ["•", "Now"],
  note: ["•", "Notice"],
  warning: ["⚠", "⚠ Warning"],
  ask: ["?", "? Predict"],
  reveal: ["!", "! Answer"],
  verdict: ["⚑", "⚑ Verdict"],
};

/** @param {(step: number) => void} go */
export function makeTimeline(go) {
  const slider = html("input", { type: "range", min: 1, "aria-label": "Step" });
  slider.oninput = () => go(slider.valueAsNumber - 1);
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
    const marked = [...steps.entries()].filter(([i, { kind }]) => i > 0 && kind in stepKinds);
    // Marks that would cover each other move apart, if there are few enough to make room.
    const wanted = Math.max(0.018, 11 / marks.clientWidth);
    const width = marked.length < 30 ? Math.min(wanted, 0.8 / marked.length) : 0;
    const spans = marked.map(([i]) => ({ left: i / (steps.length - 1), width }));
    const places = spreadOut(spans, 0, 1 + width);
    const buttons = marked.map(([i, { kind, who, text }], n) => {
      const title = kind === "fault" ? `${who} ${text}` : kind;
      const attributes = { "--at": places[n], title, tabindex: -1, onclick: () => go(i) };
      return html(`button.${kind}`, attributes, `${stepKinds[kind][0]}\ufe0e`);
    });
    refill(marks, buttons);
  }
  return { element: html("div.timeline", slider, marks), show };
}

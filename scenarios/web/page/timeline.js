// The slider over a run's steps, with its faults, questions and captions marked.
import { html, refill } from "./dom.js";
import { spreadOut } from "./screen.js";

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

/** @param {import("./player.js").Player} player */
export function drawTimeline(player) {
  const { slider, marks, place, run } = player;
  slider.max = `${run.steps.length}`;
  slider.value = `${place.step + 1}`;
  const marked = [...run.steps.entries()].filter(([i, { kind }]) => i > 0 && kind in stepKinds);
  // Marks that would cover each other move apart, if there are few enough to make room.
  const wanted = Math.max(0.018, 11 / marks.clientWidth);
  const width = marked.length < 30 ? Math.min(wanted, 0.8 / marked.length) : 0;
  const spans = marked.map(([i]) => ({ left: i / (run.steps.length - 1), width }));
  const places = spreadOut(spans, 0, 1 + width);
  const buttons = marked.map(([step, { kind, who, text }], n) => {
    const title = kind === "fault" ? `${who} ${text}` : kind;
    const attributes = { "--at": places[n], title, tabindex: -1 };
    const onclick = () => player.go({ step });
    return html(`button.${kind}`, attributes, { onclick }, `${stepKinds[kind][0]}\ufe0e`);
  });
  refill(marks, buttons);
}

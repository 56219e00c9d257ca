// The one sentence that goes with a step.
import { html, refill, seconds } from "./dom.js";
import { prose, sentence } from "./prose.js";
import { shrinkToFit } from "./screen.js";
import { stepKinds } from "./timeline.js";
import { originButton } from "./widgets.js";

/** @import {Step} from "./data.js" */

/**
 * @param {HTMLElement} caption
 * @param {Step & {smallPrint?: string}} step
 * @param {{choices?: HTMLElement, openSource: () => void}} extras
 */
export function drawCaption(caption, step, { choices, openSource }) {
  const { kind, time } = step;
  const smallPrint = step.smallPrint && html("small.defaults", prose(step.smallPrint));
  const words = html("div.words", html("p", sentence(step)), smallPrint, choices);
  const heading = kind in stepKinds && html("b", stepKinds[kind][1]);
  caption.className = `caption card ${kind}`;
  refill(
    caption,
    html("div.margin.row", heading, html("time", seconds(time))),
    words,
    originButton(
      step,
      openSource,
      { "data-key": "origin", class: "origin row" },
      html("small", "decided in"),
    ),
  );
  // What does not fit in type that a class can read makes the caption taller.
  caption.style.height = "";
  shrinkToFit(words, Math.min(choices ? 1.6 : 1.75, 1 + words.clientWidth / 1000), 1.15);
  const lacking = words.scrollHeight - words.clientHeight;
  if (lacking > 1) caption.style.height = `${caption.offsetHeight + lacking + 2}px`;
}

// The one sentence that goes with a step.
import { html, refill, seconds, verbatim } from "./dom.js";
import { sentence } from "./prose.js";
import { isCompact, shrinkToFit } from "./screen.js";

/** @import {Step} from "./data.js" */

/** @type {Record<string, string>} */
const captionHeadings = {
  start: "The question",
  fault: "⚡\ufe0e Fault",
  say: "Next",
  note: "Notice",
  warning: "⚠ Warning",
  ask: "? Predict",
  reveal: "! Answer",
  verdict: "⚑ Verdict",
};

/**
 * @param {HTMLElement} caption
 * @param {Step} step
 * @param {{choices?: HTMLElement, openSource: () => void}} extras
 */
export function drawCaption(caption, step, { choices, openSource }) {
  const { kind, file, line, time, defaults } = step;
  const words = html(
    "div.words",
    {},
    html("p", {}, sentence(step)),
    defaults && html("p.defaults", verbatim, defaults),
    choices,
  );
  caption.className = `caption ${kind}`;
  refill(
    caption,
    html(
      "div.margin",
      {},
      kind in captionHeadings && html("b", {}, captionHeadings[kind]),
      html("time", {}, seconds(time)),
    ),
    words,
    file &&
      html(
        "button.origin",
        { onclick: openSource, "data-key": "origin" },
        html("small", {}, "decided in"),
        html("span", verbatim, `${file.split("/").at(-1)}:${line}`),
      ),
  );
  // What does not fit in type that a class can read makes the caption taller.
  caption.style.height = "";
  if (isCompact()) shrinkToFit(words, Math.min(1.5, 0.75 + words.clientWidth / 1200), 0.95);
  else shrinkToFit(words, choices ? 1.6 : 1.75, 1.15);
  const lacking = words.scrollHeight - words.clientHeight;
  if (lacking > 1) caption.style.height = `${caption.offsetHeight + lacking + 2}px`;
}

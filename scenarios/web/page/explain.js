// Why a record has its fate, in a few steps. Each leads to its moment in the picture.
import { html, refill, seconds } from "./dom.js";
import { prose, sentence } from "./prose.js";

/** @import {Place} from "./address.js" */
/** @import {Explanation, Run} from "./data.js" */

/** @param {Explanation["steps"]} steps @param {(step: number) => void} go */
export function causeList(steps, go) {
  const item = (/** @type {Explanation["steps"][0]} */ { step, time, who, text }) =>
    html(
      "li",
      {},
      html(
        "button",
        { onclick: () => go(step) },
        html("span", {}, sentence({ who, text })),
        html("time", {}, seconds(time)),
      ),
    );
  return html("ol.causes", {}, steps.map(item));
}

/**
 * Opens, redraws or closes the dialog. While a prediction is open, it tells only what has happened
 * so far.
 * @param {HTMLDialogElement} dialog
 * @param {Run} run
 * @param {Place} place
 * @param {(change: Partial<Place>) => void} go
 */
export function drawExplanation(dialog, run, { record, ending, step: now }, go) {
  if (record === null) {
    dialog.close();
    return refill(dialog);
  }
  const whole = ending || !run.steps.some(({ kind }, i) => kind === "reveal" && i > now);
  // One label may have been sent to several topics.
  const found = run.explanations.filter(({ label }) => label === record);
  const account = (/** @type {Explanation} */ { fate, steps }) => {
    const told = steps.filter(({ step }) => whole || step <= now);
    return [
      html("h2", {}, prose(whole ? fate : `${record}, so far`)),
      told.length > 0
        ? causeList(told, (step) => go({ step, view: "picture" }))
        : html("p", {}, "Nothing important has happened to it yet."),
    ];
  };
  refill(
    dialog,
    html("button.icon", { onclick: () => go({}), "aria-label": "Close", "data-key": "close" }, "✕"),
    found.flatMap(account),
    found.length === 0 &&
      html(
        "p",
        {},
        "A page of so many records explains only some. ",
        html("code", {}, "minikafka explain"),
        " can explain any record.",
      ),
    found.length > 0 &&
      !whole &&
      html(
        "button.show-end",
        { onclick: () => go({ record, ending: true }), "data-key": "close" },
        "Show how it ends",
      ),
  );
  if (!dialog.open) dialog.showModal();
}

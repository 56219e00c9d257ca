// Why a record has its fate, in a few steps. Each leads to its moment in the picture.
import { framed } from "./address.js";
import { html, refill } from "./dom.js";
import { prose } from "./prose.js";
import { stepList } from "./report.js";

/** @import {Place} from "./address.js" */
/** @import {Explanation, Run} from "./data.js" */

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
    const told = steps.filter(({ step }) => whole || Number(step) <= now);
    return [
      html("h2", prose(whole ? fate : `${record}, so far`)),
      told.length > 0
        ? stepList(told, ({ step }) => go({ step, view: "picture" }))
        : html("p", "Nothing important has happened to it yet."),
    ];
  };
  const explainer = framed ? "The button Explain" : html("code", "minikafka explain");
  refill(
    dialog,
    html("button.icon", { onclick: () => go({}), "aria-label": "Close", "data-key": "close" }, "✕"),
    found.flatMap(account),
    found.length === 0 &&
      html("p", "A page of so many records explains only some. ", explainer, " can explain any."),
    found.length > 0 &&
      !whole &&
      html(
        "button.link",
        { onclick: () => go({ record, ending: true }), "data-key": "close" },
        "Show how it ends",
      ),
  );
  if (!dialog.open) dialog.showModal();
}

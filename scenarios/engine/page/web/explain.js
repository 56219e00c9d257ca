// Why a record has its fate, in a few steps. Each leads to its moment in the picture.
import { html, refill, seconds } from "./dom.js";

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
        html("span", {}, html("b", {}, who), ` ${text}`),
        html("time", {}, seconds(time)),
      ),
    );
  return html("ol.causes", {}, steps.map(item));
}

/**
 * While a prediction is open, only what has happened so far is told.
 * @param {{run: Run, now: number, go: (step: number) => void}} where
 * @param {string} label
 */
export function openExplanation({ run, now, go }, label) {
  const dialog = /** @type {HTMLDialogElement} */ (
    html("dialog.explanation", { onclose: () => dialog.remove() })
  );
  // One label may have been sent to several topics.
  const found = run.explanations.filter((explanation) => explanation.label === label);
  const jump = (/** @type {number} */ step) => {
    dialog.close();
    go(step);
  };
  const draw = (/** @type {boolean} */ whole) => {
    const account = (/** @type {Explanation} */ { fate, steps }) => {
      const told = steps.filter(({ step }) => whole || step <= now);
      return [
        html("h2", {}, whole ? fate : `${label}, so far`),
        told.length > 0
          ? causeList(told, jump)
          : html("p", {}, "Nothing important has happened to it yet."),
      ];
    };
    refill(
      dialog,
      html(
        "button.icon",
        { onclick: () => dialog.close(), "aria-label": "Close", "data-key": "close" },
        "✕",
      ),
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
          { onclick: () => draw(true), "data-key": "close" },
          "Show how it ends",
        ),
    );
  };
  draw(!run.steps.some(({ kind }, i) => kind === "reveal" && i > now));
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
}

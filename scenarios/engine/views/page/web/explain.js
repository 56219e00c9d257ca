// Why a record fared as it did, in a few steps. Each leads to its moment on the stage.
import { chip } from "./chips.js";
import { html, refill, seconds } from "./dom.js";

/** @import {Explanation, Lesson, Run} from "./data.js" */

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
 * @param {{lesson: Lesson, run: Run, now: number, go: (step: number) => void}} where
 * @param {string} label
 */
export function openExplanation({ lesson, run, now, go }, label) {
  const dialog = /** @type {HTMLDialogElement} */ (html("dialog.explanation", { onclose: () => dialog.remove() }));
  const found = run.explanations.find((explanation) => explanation.label === label);
  const jump = (/** @type {number} */ step) => {
    dialog.close();
    go(step);
  };
  const draw = (/** @type {boolean} */ whole) =>
    refill(
      dialog,
      html(
        "header",
        {},
        chip({ text: label, plain: true }),
        html("h2", {}, found && whole ? found.fate : "So far"),
        html("button.icon", { onclick: () => dialog.close(), "aria-label": "Close", "data-key": "close" }, "✕"),
      ),
      found
        ? causeList(found.steps.filter(({ step }) => whole || step <= now), jump)
        : html("p", {}, "This run has too many records to explain each here. Run ", html("code", {}, `minikafka explain ${lesson.name} ${label}`)),
      found && !whole && html("button.spoil", { onclick: () => draw(true), "data-key": "close" }, "Show how it ends"),
    );
  draw(!run.steps.some(({ kind }, i) => kind === "reveal" && i > now));
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
}

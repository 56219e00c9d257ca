// Runs side by side: how each ended, and the step at which it first differs.
import { html, refill, seconds, shrinkToFit } from "./dom.js";

/** @import {Column, Lesson} from "./data.js" */

/**
 * @param {HTMLElement} panel
 * @param {Lesson} lesson
 * @param {(run: number, step: number) => void} open
 */
export function drawComparison(panel, { title, comparison, runs }, open) {
  const { head = [], columns = [] } = comparison ?? {};
  const ran = columns.filter(({ run }) => run >= 0);

  const heading = (/** @type {Column} */ { heading, run }) => {
    const lines = heading.join("\n");
    return html("th", {}, run < 0 ? lines : html("button", { onclick: () => open(run, 0) }, lines));
  };
  const row = (/** @type {string} */ about, /** @type {number} */ i) => {
    const differs = ran.some(({ cells }) => cells[i] !== ran[0].cells[i]);
    const cell = (/** @type {Column} */ { run, cells, refusal, surprises }) => {
      if (run < 0)
        return (
          i === 0 &&
          html("td.refused", { rowspan: head.length + 1 }, html("b", {}, "✗ refused\n"), refusal)
        );
      const bad = surprises.includes(i);
      return html(bad ? "td.surprise" : "td", {}, bad && "⚠ ", cells[i]);
    };
    return html(differs ? "tr.differs" : "tr", {}, html("th", {}, about), columns.map(cell));
  };
  const parting = (/** @type {Column} */ { run, parting, ends_early }) => {
    const step = runs[run].steps[parting];
    if (!step) return html("td", {}, ends_early ? "nothing more happens" : "no step differs");
    const words = [
      html("time", {}, seconds(step.time)),
      " ",
      html("b", {}, step.who),
      ` ${step.text}`,
    ];
    return html("td", {}, html("button", { onclick: () => open(run, parting) }, words));
  };
  refill(
    panel,
    html(
      "table",
      {},
      html("caption", {}, title),
      html("thead", {}, html("tr", {}, html("td"), columns.map(heading))),
      html(
        "tbody",
        {},
        (head.length > 0 ? head : [""]).map(row),
        html("tr.parting", {}, html("th", {}, "first difference"), ran.map(parting)),
      ),
    ),
  );
  shrinkToFit(panel, 1.5, 0.8);
}

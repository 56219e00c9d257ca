// How a run ended: the table of fates, and beside it why the first surprise came about.
import { chip } from "./chips.js";
import { html, refill, verbatim } from "./dom.js";
import { drawPlot } from "./plot.js";
import { drawReport, stepList } from "./report.js";
import { shrinkToFit } from "./screen.js";

/** @import {Run, Verdict} from "./data.js" */

/** @param {Verdict} verdict */
function faultList({ faults, more_faults }) {
  const item = (/** @type {Verdict["faults"][0]} */ { line, text, fired }) =>
    html(
      "span",
      { title: `line ${line}` },
      html("span", verbatim, `⚡\ufe0e\u00a0${text}`),
      !fired && html("b.surprising", " (did not fire)"),
    );
  return html(
    "p.faults.row.small.soft",
    faults.map(item),
    more_faults > 0 && `and ${more_faults} more`,
  );
}

/** @param {HTMLElement} panel @param {Run} run @param {import("./report.js").Jump} jump */
export function drawVerdict(panel, { verdict, explanations }, jump) {
  const why = explanations.find(({ label }) => label === verdict.surprise);
  const title = why && html("h2", "How it happened to ", chip({ text: why.label }, "", 28));
  refill(
    panel,
    html("div.fates", drawReport(verdict.report), faultList(verdict)),
    why && html("div.why", title, stepList(why.steps, jump)),
    verdict.plots.length > 0 && html("div", verdict.plots.map(drawPlot)),
  );
  shrinkToFit(panel, 1.5);
}

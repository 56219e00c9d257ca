// The panels that hold reports: how a run ended, runs side by side, and why a record has its fate.
import { framed } from "./address.js";
import { chip } from "./chips.js";
import { html, refill, verbatim } from "./dom.js";
import { drawPlot } from "./plot.js";
import { prose } from "./prose.js";
import { drawReport, stepList } from "./report.js";
import { shrinkToFit, tooWide } from "./screen.js";
import { iconButton } from "./widgets.js";

/** @import {Player} from "./player.js" */

/**
 * The table of fates, and beside it why the first surprise came about.
 * @param {HTMLElement} panel
 * @param {Player} player
 */
export function drawVerdict(panel, { run: { verdict, explanations }, jump }) {
  const faults = verdict.faults.map(({ line, text, fired }) => {
    const words = html("span", verbatim, `⚡\ufe0e\u00a0${text}`);
    const remark = !fired && html("b.bad", " (did not fire)");
    return html("span", { title: `line ${line}` }, words, remark);
  });
  const more = verdict.more_faults > 0 && `and ${verdict.more_faults} more`;
  const why = explanations.find(({ surprising }) => surprising);
  const title = why && html("h2", "How it happened to ", chip({ text: why.label }, "", 28));
  refill(
    panel,
    html("div.fates", drawReport(verdict.report), html("small.faults.row", faults, more)),
    why && html("div.why", title, stepList(why.steps, jump)),
    verdict.plots.length > 0 && html("div", verdict.plots.map(drawPlot)),
  );
  shrinkToFit(panel, 1.5);
}

/**
 * How each run ended, and the steps at which they first differ.
 * @param {HTMLElement} panel
 * @param {Player} player
 */
export function drawComparison(panel, { lesson: { title, comparison = [] }, jump }) {
  for (let columns = 8; columns > 0; columns -= 1) {
    refill(panel, html("h2", prose(title)), drawReport(comparison, jump, columns));
    shrinkToFit(panel, 1.5, 0.95);
    if (!tooWide(panel)) return;
  }
}

/**
 * Opens, redraws or closes the dialog. While a prediction is open, it tells only what has happened
 * so far. Each step leads to its moment in the picture.
 * @param {Player} player
 */
export function drawExplanation(player) {
  const { explanation: dialog, run, place, jump } = player;
  const { record } = place;
  if (record === undefined || place.run < 0) return dialog.close();
  const whole = place.ending || !run.steps.slice(place.step + 1).some((at) => at.kind === "reveal");
  // One label may have been sent to several topics.
  const found = run.explanations.filter(({ label }) => label === record);
  const accounts = found.flatMap(({ fate, steps }) => {
    const told = steps.filter(({ entry }) => whole || entry <= player.step.entry);
    const nothing = html("p", "Nothing important has happened to it yet.");
    const title = html("h2", prose(whole ? fate : `${record}, so far`));
    return [title, told.length > 0 ? stepList(told, jump) : nothing];
  });
  const explainer = framed ? "The button Explain" : html("code", "minikafka explain");
  const why = ["A page of so many records explains only some. ", explainer, " can explain any."];
  const reveal = { onclick: () => player.go({ record, ending: "shown" }), "data-key": "Close" };
  const ending = !whole && html("button.link", reveal, "Show how it ends");
  const close = iconButton("Close", "✕", () => player.go({}));
  refill(dialog, close, found.length > 0 ? [...accounts, ending] : html("p", why));
  dialog.showModal();
}

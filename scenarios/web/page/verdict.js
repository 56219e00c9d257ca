// How a run ended: the table of fates, and beside it why the first surprise came about.
import { chip } from "./chips.js";
import { html, refill, verbatim } from "./dom.js";
import { causeList } from "./explain.js";
import { prose } from "./prose.js";
import { shrinkToFit } from "./screen.js";

/** @import {Run, Verdict} from "./data.js" */

/** @param {Verdict} verdict */
function fateTable({ head, rows, record_column, fate_column }) {
  const row = (
    /** @type {Verdict["rows"][0]} */ { cells, label, single, surprise, surprising_cells },
  ) => {
    const cell = (/** @type {string} */ text, /** @type {number} */ i) => {
      if (i === record_column)
        return html("td.subject", verbatim, single ? chip({ text: label }, "", 28) : text);
      const surprising = surprising_cells.includes(i);
      return html(
        `td.${i === fate_column ? "fate" : ""}.${surprising ? "surprising" : ""}`,
        { "data-head": head[i] },
        surprising && "⚠\u00a0",
        prose(text),
      );
    };
    return html(surprise ? "tr.surprise" : "tr", {}, cells.map(cell));
  };
  return html(
    "table",
    {},
    html(
      "thead",
      {},
      html(
        "tr",
        {},
        head.map((text) => html("th", {}, prose(text))),
      ),
    ),
    html("tbody", {}, rows.map(row)),
  );
}

/** @param {Verdict} verdict */
function faultList({ faults, more_faults }) {
  const item = (/** @type {Verdict["faults"][0]} */ { line, text, fired }) =>
    html(
      "span",
      { title: `line ${line}` },
      html("span", verbatim, `⚡\ufe0e\u00a0${text}`),
      !fired && html("b.surprising", {}, " (did not fire)"),
    );
  return html("p.faults", {}, faults.map(item), more_faults > 0 && `and ${more_faults} more`);
}

/** @param {HTMLElement} panel @param {Run} run @param {(step: number) => void} go */
export function drawVerdict(panel, { verdict, explanations }, go) {
  const label = verdict.rows.find(({ surprise }) => surprise)?.label;
  const why = explanations.find((explanation) => explanation.label === label);
  refill(
    panel,
    html(
      "div.fates",
      {},
      verdict.rows.length > 0 && fateTable(verdict),
      verdict.more_rows > 0 &&
        html("p.unseen", {}, `${verdict.more_rows} more rows: see run --json`),
      faultList(verdict),
      verdict.failures.map((text) => html("p.failure", {}, prose(`✗ ${text}`))),
    ),
    why &&
      html(
        "div.why",
        {},
        html("h2", {}, "How it happened to ", chip({ text: why.label }, "", 28)),
        causeList(why.steps, go),
      ),
  );
  shrinkToFit(panel, 1.5);
}

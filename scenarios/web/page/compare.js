// Runs side by side: how each ended, and the steps at which they first differ.
import { html, refill, seconds, verbatim } from "./dom.js";
import { prose, sentence } from "./prose.js";
import { shrinkToFit, tooWide } from "./screen.js";

/** @import {Column, Comparison, Lesson, Parting} from "./data.js" */
/** @typedef {(run: number, step: number) => void} Open */

/** The keys and the values of "KEY=VALUE" texts. @param {string[]} overrides */
export const keysAndValues = (overrides) => [
  overrides.map((text) => text.slice(0, text.indexOf("="))),
  overrides.map((text) => text.slice(text.indexOf("=") + 1)),
];

/** @param {Comparison} comparison @param {Column[]} shown @param {Open} open */
function outcomeTable({ head, columns }, shown, open) {
  const ran = columns.filter(({ run }) => run >= 0);
  // Only under --vary has the first run overrides. Then their keys are written once, at the left.
  const [keys] = keysAndValues(columns[0].overrides);
  const heading = (/** @type {Column} */ { name, overrides, run }) => {
    const words =
      keys.length > 0
        ? [keysAndValues(overrides)[1].join("\n")]
        : [name, html("small", {}, overrides.join("\n"))];
    return html(
      "th",
      verbatim,
      run < 0 ? words : html("button", { onclick: () => open(run, 0) }, words),
    );
  };
  const row = (/** @type {string} */ about, /** @type {number} */ i) => {
    const differs = ran.some(({ cells }) => cells[i] !== ran[0].cells[i]);
    const cell = (/** @type {Column} */ { run, cells, surprises }) => {
      if (run < 0) return html("td.refused", {}, i === 0 && "✗ refused");
      const bad = surprises.includes(i);
      const text = cells[i].replace(/ (m?s)$/, "\u00a0$1");
      return html(bad ? "td.surprise" : "td", {}, bad && "⚠\u00a0", prose(text));
    };
    return html(differs ? "tr.differs" : "tr", {}, html("th", {}, prose(about)), shown.map(cell));
  };
  return html(
    "table",
    {},
    html("thead", {}, html("tr", {}, html("th", verbatim, keys.join("\n")), shown.map(heading))),
    html("tbody", {}, (head.length > 0 ? head : [""]).map(row)),
  );
}

/** @param {Parting} parting @param {Lesson} lesson @param {Open} open */
function partingRow({ runs, time, who, text }, lesson, open) {
  const link = (/** @type {Parting["runs"][0]} */ { run, step }) =>
    html("button", { onclick: () => open(run, step), ...verbatim }, lesson.runs[run].name);
  return html(
    `li.${runs[0].run === 0 ? "first" : ""}`,
    {},
    html("span.runs", {}, runs.map(link)),
    html("time", {}, time >= 0 && seconds(time)),
    html("span.step", {}, sentence({ who, text })),
  );
}

/**
 * @param {HTMLElement} panel
 * @param {Lesson} lesson
 * @param {Open} open
 * @param {number} most  Columns in one table.
 */
export function drawComparison(panel, lesson, open, most = 8) {
  const comparison = /** @type {Comparison} */ (lesson.comparison);
  const { conditions, columns, partings_title, partings, remarks } = comparison;
  // More columns than fit side by side go into tables of equal size.
  const tables = Math.ceil(columns.length / most);
  const each = Math.ceil(columns.length / tables);
  const said = (/** @type {boolean} */ wanted) =>
    remarks
      .filter(({ bad }) => bad === wanted)
      .map(({ text }) => html(wanted ? "p.failure" : "p", {}, prose(text)));
  refill(
    panel,
    html("h2", {}, prose(lesson.title)),
    html(
      "div.notes",
      {},
      conditions.map((text) => html("p", {}, prose(text))),
      said(true),
    ),
    Array.from({ length: tables }, (_, i) =>
      outcomeTable(comparison, columns.slice(i * each, (i + 1) * each), open),
    ),
    html(
      "div.notes",
      {},
      html("h3", {}, partings_title),
      html(
        "ol.partings",
        {},
        partings.map((parting) => partingRow(parting, lesson, open)),
      ),
      said(false),
    ),
  );
  shrinkToFit(panel, 1.5, 0.95);
  if (tooWide(panel) && each > 1) drawComparison(panel, lesson, open, each - 1);
}

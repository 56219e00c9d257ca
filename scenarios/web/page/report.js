// Draws the paragraphs, tables and steps of any report. views/reports/report_writer.h describes them.
import { chip } from "./chips.js";
import { html, seconds, verbatim } from "./dom.js";
import { prose, sentence } from "./prose.js";

/** @import {Block, Table, TableCell, TableRow, ToldStep} from "./data.js" */
/** @typedef {(entry: number, run?: number) => void} Jump  To the picture of a story's entry. */

/** @param {TableCell} cell @param {string} heading  A phone shows it beside the cell. */
function tableCell({ text, surprising, kind, record, note }, heading) {
  if (kind === "subject") {
    const subject = record === null ? text : chip({ text: record }, "", 28);
    return html("td.subject", verbatim, subject, note && html("small", ` ${note}`));
  }
  const sign = surprising ? "⚠\u00a0" : kind === "refused" && "✗\u00a0";
  const words = prose(text.replace(/ (m?s)$/, "\u00a0$1"));
  const classes = `${kind}.${surprising ? "surprising" : ""}`;
  return html(`td.${classes}`, { "data-head": heading }, sign, words);
}

/** @param {Table} table @param {number[]} columns  Those to draw. @param {Jump | undefined} jump */
function tableOf({ head, body, side_by_side }, columns, jump) {
  const title = (/** @type {number} */ i) => head.map(({ cells }) => cells[i].text).join("\n");
  const heading = (/** @type {number} */ i) => {
    if (!side_by_side) return html("th", html("small", prose(title(i))));
    const { run, note } = head[0].cells[i];
    const words = [title(i), note && html("div.small.soft", note.replaceAll(" ", "\n"))];
    const link = run !== null && html("button.link", { onclick: () => jump?.(0, run) }, words);
    return html("th", verbatim, link || words);
  };
  const row = (/** @type {TableRow} */ { cells, style }) => {
    const cell = (/** @type {number} */ i) =>
      side_by_side && i === 0
        ? html("th.right", prose(cells[i].text))
        : tableCell(cells[i], title(i));
    const look = style === "bad" ? "tinted" : side_by_side && style === "plain" ? "soft" : style;
    return html(`tr.${look}`, columns.map(cell));
  };
  const headings = html("thead", html("tr", columns.map(heading)));
  return html("table", headings, html("tbody", body.map(row)));
}

/**
 * More columns than fit side by side go into tables of equal size.
 * @param {Table} table
 * @param {Jump | undefined} jump
 * @param {number} most
 */
function tablesOf(table, jump, most) {
  const [names, ...others] = table.head[0].cells.keys();
  const count = table.side_by_side ? Math.ceil(others.length / most) : 1;
  const each = Math.ceil(others.length / count);
  return Array.from({ length: count }, (_, i) =>
    tableOf(table, [names, ...others.slice(i * each, (i + 1) * each)], jump),
  );
}

/**
 * A step leads to its picture, in each run that takes it, if the page has pictures.
 * @param {ToldStep[]} steps
 * @param {Jump} [jump]
 */
export function stepList(steps, jump) {
  const link = (/** @type {ToldStep["runs"][0]} */ { name, run, entry }) =>
    html("button.link", { onclick: () => jump?.(entry, run) }, verbatim, name);
  const items = steps.map(({ time, who, text, fault, origin, entry, runs }) => {
    const source = origin && html("div.small.soft", verbatim, origin);
    const parts = [
      runs.length > 0 && html("span.runs.row", runs.map(link)),
      html("span.step", sentence({ who, text }), source),
      html("time.small", time !== null && seconds(time)),
    ];
    const button = jump && !runs.length && html("button", { onclick: () => jump(entry) }, parts);
    const row = button || html(fault ? "div.bad" : "div", parts);
    return html(runs[0]?.run === 0 ? "li.first" : "li", row);
  });
  return html(`ol.steps.${steps[0]?.runs.length > 0 ? "partings" : "causes"}`, items);
}

/**
 * @param {Block[]} blocks
 * @param {Jump} [jump]
 * @param {number} most  Columns of runs in one table.
 */
export function drawReport(blocks, jump, most = 8) {
  const drawn = blocks.flatMap(({ gap, table, steps, line, paragraph, style }) => {
    if (gap) return html("div.space");
    if (table) return tablesOf(table, jump, most);
    if (steps) return stepList(steps, jump);
    const text = paragraph ?? line ?? "";
    const [words, indent] = [text.trimStart(), text.search(/\S|$/)];
    // An indented line is part of a script, a command or a list.
    const content = line && indent > 0 ? html("code", words) : prose(words);
    return html(`p.${style === "faint" ? "soft" : style}`, { "--indent": indent }, content);
  });
  return html("div.report", drawn);
}

// Draws what each producer has paid. Each line of the scale is ten times the one before it.
import { html, verbatim } from "./dom.js";

/** @param {import("./data.js").Plot} plot */
export function drawPlot({ title, has_bars, axis, rows }) {
  const powers = axis.split(/ +/).slice(0, -1);
  const shape = { "--decades": powers.length, "--columns": axis.lastIndexOf(" ") + 1 };
  const number = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
  const mark = (/** @type {number} */ at) => html(has_bars ? "i.bar" : "i", { "--at": at });
  const small = (/** @type {string} */ text) => html("small", text);
  const lines = rows.flatMap(({ producer, median, columns }) => [
    html("span", verbatim, producer),
    html("b.right", number.format(median)),
    html("span.scale", columns.map(mark)),
  ]);
  const about = html("p.wide", html("b", title), ". Each line is ten times the one before it.");
  const headings = [small(""), small(has_bars ? "" : "median")];
  return html("figure.plot", shape, about, headings, html("span.axis", powers.map(small)), lines);
}

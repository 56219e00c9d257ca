// Draws what each producer has paid. Each line of the scale is ten times the one before it.
import { html, verbatim } from "./dom.js";

/** @param {import("./data.js").Plot} plot */
export function drawPlot({ title, bars, rows }) {
  const decadesOf = rows.flatMap(({ values }) => [values[0], values.at(-1) ?? 1]).map(Math.log10);
  const lowest = Math.floor(Math.min(...decadesOf));
  const decades = Math.max(0, Math.floor(Math.max(...decadesOf)) + 1 - lowest);
  const at = (/** @type {number} */ value) => ({ "--at": (Math.log10(value) - lowest) / decades });
  const number = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
  const row = (/** @type {(typeof rows)[0]} */ { name, values }) => [
    html("span", verbatim, name),
    html("b", number.format(values[Math.floor(values.length / 2)])),
    html(
      "span.scale",
      [...new Set(values)].map((value) => html(bars ? "i.bar" : "i", at(value))),
    ),
  ];
  const powers = Array.from({ length: decades }, (_, i) => 10 ** (lowest + i));
  const axis = powers.map((power) => html("small", number.format(power)));
  return html(
    "figure.plot",
    { "--decades": decades },
    html("p", html("b", title), ". Each line is ten times the one before it."),
    [html("span"), html("small", bars ? "" : "median"), html("span.axis", axis)],
    rows.flatMap(row),
  );
}

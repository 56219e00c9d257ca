// The last minutes of the topic that is shown, with a line at each fault and each election.
import { html, inDigits, seconds, svg } from "./dom.js";

/** @import {FeedStep, Live} from "./data.js" */

// In the order of a sample's numbers, after its time.
const chartTitles = ["acked records/s", "ack latency, max ms", "consumer lag", "smallest ISR"];
const chartSeconds = { fewest: 60, most: 300 };

/** @param {Live["history"]} samples @param {FeedStep[]} steps */
export function drawCharts(samples, steps) {
  const end = samples.at(-1)?.[0] ?? 0;
  const known = end - (samples[0]?.[0] ?? 0);
  const span = Math.min(Math.max(known, 1000 * chartSeconds.fewest), 1000 * chartSeconds.most);
  const across = (/** @type {number} */ time) => 100 - (100 * (end - time)) / span;
  const marked = steps.filter((step) => step.marked && across(step.time) >= 0);
  const mark = (/** @type {FeedStep} */ { time, who, text, kind }) => {
    const line = { class: kind === "fault" ? "fault" : "election" };
    const title = svg("title", `${seconds(time)}: ${who} ${text}`);
    return svg("path", line, { d: `M${Math.min(100, across(time))} 0v100` }, title);
  };

  const chart = (/** @type {string} */ title, /** @type {number} */ index) => {
    const values = samples.map((sample) => sample[index + 1]);
    const top = Math.max(1, ...values);
    // Where nothing was measured, the line has a gap.
    const points = values.map((value, i) => {
      const place = `${across(samples[i][0])} ${97 - (90 * value) / top}`;
      return value < 0 ? "" : values[i - 1] >= 0 ? `L${place}` : `M${place}h0`;
    });
    const [last = -1] = values.slice(-1);
    const frame = { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img" };
    const line = svg("path", { class: "values", d: points.join("") });
    return html(
      "figure.card",
      html("figcaption.wide", `${title} `, html("b", last < 0 ? "–" : inDigits(last))),
      html("small.right", `${inDigits(top)}\n0`),
      svg("svg", frame, { "aria-label": title }, marked.map(mark), line),
    );
  };
  const legend = `The last ${Math.round(span / 1000)} s. A solid line is a fault, and a dotted one an election.`;
  return [...chartTitles.map(chart), html("p.wide.soft", legend)];
}

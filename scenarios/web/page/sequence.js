// The frames so far as a sequence diagram. Choosing one shows its decoded fields.
import { html, nodeTitle, refill, seconds, verbatim } from "./dom.js";
import { prose } from "./prose.js";

/** @import {Message, Run} from "./data.js" */

const mostRows = 120;
const momentMillis = 5;
/** @type {Record<string, string>} */
const arrowHeads = { lost: "✗", held: "‖" };

/**
 * The step that shows a message: the one that set it off, or else the next.
 * @param {Run} run
 * @param {Message} message
 */
function stepOf(run, message) {
  const { kind, time } = run.steps[message.after];
  return message.after + (kind === "event" && message.time - time <= momentMillis ? 0 : 1);
}

// name=value, in a line of decoded fields.
const fieldPair = /(\w+)=((?<=values=).*|".*?"(?= \w+=|$)|\(.*?\)|\S*)/g;

/** @param {Message} message */
function decoded({ title, from, to, time, fate, fields }) {
  const structs = fields.map((text) => {
    const pairs = [...text.matchAll(fieldPair)];
    const members = pairs.map(([, name, value]) => html("p", `${name} `, html("b", value)));
    const depth = { "--depth": Math.max(0, text.search(/\S/)) / 2 };
    const heading = html("h3.accent", /^\s+(\w+):/.exec(text)?.[1]);
    return html("div.struct", depth, verbatim, heading, members);
  });
  const route = prose(`${nodeTitle(from)} → ${nodeTitle(to)}, at ${seconds(time)}`);
  const outcome = fate !== "passed" && html("b", `: ${fate}`);
  return [html("h2", verbatim, title), html("p", route, outcome), ...structs];
}

/** @param {HTMLElement} panel @param {Run} run @param {number} now  The step. */
export function drawSequence(panel, run, now) {
  const rank = (/** @type {string} */ kind) =>
    ["producer", "broker", "controller"].indexOf(kind) + 1 || 4;
  const involved = new Set(run.messages.flatMap(({ from, to }) => [from, to]));
  const lanes = (run.steps.at(-1)?.full_scene.nodes ?? [])
    .filter(({ name, kind }) => involved.has(name) || kind === "broker")
    .sort((a, b) => rank(a.kind) - rank(b.kind))
    .map(({ name }) => name);
  const hint = "Choose a message to see its fields.";
  const fields = html("aside.fields.card.soft", { tabindex: 0 }, hint);

  const arrow = (/** @type {Message} */ message) => {
    const [from, to] = [lanes.indexOf(message.from), lanes.indexOf(message.to)];
    const onclick = () => {
      panel.querySelector("[aria-current]")?.removeAttribute("aria-current");
      row.setAttribute("aria-current", "true");
      refill(fields, decoded(message));
    };
    const way = `${message.request ? "request" : "response"}.${to < from ? "leftward" : ""}`;
    const words = `${message.fate === "passed" ? "" : `${message.fate}: `}${message.summary}`;
    const row = html(
      `button.message.${message.fate}.${way}.${stepOf(run, message) === now ? "now" : ""}`,
      { onclick, "--from": Math.min(from, to), "--span": Math.abs(from - to) },
      html("span.words", verbatim, words),
      html("span.wire.right", { "aria-hidden": "true" }, arrowHeads[message.fate] ?? "▶\ufe0e"),
    );
    return row;
  };

  const hasLanes = (/** @type {Message} */ { from, to }) =>
    from !== to && lanes.includes(from) && lanes.includes(to);
  const sent = run.messages.filter((message) => stepOf(run, message) <= now && hasLanes(message));
  const afterStep = Map.groupBy(sent.slice(-mostRows), ({ after }) => after);
  const rows = run.steps
    .slice(0, now + 1)
    .flatMap(({ kind, who, text }, i) => [
      ...(kind === "fault" ? [html("div.fault-row.bad.tinted", prose(`⚡ ${who} ${text}`))] : []),
      ...(afterStep.get(i) ?? []).map(arrow),
    ])
    .slice(-mostRows);

  const ended = run.more_messages && now > (run.messages.at(-1)?.after ?? 0);
  const rest =
    ended && html("p.unseen.soft", "Later frames are left out; run --wire prints them all.");
  const scroller = html("div.rows", rows, rest);
  const heads = lanes.map((name) => html("h2.card", { title: name }, verbatim, nodeTitle(name)));
  const shape = { "--lanes": Math.max(1, lanes.length) };
  refill(panel, html("div.diagram", shape, html("div.lanes", heads), scroller), fields);
  rows.findLast((row) => row.matches("button"))?.click();
  scroller.scrollTop = scroller.scrollHeight;
}

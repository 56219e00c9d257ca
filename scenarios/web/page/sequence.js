// The frames so far as a sequence diagram. Choosing one shows its decoded fields.
import { html, nodeTitle, refill, seconds, verbatim } from "./dom.js";
import { prose } from "./prose.js";

/** @import {Message, Run} from "./data.js" */

const mostRows = 120;
const momentMillis = 5;

/**
 * The step that shows a message: the one that set it off, or else the next.
 * @param {Run} run
 * @param {Message} message
 */
function stepOf(run, message) {
  const { kind, time } = run.steps[message.after];
  return message.after + (kind === "event" && message.time - time <= momentMillis ? 0 : 1);
}

/** Cuts a line of decoded fields, to set its values in bold type. @param {string} line */
function pairsIn(line) {
  return [...line.matchAll(/(\w+)=((?<=values=).*|".*?"(?= \w+=|$)|\(.*?\)|\S*)/g)].map(
    ([, name, value]) => ({ name, value }),
  );
}

/** @param {Message} message */
function decoded(message) {
  const line = (/** @type {string} */ text) =>
    html(
      "div.struct",
      { "--depth": Math.max(0, text.search(/\S/)) / 2, ...verbatim },
      html("h3", {}, /^\s+(\w+):/.exec(text)?.[1]),
      pairsIn(text).map(({ name, value }) =>
        html("span.pair", {}, `${name} `, html("b", {}, value)),
      ),
    );
  const { api, request, version, from, to, time, fate } = message;
  return [
    html("h2", verbatim, `${api} ${request ? "request" : "response"} v${version}`),
    html(
      "p",
      {},
      prose(`${nodeTitle(from)} → ${nodeTitle(to)}, at ${seconds(time)}`),
      fate !== "passed" && html("b", {}, `: ${fate}`),
    ),
    message.fields.map(line),
  ].flat();
}

/** @param {HTMLElement} panel @param {Run} run @param {number} now  The step. */
export function drawSequence(panel, run, now) {
  const rank = (/** @type {string} */ kind) =>
    ["producer", "broker", "controller"].indexOf(kind) + 1 || 4;
  const involved = new Set(run.messages.flatMap(({ from, to }) => [from, to]));
  const lanes = (run.steps.at(-1)?.scene.nodes ?? [])
    .filter(({ name, kind }) => involved.has(name) || kind === "broker")
    .sort((a, b) => rank(a.kind) - rank(b.kind))
    .map(({ name }) => name);
  const fields = html(
    "aside.fields",
    { tabindex: 0 },
    html("p", {}, "Choose a message to see its fields."),
  );

  const arrow = (/** @type {Message} */ message) => {
    const [from, to] = [lanes.indexOf(message.from), lanes.indexOf(message.to)];
    const onclick = () => {
      panel.querySelector("[aria-current]")?.removeAttribute("aria-current");
      row.setAttribute("aria-current", "true");
      refill(fields, decoded(message));
    };
    const classes = [
      message.fate,
      message.request ? "request" : "response",
      to < from ? "leftward" : "",
    ];
    const words = `${message.fate === "passed" ? "" : `${message.fate}: `}${message.summary}`;
    const row = html(
      `button.message.${classes.join(".")}.${stepOf(run, message) === now ? "now" : ""}`,
      { onclick, "--from": Math.min(from, to), "--span": Math.abs(from - to) },
      html("span.words", verbatim, words),
      html("span.wire"),
    );
    return row;
  };

  const hasLanes = (/** @type {Message} */ { from, to }) =>
    from !== to && lanes.includes(from) && lanes.includes(to);
  const rows = [
    ...run.steps.flatMap((step, i) =>
      step.kind === "fault" && i <= now
        ? [
            {
              order: i,
              make: () =>
                html("div.fault-row", {}, html("span", {}, prose(`⚡ ${step.who} ${step.text}`))),
            },
          ]
        : [],
    ),
    ...run.messages
      .filter((message) => stepOf(run, message) <= now && hasLanes(message))
      .map((message) => ({ order: message.after + 0.5, make: () => arrow(message) })),
  ]
    .sort((a, b) => a.order - b.order)
    .slice(-mostRows)
    .map(({ make }) => make());

  const ended = run.more_messages && now > (run.messages.at(-1)?.after ?? 0);
  const scroller = html(
    "div.rows",
    {},
    rows,
    ended && html("p.unseen", {}, "Later frames are left out; run --wire prints them all."),
  );
  refill(
    panel,
    html(
      "div.diagram",
      { "--lanes": Math.max(1, lanes.length) },
      html(
        "div.lanes",
        {},
        lanes.map((name) => html("h2", { title: name, ...verbatim }, nodeTitle(name))),
      ),
      scroller,
    ),
    fields,
  );
  rows.findLast((row) => row.matches("button"))?.click();
  scroller.scrollTop = scroller.scrollHeight;
}

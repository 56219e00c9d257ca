// A node's card: its name, its state, its settings and what it holds.
import { listRow } from "./chips.js";
import { isClient } from "./data.js";
import { html, nodeTitle, verbatim } from "./dom.js";
import { prose } from "./prose.js";

/** @import {Item, Node, ItemList} from "./data.js" */

/** @type {Record<string, string>} */
const stateWords = { down: "✗ down", off: "✗ no power", paused: "‖ paused" };

/**
 * @param {Node} node
 * @param {import("./picture.js").Moment} moment
 * @param {import("./dom.js").Child[]} body
 */
export function card(node, { before, actors = [], varied = [], controls }, ...body) {
  const { name, kind, state, terms, badges } = node;
  // At the moment of a crash, what was only in memory is shown crossed out.
  const earlier = before?.nodes.find((other) => other.name === name);
  const justDown = ["down", "off"].includes(state) && earlier?.state !== state;
  const lists = node.lists.map((list, i) => {
    const wiped = justDown && list.items.length === 0 && earlier?.lists[i];
    if (!wiped) return list;
    return { ...wiped, items: wiped.items.map((item) => ({ ...item, mark: "deleted" })) };
  });
  // A job's records flow from its sources down to its sink.
  const sources = lists.filter((list) => list.source).sort((a, b) => a.name.localeCompare(b.name));
  const term = (/** @type {Node["terms"][0]} */ { text, setting }) => {
    const matters = ["acks", "isolation.level", ...varied].includes(setting);
    const parts = text.split(/(?<=[=.])/).map((part) => html("span.whole", part));
    return html(matters ? "b" : "span", verbatim, parts);
  };
  const badge = (/** @type {Node["badges"][0]} */ { text, bad }) =>
    html(`b.badge.small.${bad ? "bad" : ""}`, prose(text));
  const client = isClient(node);
  const title = html("span", client && verbatim, nodeTitle(name));
  const heading = html("h2", client && html("small", `${kind} `), title);
  const status = state in stateWords && html("b.badge.small.state.fault.filled", stateWords[state]);
  const shape = client ? "client.row" : kind === "broker" ? "" : "row";
  return html(
    `div.card.${kind}.${state}.${shape}.${actors.includes(name) ? "acting" : ""}`,
    { "data-node": name },
    html("div.head.row", heading, status, badges.map(badge), controls?.(node)),
    body,
    terms.length > 0 && html("small.terms.row", terms.map(term)),
    lists.length > 0 && html("div.lists.row", [...new Set([...sources, ...lists])].map(listRow)),
  );
}

/** @template T @param {T[]} all @param {(one: T) => number} measure */
const largestOf = (all, measure) => all.reduce((a, b) => (measure(b) > measure(a) ? b : a));

/** Roughly, in letters. @param {string[]} texts  Of badges or of chips. */
const widthOf = (texts) => texts.reduce((sum, text) => sum + text.length + 3, 0);

/** A node with the most records that it ever holds, and the most badges. @param {Node[]} moments */
export function fullest(moments) {
  const written = (/** @type {Item} */ { text, mark, missing }) =>
    `${mark ? "✓" : ""}${text}${missing ? " gone" : ""}`;
  // A list takes a row even when it is empty, so the fullest one counts most.
  const filling = (/** @type {ItemList} */ { items }) => (5 + widthOf(items.map(written))) ** 2;
  const node = largestOf(moments, ({ lists }) =>
    lists.reduce((sum, list) => sum + filling(list), 0),
  );
  const { state, badges } = largestOf(moments, (moment) =>
    widthOf([stateWords[moment.state] ?? "", ...moment.badges.map(({ text }) => text)]),
  );
  return { ...node, state, badges };
}

/**
 * A card on top of a hidden one, so that it has the room that it will need. The node may not have
 * started yet.
 * @param {Node} largest  See fullest().
 * @param {import("./picture.js").Moment} moment
 */
export function cardInPlace(largest, moment) {
  const node = moment.scene.nodes.find(({ name }) => name === largest.name);
  const hidden = card(largest, { scene: moment.scene, varied: moment.varied });
  hidden.removeAttribute("data-node");
  return html("div.place", hidden, node && card(node, moment));
}

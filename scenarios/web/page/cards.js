// A node's card: its name, its state, its settings and what it holds.
import { shelfRow } from "./chips.js";
import { isClient } from "./data.js";
import { html, nodeTitle, verbatim } from "./dom.js";
import { prose } from "./prose.js";

/** @import {Node} from "./data.js" */

/** @type {Record<string, string>} */
const stateWords = { down: "✗ down", off: "✗ no power", paused: "‖ paused" };

/**
 * @param {Node} node
 * @param {import("./picture.js").Moment} moment
 * @param {import("./dom.js").Child[]} body
 */
export function card(node, { before, actors = [], varied = [], controls }, ...body) {
  const { name, kind, state, terms, badges, bad_badges } = node;
  // At the moment of a crash, what was only in memory is shown crossed out.
  const earlier = before?.nodes.find((other) => other.name === name);
  const justDown = ["down", "off"].includes(state) && earlier?.state !== state;
  const shelves = node.shelves.map((shelf, i) => {
    const wiped = justDown && shelf.items.length === 0 && earlier?.shelves[i];
    return wiped
      ? { ...wiped, items: wiped.items.map((item) => ({ ...item, mark: "deleted" })) }
      : shelf;
  });
  // A job's records flow from its sources down to its sink.
  const sources = shelves
    .filter((shelf) => shelf.source)
    .sort((a, b) => a.name.localeCompare(b.name));
  const term = (/** @type {Node["term_list"][0]} */ { text, setting }) => {
    const matters = ["acks", "isolation.level", ...varied].includes(setting);
    return html(
      matters ? "span.varied" : "span",
      verbatim,
      text.split(/(?<==)/).map((half) => html("span", {}, half)),
    );
  };
  const traits = [
    isClient(node) && "client",
    terms.length < 30 && "plain",
    actors.includes(name) && "acting",
  ];
  return html(
    ["div.card", kind, state, ...traits.filter(Boolean)].join("."),
    { "data-node": name },
    html(
      "div.head",
      {},
      html(
        "h2",
        { title: name },
        isClient(node) && html("small", {}, `${kind} `),
        html("span", isClient(node) ? verbatim : {}, nodeTitle(name)),
      ),
      html(
        "span.badges",
        {},
        state in stateWords && html("span.badge.state", {}, stateWords[state]),
        badges.map((badge, i) =>
          html(bad_badges.includes(i) ? "span.badge.bad" : "span.badge", {}, prose(badge)),
        ),
      ),
      controls?.(node),
    ),
    terms && html("div.terms", {}, node.term_list.map(term)),
    body,
    html("div.shelves", {}, [...new Set([...sources, ...shelves])].map(shelfRow)),
  );
}

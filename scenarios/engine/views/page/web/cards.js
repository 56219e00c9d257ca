// A node's card: its name, its state, its settings and what it holds.
import { shelfRow } from "./chips.js";
import { html, nodeTitle } from "./dom.js";
import { isMissing } from "./logs.js";

/** @import {Node} from "./data.js" */

/** @type {Record<string, string>} */
const stateWords = { down: "✗ down", off: "✗ no power", paused: "‖ paused" };

export const isClient = (/** @type {Node} */ { kind }) => !["broker", "controller", "coordinator"].includes(kind);

/** @param {Node} node @param {import("./stage.js").Moment} moment @param {import("./dom.js").Child[]} body */
export function card(node, { scene, actors = [], controls }, ...body) {
  const { name, kind, state, terms, badges, shelves } = node;
  // A job's records flow from its sources down to its sink.
  const sources = shelves.filter((shelf) => shelf.name.startsWith("source ")).sort((a, b) => a.name.localeCompare(b.name));
  return html(
    `div.card.${isClient(node) ? "client" : kind}.${state}.${actors.includes(name) ? "acting" : ""}`,
    { "data-node": name },
    html(
      "div.head",
      {},
      html("h2", { title: name }, isClient(node) && html("small", {}, `${kind} `), nodeTitle(name)),
      html(
        "span.badges",
        {},
        state in stateWords && html("span.badge.state", {}, stateWords[state]),
        badges.map((badge) => html(/^[✗✂]/.test(badge) ? "span.badge.bad" : "span.badge", {}, badge)),
      ),
      controls?.(node),
    ),
    terms && html("div.terms", {}, terms.split(", ").map((term) => html("span", {}, term))),
    body,
    html("div.shelves", {}, [...new Set([...sources, ...shelves])].map((shelf) => shelfRow(shelf, (item) => isMissing(scene, item)))),
  );
}

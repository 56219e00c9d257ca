// What `minikafka compare`, `explain` and `explore` ask, as forms. What the user has chosen in them
// is in the address. Where nothing is chosen, a form starts on what is in trouble.
import { html, verbatim } from "../page/dom.js";
import { drawReport } from "../page/report.js";
import { optionsOf, textButton } from "../page/widgets.js";
import { Frame } from "./frame.js";

/** @import {Playground} from "./main.js" */
/** @import {Question} from "./tool.js" */

/** @param {string} text @param {string} name @param {Record<string, string | number>} attributes */
function textBox(text, name, attributes) {
  const plain = { name, "data-key": name, autocapitalize: "off", spellcheck: "false" };
  return html("label", `${text} `, html("input.control", plain, attributes));
}

/**
 * @param {string} text
 * @param {string} name
 * @param {(string | string[])[]} values  See optionsOf().
 * @param {string | undefined} chosen
 */
function listBox(text, name, values, chosen) {
  const list = html("select.control", { name, "data-key": name }, verbatim);
  list.append(...optionsOf(values, chosen));
  return html("label", `${text} `, list);
}

/** @param {Playground} page */
const chosenEnding = ({ endings, chosen }) =>
  endings.find(({ variant }) => variant === chosen.variant) ??
  endings.find(({ harmed }) => harmed) ??
  endings[0];

/** @param {Playground} page */
function variantBox(page) {
  const names = page.endings.map(({ variant }) => [variant, variant || "as written"]);
  return listBox("Variant", "variant", names, chosenEnding(page)?.variant);
}

/** @type {Question} */
export const comparing = {
  action: "compare",
  verb: "Compare",
  fields: ({ chosen: { vary: value = "" } }) => [
    textBox("Its variants, or these values:", "vary", { value, placeholder: "acks=0,1,all" }),
  ],
  show({ data }, page) {
    const frame = new Frame("Comparison", page.tables.empty_page, (grid) => page.choose({ grid }));
    frame.show(data, page.chosen.grid ?? "");
    return [frame.element];
  },
};

/** @type {Question} */
export const explaining = {
  action: "explain",
  verb: "Explain",
  fields: (page) => [
    listBox("Record", "label", chosenEnding(page)?.labels ?? [], page.chosen.label),
    variantBox(page),
  ],
  show({ report, repair }, page) {
    const explore = () => page.show("Explore", { set: repair });
    const limit = "That holds for this run, with its faults and its seed. Explore tries others.";
    const offer = [html("p", limit), textButton(`Explore with ${repair}`, explore)];
    return [drawReport(report), ...(repair ? offer : [])];
  },
};

/** @type {Question} */
export const exploring = {
  action: "explore",
  verb: "Search",
  fields: (page) => [
    listBox("Claim", "claim", [["", "all that apply"], ...page.tables.claims], page.chosen.claim),
    variantBox(page),
    textBox("Settings", "set", { value: page.chosen.set ?? "", placeholder: "as written" }),
    textBox("Runs", "runs", { value: page.chosen.runs ?? 2000, type: "number", min: 1 }),
  ],
  show({ report, found }, page) {
    const opener = (/** @type {[string, string]} */ [name, text]) =>
      html("button.control.filled", { onclick: () => page.open({ name, text }) }, `Open ${name}`);
    return [...Object.entries(found).map(opener), drawReport(report)];
  },
};

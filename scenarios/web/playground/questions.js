// What `minikafka compare`, `explain` and `explore` ask, as forms.
import { html, refill, verbatim } from "../page/dom.js";
import { drawReport } from "../page/report.js";
import { textButton } from "../page/widgets.js";
import { Frame } from "./frame.js";

/** @import {Ending, Script, Tables} from "./engine.js" */
/** @import {Question} from "./tool.js" */

/** @param {string} text @param {Element} control */
const field = (text, control) => html("label", `${text} `, control);

/** @param {string} name */
const select = (name) => html("select.control", { name }, verbatim);

/**
 * The user's choice stays, if it is still there.
 * @param {HTMLSelectElement} list
 * @param {string[]} values
 * @param {string} empty  Is shown for "".
 */
function offer(list, values, empty = "") {
  const chosen = list.value;
  refill(list, ...values.map((value) => html("option", { value }, value || empty)));
  if (values.includes(chosen)) list.value = chosen;
}

/** @param {HTMLSelectElement} list @param {Ending[]} endings */
function offerVariants(list, endings) {
  const names = endings.map(({ variant }) => variant);
  offer(list, names, "as written");
}

/** @param {Tables} tables @returns {Question} */
export function comparing(tables) {
  const hints = { placeholder: "acks=0,1,all", autocapitalize: "off", spellcheck: "false" };
  return {
    verb: "Compare",
    fields: [
      field("Its variants, or these values:", html("input.control", { name: "vary", ...hints })),
    ],
    async ask(engine, fields) {
      const answer = await engine.ask("compare", fields);
      if (!answer) return null;
      const frame = new Frame("The comparison", tables.empty_page);
      frame.show(answer.data);
      return [frame.element];
    },
  };
}

/** @returns {Question} */
export function explaining() {
  const [label, variant] = [select("label"), select("variant")];
  return {
    verb: "Explain",
    fields: [field("Record", label), field("Variant", variant)],
    offer(endings) {
      offerVariants(variant, endings);
      offer(label, endings[variant.selectedIndex]?.labels ?? []);
    },
    async ask(engine, fields, onProgress) {
      const answer = await engine.ask("explain", fields, onProgress);
      return answer && [drawReport(answer.report)];
    },
  };
}

/** @param {Tables} tables @param {(script: Script) => void} open @returns {Question} */
export function exploring(tables, open) {
  const [claim, variant] = [select("claim"), select("variant")];
  offer(claim, ["", ...tables.claims], "all that apply");
  const runs = html("input.control", {
    name: "runs",
    type: "number",
    value: 2000,
    min: 1,
    required: "",
  });
  const opener = (/** @type {[string, string]} */ [name, text]) =>
    textButton(`Open ${name} as a lesson`, () => open({ name, text }), { class: "control first" });
  return {
    verb: "Search",
    slow: true,
    fields: [field("Claim", claim), field("Variant", variant), field("Runs", runs)],
    offer: (endings) => offerVariants(variant, endings),
    async ask(engine, fields, onProgress) {
      const answer = await engine.ask("explore", fields, onProgress);
      return answer && [...Object.entries(answer.found).map(opener), drawReport(answer.report)];
    },
  };
}

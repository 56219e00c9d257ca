// A prediction: the choices that a class is offered, and the reveal.
import { html, verbatim } from "./dom.js";
import { shortLabel } from "./labels.js";
import { prose } from "./prose.js";

/** @import {Ask, Step} from "./data.js" */

/**
 * @param {Step} step  An ask, or its reveal.
 * @param {number | undefined} chosen
 * @param {(choice: number) => void} choose
 */
export function choiceButtons(step, chosen, choose) {
  const ask = /** @type {Ask} */ (step.ask);
  const revealed = step.kind === "reveal";
  const buttons = ask.choices.map(({ text, labels, meaning }, i) => {
    const right = revealed && i === ask.right;
    const wrong = revealed && !right && i === chosen;
    const names = labels.map((label) => shortLabel(label, 14) || "“”");
    return html(
      `button.control.choice.${right ? "good.filled" : wrong ? "bad" : ""}`,
      {
        "aria-pressed": `${i === chosen}`,
        "data-key": `choice ${i}`,
        title: meaning || labels.join("\n") || false,
        disabled: revealed,
        onclick: () => choose(i),
      },
      // Beside a number, the number of its key would confuse.
      (right || wrong || !/^\d+$/.test(text)) &&
        html("kbd", right ? "✓" : wrong ? "✗" : `${i + 1}`),
      text
        ? prose(text)
        : html("span", verbatim, names.join(names.some((name) => /[\s…]/.test(name)) ? ", " : " ")),
    );
  });
  return html("div.choices.row", { role: "group", "aria-label": "Your prediction" }, buttons);
}

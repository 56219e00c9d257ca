// A prediction: the choices that a class is offered, and the reveal.
import { html } from "./dom.js";

/** @import {Ask, Lesson, Step} from "./data.js" */

const fateMeanings = new Map([
  ["stored", "One copy is in the log."],
  ["duplicated", "More than one copy is in the log."],
  ["lost", "The producer reported success, and there is no copy."],
  ["absent", "There is no copy, and nobody was told that there is one."],
  ["uncommitted", "It is only above the high watermark, or in an open transaction."],
  ["unavailable", "Its partition has no leader."],
  ["aborted", "It is only in an aborted transaction."],
]);

/** A long list is asked about by its length. @param {Ask} ask */
const answerOf = ({ value }) => /\((\d+ records)\)$/.exec(value)?.[1] ?? value;

/** Wrong answers that a student might believe, made by changing a list. @param {string} value */
function wrongLists(value) {
  const items = value === "none" ? [] : value.split(" ");
  const once = [...new Set(items)];
  return [once, once.slice(0, -1), [...once, ...once.slice(-1)], once.slice(1), []].map(
    (list) => list.join(" ") || "none",
  );
}

/**
 * The choices are the same in every variant and in a fixed order, so they do not show the answer.
 * @param {Lesson} lesson
 * @param {Step} step
 */
export function choicesFor(lesson, step) {
  const { about } = /** @type {Ask} */ (step.ask);
  const answers = lesson.runs.flatMap(({ steps }) =>
    steps.flatMap(({ ask, line }) => (ask && line === step.line ? [answerOf(ask)] : [])),
  );
  const brokers = step.scene.nodes.filter(({ kind }) => kind === "broker").map(({ name }) => name);
  const sorted = [...new Set(answers)].sort((a, b) => b.length - a.length || a.localeCompare(b));
  const [longest] = sorted;

  if (about === "fate") {
    const usual = [...fateMeanings.keys()].filter(
      (fate) => lesson.transactional || fate !== "aborted",
    );
    return [...new Set([...usual, ...sorted])];
  }
  let others = wrongLists(longest);
  if (about === "leader") {
    others = [...brokers, "none"];
  } else if (about === "isr") {
    others = [...brokers.map((_, i) => brokers.slice(0, i + 1).join(" ")), "none"];
  } else if (about === "error") {
    others = ["none", "NOT_ENOUGH_REPLICAS", "REQUEST_TIMED_OUT"];
  } else if (/^\d+ records$/.test(longest)) {
    others = ["fewer", "more"];
  } else if (/^-?\d+$/.test(longest)) {
    const number = Number(longest);
    others = [number + 1, number - 1, number * 2, 0].filter((n) => n >= 0).map(String);
  }
  return [...new Set([...sorted, ...others])]
    .slice(0, Math.max(5, sorted.length))
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
}

/**
 * @param {string[]} choices
 * @param {Step} step  An ask, or its reveal.
 * @param {string | undefined} chosen
 * @param {(choice: string) => void} choose
 */
export function choiceButtons(choices, step, chosen, choose) {
  const revealed = step.kind === "reveal";
  const button = (/** @type {string} */ choice, /** @type {number} */ i) => {
    const right = revealed && choice === answerOf(/** @type {Ask} */ (step.ask));
    const wrong = revealed && !right && choice === chosen;
    return html(
      `button.choice.${right ? "right" : wrong ? "wrong" : ""}`,
      {
        "aria-pressed": `${choice === chosen}`,
        "data-key": `choice ${i}`,
        title: step.ask?.about === "fate" && (fateMeanings.get(choice) ?? false),
        disabled: revealed,
        onclick: () => choose(choice),
      },
      html("kbd", {}, right ? "✓" : wrong ? "✗" : `${i + 1}`),
      step.ask?.about === "leader" && choice !== "none" ? `broker ${choice}` : choice,
    );
  };
  return html(
    "div.choices",
    { role: "group", "aria-label": "Your prediction" },
    choices.map(button),
  );
}

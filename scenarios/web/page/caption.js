// The one sentence that goes with a step, and at a question the choices that a class is offered.
import { html, refill, seconds, verbatim } from "./dom.js";
import { shortLabel } from "./labels.js";
import { prose, sentence } from "./prose.js";
import { shrinkToFit } from "./screen.js";
import { stepKinds } from "./timeline.js";
import { originButton, tabButton } from "./widgets.js";

/** @import {Player} from "./player.js" */

/** At an ask, or at its reveal. @param {Player} player */
function choiceButtons(player) {
  const { choices, right: byRun } = player.lesson.questions[player.question];
  const answer = player.step.kind === "reveal" ? new Map(byRun).get(player.place.run) : undefined;
  const buttons = choices.map(({ text, labels, meaning }, i) => {
    const chosen = player.votes[player.question] === i + 1;
    const wrong = chosen && answer !== undefined && i !== answer;
    const sign = i === answer ? "✓" : wrong && "✗";
    const names = labels.map((label) => shortLabel(label, 14) || "“”");
    const list = names.join(names.some((name) => /[\s…]/.test(name)) ? ", " : " ");
    // Beside a number, the number of its key would confuse.
    const key = (sign || !/^\d+$/.test(text)) && html("kbd.badge", sign || `${i + 1}`);
    const words = text ? prose(text) : html("span", verbatim, list);
    const look = { class: `choice ${i === answer ? "good filled" : wrong ? "bad" : ""}` };
    const state = { title: meaning || labels.join("\n") || false, disabled: answer !== undefined };
    return tabButton(`choice ${i}`, chosen, () => player.predict(i), look, state, key, words);
  });
  return html("div.choices.row", { role: "group", "aria-label": "Your prediction" }, buttons);
}

/** @param {Player} player */
function smallPrint({ lesson, place, run, step }) {
  const next = step.kind === "verdict" && !lesson.comparison && lesson.runs[place.run + 1];
  if (next) return `Now open the tab “${next.name}”, which has other settings.`;
  if (step.kind !== "start" || !run.defaults) return "";
  if (place.steps) return run.defaults;
  return lesson.basics ? "" : "Some defaults are not Kafka's here. All Steps lists them.";
}

/** @param {Player} player */
export function drawCaption(player) {
  const { caption, step, place } = player;
  const choices = player.question >= 0 && choiceButtons(player);
  const said = sentence({ ...step, text: (place.steps && step.full_text) || step.text });
  const more = smallPrint(player) && html("small.least", prose(smallPrint(player)));
  const words = html("div.words.column", html("p", said), more, choices);
  const heading = step.kind in stepKinds && html("b", stepKinds[step.kind][1]);
  const margin = html("div.margin.row", heading, html("time", seconds(step.time)));
  const about = [{ "data-key": "origin", class: "row" }, html("small", "decided in")];
  const origin = originButton(step, () => player.toggleView("source"), ...about);
  caption.className = `caption card ${step.kind}`;
  refill(caption, margin, words, origin);
  // What does not fit in type that a class can read makes the caption taller.
  caption.style.height = "";
  shrinkToFit(words, Math.min(choices ? 1.6 : 1.75, 1 + words.clientWidth / 1000), 1.15);
  const lacking = words.scrollHeight - words.clientHeight;
  if (lacking > 1) caption.style.height = `${caption.offsetHeight + lacking + 2}px`;
}

// The code that made a step's decision: its file's opening comment, and the function, line marked.
import { highlight } from "./code.js";
import { html, refill, verbatim } from "./dom.js";
import { prose } from "./prose.js";

/** @import {Lesson, Step} from "./data.js" */

/** @param {string} text @param {number} number @param {number} marked */
const codeLine = (text, number, marked) =>
  html(number === marked ? "mark" : "div", { "data-line": number, ...verbatim }, text);

/**
 * Scrolls to the marked line, but leaves no line before `first` in view.
 * @param {HTMLElement} panel
 * @param {HTMLElement} heading
 * @param {HTMLElement[]} lines
 */
function drawListing(panel, heading, lines, first = lines[0]) {
  const listing = html("div.listing", { tabindex: 0 }, lines);
  refill(panel, heading, listing);
  const marked = listing.querySelector("mark")?.offsetTop ?? 0;
  listing.scrollTop = Math.max(marked - listing.clientHeight * 0.7, first.offsetTop);
}

/**
 * @param {HTMLElement} panel
 * @param {Pick<Step, "file" | "line" | "definition" | "explainer">} step
 * @param {Record<string, string>} sources  The texts of its file and of its explainer.
 */
export function drawCode(panel, { file, line: marked, definition = [0, 1], explainer }, sources) {
  const lines = sources[file].split("\n");
  const [first, end] = definition;
  const code = lines.slice(first, end).map((line, i) => codeLine(line, first + i + 1, marked));
  code.find((line) => !/^\s*\/\//.test(line.textContent))?.classList.add("signature");

  // A rule's file opens with its question, and a paragraph that answers it. They stay in view.
  const above = explainer === file ? lines.slice(0, first).join("\n") : sources[explainer ?? file];
  const opening = above.match(/\/\/.*\n?/gy) ?? [];
  const text = opening.join("").replace(/^\/\/ ?/gm, "");
  const [question, answer = ""] = text.split("\n\n");
  const title = html("h2", html("code.accent", file), ` ${question.replace(/^\w+\.\w+: /, "")}`);
  const heading = html("header", title, /^\S/.test(answer) && html("p.soft", prose(answer)));
  const comment = opening.map((line, i) => codeLine(line.trimEnd(), i + 1, 0));
  [...comment, ...code].forEach(highlight);
  drawListing(panel, heading, [...comment, html("pre.soft", "    ⋮"), ...code], code[0]);
}

/**
 * A step that no code decided is a line of the script.
 * @param {HTMLElement} panel
 * @param {Lesson} lesson
 * @param {Step} step
 */
export function drawSource(panel, { name, script, sources }, step) {
  if (step.file) return drawCode(panel, step, sources);
  const lines = script.map(({ number, text }) => codeLine(text, number, step.line));
  drawListing(panel, html("header", html("h2", "The script: ", html("code.accent", name))), lines);
}

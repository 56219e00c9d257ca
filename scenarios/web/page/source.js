// The code that made a step's decision: its file's opening comment, and the function, line marked.
import { highlight } from "./code.js";
import { html, refill, verbatim } from "./dom.js";
import { prose } from "./prose.js";

/** @import {Lesson, Step} from "./data.js" */

/** @param {string} text @param {number} number @param {number} marked */
const codeLine = (text, number, marked) =>
  html(number === marked ? "mark" : "div", { "data-line": number, ...verbatim }, text);

/** @param {HTMLElement} panel @param {HTMLElement} heading @param {HTMLElement[]} lines */
function drawListing(panel, heading, lines) {
  const listing = html("div.listing", { tabindex: 0 }, lines);
  refill(panel, heading, listing);
  const marked = listing.querySelector("mark");
  if (marked) listing.scrollTop = marked.offsetTop - listing.clientHeight * 0.7;
}

/**
 * The file whose opening comment explains this one. For a rule, that is its header.
 * @param {string} file
 * @param {string} text
 */
export const explainerOf = (file, text) =>
  text.startsWith("// The rule that ") ? file.replace(/cpp$/, "h") : file;

/**
 * @param {HTMLElement} panel
 * @param {Pick<Step, "file" | "line" | "definition">} step
 * @param {string} text  Of its file.
 * @param {string} explainer  The text of the file that explains it.
 */
export function drawCode(panel, { file, line: marked, definition = [0, 1] }, text, explainer) {
  const lines = text.split("\n");
  const [first, end] = definition;
  const code = lines
    .slice(first, end)
    .map((line, i) => highlight(codeLine(line, first + i + 1, marked)));
  code[lines.slice(first).findIndex((line) => !/^\s*\/\//.test(line))]?.classList.add("signature");

  // A rule's file opens with its question, and a paragraph that answers it. They stay in view.
  const above = explainer === text ? lines.slice(0, first) : explainer.split("\n");
  const firstOfCode = [...above, ""].findIndex((line) => !line.startsWith("//"));
  const opening = above.slice(0, firstOfCode);
  const [question, answer = ""] = opening
    .map((line) => line.slice(3))
    .join("\n")
    .split("\n\n");
  const heading = html(
    "header",
    html("h2", html("code", file), ` ${question.replace(/^\w+\.\w+: /, "")}`),
    /^\S/.test(answer) && html("p.soft", prose(answer)),
  );
  const comment = opening.map((line, i) => highlight(codeLine(line, i + 1, 0)));
  drawListing(panel, heading, [...comment, html("pre.soft", "    ⋮"), ...code]);
  const listing = /** @type {HTMLElement} */ (panel.lastElementChild);
  listing.scrollTop = Math.max(listing.scrollTop, code[0].offsetTop);
}

/**
 * A step that no code decided is a line of the script.
 * @param {HTMLElement} panel
 * @param {Lesson} lesson
 * @param {Step} step
 */
export function drawSource(panel, { name, script, sources }, step) {
  if (step.file) {
    const text = sources[step.file];
    return drawCode(panel, step, text, sources[explainerOf(step.file, text)]);
  }
  const lines = script.map(({ number, text }) => codeLine(text, number, step.line));
  drawListing(panel, html("header", html("h2", "The script: ", html("code", name))), lines);
}

// Terms of the glossary as a list: those that are new in a lesson, or all of them.
import { html } from "./dom.js";
import { entryOf } from "./glossary.js";
import { shrinkToFit } from "./screen.js";

/** @param {string[]} names */
export function termList(names) {
  const entries = names.flatMap((name) => [html("dt", name), html("dd", entryOf(name)?.meaning)]);
  return html("dl", entries);
}

/** A lesson opens with these. @param {HTMLElement} panel @param {string[]} names */
export function drawTerms(panel, names) {
  panel.append(html("h2.accent", "New words in this lesson"), termList(names));
  shrinkToFit(panel, 1.5);
}

// What helps to start from nothing: the templates, and the reference of the language.
import { html } from "../page/dom.js";
import { menuEntry, openMenu } from "../page/widgets.js";
import reference from "./reference.txt";
import templates from "./templates.txt";

/** @import {Command, Script} from "./engine.js" */

/** Each template starts with a line "== NAME: WHAT IT SHOWS". @param {(script: Script) => void} open */
export function offerTemplates(open) {
  const all = [...templates.matchAll(/^== (.*?): (.*)\n([^]*?)(?=^== |(?![^]))/gm)];
  const entry = (/** @type {string[]} */ [, name, about, text]) =>
    menuEntry(name, about, () => open({ name, text }));
  openMenu(html("h2", "A new script"), all.map(entry));
}

/**
 * Each paragraph of reference.txt is a section. After its title it may name a Purpose of script.h,
 * and then it gets those commands from the engine's own table.
 * @param {Command[]} commands
 */
export function drawReference(commands) {
  const entry = (/** @type {string[]} */ [word, help, usage = ""]) =>
    html("dl", html("dt", html("code", html("b", word), ` ${usage}`)), html("dd", help));
  const section = (/** @type {string} */ paragraph) => {
    const [[title, purpose], ...rows] = paragraph.split("\n").map((row) => row.split(" = "));
    const its = commands.filter((command) => command.purpose === purpose);
    rows.push(...its.map(({ word, help, usage }) => [word, help, usage]));
    return html("div", html("h2", title), rows.map(entry));
  };
  return html("section.reference", html("div.output", reference.trim().split("\n\n").map(section)));
}

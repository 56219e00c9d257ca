// The controls that the player, the live page and the playground have in common.
import { html, verbatim } from "./dom.js";

/** @import {Part} from "./dom.js" */

/** @param {string} text @param {() => void} onclick @param {Part[]} parts */
export const textButton = (text, onclick, ...parts) =>
  html("button.control", { onclick }, text, ...parts);

/** @param {string} name @param {string} sign @param {() => void} onclick @param {Part} [more] */
export function iconButton(name, sign, onclick, more) {
  const attributes = { "aria-label": name, title: name, "data-key": name, onclick };
  return html("button.icon", attributes, more, `${sign}\ufe0e`); // As text, and not as an emoji.
}

/**
 * One of a row, of which one is pressed.
 * @param {string} key
 * @param {boolean} pressed
 * @param {() => void} onclick
 * @param {Part[]} parts
 */
export const tabButton = (key, pressed, onclick, ...parts) =>
  html("button.control", { "data-key": key, "aria-pressed": `${pressed}`, onclick }, ...parts);

/**
 * Names the line of code that decided a step.
 * @param {{file: string, line: number}} step
 * @param {() => void} onclick
 * @param {Part[]} parts
 */
export function originButton({ file, line }, onclick, ...parts) {
  const place = html("span", verbatim, `${file.split("/").at(-1)}:${line}`);
  return file && html("button.origin", { onclick }, ...parts, place);
}

/** @param {import("./data.js").Link} link */
export const pageLink = ({ text, href, route }) => html("a", { href: onRoute(href, route) }, text);

/** @param {string} href @param {string} [route] */
export const onRoute = (href, route) =>
  route ? `${href}#route=${encodeURIComponent(route)}` : href;

/**
 * The options of a list.
 * @param {(string | string[])[]} values  Each may be a pair: the value, and the words for it.
 * @param {string} [chosen]
 */
export const optionsOf = (values, chosen) =>
  values.map((one) => {
    const [value, text = value] = [one].flat();
    return new Option(text, value, false, value === chosen);
  });

/** It acts in the page, and loads no other. @param {() => void} submit @param {Part[]} parts */
export function formOf(submit, ...parts) {
  const onsubmit = (/** @type {Event} */ event) => event.preventDefault();
  return html("form.row", { onsubmit }, { onsubmit: submit }, ...parts);
}

/** Shows a dialog, until its ✕, Escape or a click beside it. @param {Part[]} parts */
export function openDialog(...parts) {
  const close = iconButton("Close", "✕", () => dialog.close());
  const dialog = html("dialog", { closedby: "any" }, close, ...parts);
  dialog.onclose = () => dialog.remove();
  document.body.appendChild(dialog).showModal();
}

/** A dialog that any click closes. @param {Part[]} parts */
export const openMenu = (...parts) =>
  openDialog({ class: "menu", onclick: (event) => event.currentTarget.close() }, ...parts);

/** @param {string} name @param {string} meaning @param {(() => void) | false} onclick */
export const menuEntry = (name, meaning, onclick) =>
  html("button.entry", { onclick, disabled: !onclick }, html("b", verbatim, name), meaning);

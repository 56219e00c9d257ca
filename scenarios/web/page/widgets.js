// The controls that the player, the live page and the playground have in common.
import { html, verbatim } from "./dom.js";

/** @import {Part} from "./dom.js" */

/** @param {string} text @param {() => void} onclick @param {Part[]} parts */
export const textButton = (text, onclick, ...parts) =>
  html("button.control", { onclick }, text, ...parts);

/** @param {string} name @param {string} sign @param {() => void} onclick */
export function iconButton(name, sign, onclick, key = name) {
  const attributes = { "aria-label": name, title: name, "data-key": key, onclick };
  return html("button.icon", attributes, `${sign}\ufe0e`); // As text, and not as an emoji.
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
export const onRoute = (href, route) => (route ? `${href}#route=${encodeURIComponent(route)}` : href);

/** Shows a dialog, until its ✕, Escape or a click beside it. @param {Part[]} parts */
export function openDialog(...parts) {
  const close = () => dialog.close();
  const dialog = html("dialog", iconButton("Close", "✕", close), ...parts);
  dialog.addEventListener("click", ({ target }) => target === dialog && close());
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

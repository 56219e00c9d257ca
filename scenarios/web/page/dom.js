// Builds elements. Strings become text nodes, so nothing that a user wrote is ever read as HTML.

/** @typedef {globalThis.Node | string | false | undefined | null} Child */
/** @typedef {Record<string, string | number | boolean | ((event: any) => void)>} Attributes */
/** @typedef {Attributes | Child | Child[]} Part */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Part[]} parts  Attributes and children. "onclick" and the like take a function, and
 *   "--name" sets a style, and "class" adds to its classes. What is false or empty is left out.
 */
function fill(element, parts) {
  for (const part of parts.flat()) {
    if (!part) continue;
    if (typeof part === "string" || part instanceof Node) element.append(part);
    else for (const [name, value] of Object.entries(part)) setAttribute(element, name, value);
  }
  return element;
}

/** @param {Element} element @param {string} name @param {Attributes[string]} value */
function setAttribute(element, name, value) {
  if (typeof value === "function") {
    element.addEventListener(name.slice(2), value);
  } else if (name === "class") {
    element.classList.add(...(`${value}`.match(/\S+/g) ?? []));
  } else if (name.startsWith("--") && element instanceof HTMLElement) {
    element.style.setProperty(name, String(value));
  } else if (value !== false) {
    element.setAttribute(name, String(value));
  }
}

/** For a name, a label or a setting, which a browser's translation must leave alone. */
export const verbatim = { translate: "no" };

/**
 * @template {string} S
 * @typedef {S extends `${infer Tag}.${string}` ? ElementOf<Tag>
 *   : S extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[S] : HTMLElement} ElementOf
 */

/**
 * @template {string} S
 * @param {S} selector  A tag and its classes: "div.card.down".
 * @param {Part[]} parts
 */
export function html(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (["code", "pre", "kbd"].includes(tag)) element.translate = false;
  return /** @type {ElementOf<S>} */ (fill(element, [{ class: classes.join(" ") }, ...parts]));
}

/** @param {string} tag @param {Part[]} parts */
export const svg = (tag, ...parts) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), parts);

/**
 * Replaces an element's content. A control with a `data-key` keeps the keyboard's focus.
 * @param {Element} parent
 * @param {(Child | Child[])[]} children
 */
export function refill(parent, ...children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const key = focused?.getAttribute("data-key");
  parent.replaceChildren();
  fill(parent, children);
  const again = key ? parent.querySelector(`[data-key="${CSS.escape(key)}"]`) : null;
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

/** @param {number} millis */
export const seconds = (millis) => `${(millis / 1000).toFixed(3)} s`;

/** @param {number} number */
export const inDigits = (number) => number.toLocaleString("en");

/** @param {string} node */
export const nodeTitle = (node) => (/^\d+$/.test(node) ? `broker ${node}` : node);

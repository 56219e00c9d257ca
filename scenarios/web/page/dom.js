// Builds elements. Strings become text nodes, so nothing that a user wrote is ever read as HTML.

/** @typedef {globalThis.Node | string | false | undefined | null} Child */
/** @typedef {Record<string, string | number | boolean | ((event: any) => void)>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes  "onclick" and the like take a function, "--name" sets a style.
 * @param {(Child | Child[])[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice(2), value);
    } else if (name.startsWith("--") && element instanceof HTMLElement) {
      element.style.setProperty(name, String(value));
    } else if (value !== false) {
      element.setAttribute(name, String(value));
    }
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/** For a name, a label or a setting, which a browser's translation must leave alone. */
export const verbatim = { translate: "no" };

/**
 * @param {string} selector  A tag and its classes: "div.card.down".
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function html(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (["code", "pre", "kbd"].includes(tag)) element.translate = false;
  element.classList.add(...classes.filter(Boolean));
  return fill(element, attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Replaces an element's content. A control with a `data-key` keeps the keyboard's focus.
 * @param {Element} parent
 * @param {(Child | Child[])[]} children
 */
export function refill(parent, ...children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const key = focused?.getAttribute("data-key");
  parent.replaceChildren();
  fill(parent, {}, children);
  const again = key ? parent.querySelector(`[data-key="${CSS.escape(key)}"]`) : null;
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

/** @param {number} millis */
export const seconds = (millis) => `${(millis / 1000).toFixed(3)} s`;

/** @param {string} node */
export const nodeTitle = (node) => (/^\d+$/.test(node) ? `broker ${node}` : node);

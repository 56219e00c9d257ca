// Fits things onto the screen. A page scales with it, down to the least size of type that base.css
// sets. What does not fit in that type scrolls.

/** @param {Element} box */
export const tooWide = (box) => box.scrollWidth > box.clientWidth + 1;
/** @param {Element} box */
const tooTall = (box) => box.scrollHeight > box.clientHeight + 1;

/**
 * Makes a box's type smaller until its content fits, and returns the size in rem.
 * @param {HTMLElement} box
 * @param {number} largest
 * @param {number} smallest
 */
export function shrinkToFit(box, largest, smallest = 0.875) {
  for (let size = largest; ; size = Math.max(smallest, size * 0.95)) {
    box.style.fontSize = `max(${size}rem, var(--least))`;
    if (size === smallest || !(tooWide(box) || tooTall(box))) return size;
  }
}

/**
 * Moves things along a line until they are apart and between its ends. Returns where each starts.
 * @param {{left: number, width: number}[]} things  From left to right.
 * @param {number} start
 * @param {number} end
 */
export function spreadOut(things, start, end) {
  const lefts = things.map(({ left }) => left);
  for (let i = things.length - 1, limit = end; i >= 0; i -= 1) {
    lefts[i] = Math.min(lefts[i], limit - things[i].width);
    limit = lefts[i];
  }
  for (let i = 0, limit = start; i < things.length; i += 1) {
    lefts[i] = Math.max(lefts[i], limit);
    limit = lefts[i] + things[i].width;
  }
  return lefts;
}

/**
 * Scrolls a box as little as shows one of its parts. Unlike scrollIntoView, it never moves a page
 * that has this one in a frame.
 * @param {Element} box
 * @param {Element} part
 */
export function bringIntoView(box, part) {
  const [outer, inner] = [box.getBoundingClientRect(), part.getBoundingClientRect()];
  const margin = 8;
  box.scrollBy(
    Math.min(inner.left - outer.left - margin, Math.max(0, inner.right - outer.right + margin)),
    Math.min(inner.top - outer.top - margin, Math.max(0, inner.bottom - outer.bottom + margin)),
  );
}

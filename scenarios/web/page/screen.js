// A page has two forms. On a projector it all scales with the screen, and nothing scrolls. On a
// smaller screen it is compact: type has a least size, controls fit a finger, and panels may scroll.

export const isCompact = () => document.documentElement.classList.contains("compact");

/** Call it before anything else listens for a new size. */
export function followScreen() {
  const follow = () =>
    document.documentElement.classList.toggle("compact", innerWidth < 1200 || innerHeight < 600);
  addEventListener("resize", follow);
  follow();
}

/** @param {Element} box */
export const tooWide = (box) => box.scrollWidth > box.clientWidth + 1;
/** @param {Element} box */
export const tooTall = (box) => box.scrollHeight > box.clientHeight + 1;

/** The least size of a compact panel's main type, in rem. */
export const compactType = 13 / 16;

/**
 * Makes a box's type smaller until its content fits, and returns the size in rem.
 * @param {HTMLElement} box
 * @param {number} largest
 * @param {number} smallest
 */
export function shrinkToFit(box, largest, smallest) {
  const least = Math.max(smallest, isCompact() ? compactType : 0);
  for (let size = Math.max(least, largest); ; size = Math.max(least, size * 0.95)) {
    box.style.fontSize = `${size}rem`;
    if (size === least || !(tooWide(box) || tooTall(box))) return size;
  }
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

// Says what a term of the glossary means, when someone points at it or taps it. It adds no element
// to the text, so it works wherever a page has words. The tour has this file too, so it imports
// nothing.

/** @type {{forms: string[], meaning: string}[]} */
export const glossary = JSON.parse(document.getElementById("glossary")?.textContent ?? "[]");

/** @param {string} form */
export const entryOf = (form) =>
  glossary.find(({ forms }) => forms.some((own) => own.toLowerCase() === form.toLowerCase()));

// The longest form wins, so that "commits offset" is not read as "offset".
const allForms = glossary.flatMap(({ forms }) => forms).sort((a, b) => b.length - a.length);
const anyTerm = RegExp(`(?<![\\w.-])(${allForms.join("|")})s?(?![\\w-]|\\.\\w)`, "gi");

/** @param {Node | undefined} node */
function termsIn(node) {
  if (!(node instanceof Text) || node.parentElement?.closest("pre, [data-record]")) return [];
  return [...node.data.matchAll(anyTerm)].map(({ 0: word, 1: form, index }) => {
    const range = new Range();
    range.setStart(node, index);
    range.setEnd(node, index + word.length);
    return { range, entry: entryOf(form) };
  });
}

/** @param {MouseEvent} event */
function termAt({ clientX: x, clientY: y }) {
  const covers = (/** @type {DOMRect} */ { left, right, top, bottom }) =>
    left <= x && x <= right && top <= y && y <= bottom;
  const terms = termsIn(document.caretPositionFromPoint(x, y)?.offsetNode);
  return terms.find(({ range }) => [...range.getClientRects()].some(covers));
}

const underlined = new Highlight();

/** Each paragraph in it has each of its terms underlined once. @param {Node} added */
function underlineTerms(added) {
  if (!(added instanceof Element)) return;
  for (const paragraph of added.matches("p") ? [added] : added.querySelectorAll("p")) {
    const terms = [];
    const texts = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) terms.push(...termsIn(texts.currentNode));
    const byEntry = Map.groupBy(terms, ({ entry }) => entry);
    for (const [first] of byEntry.values()) underlined.add(first.range);
  }
}

export function explainTerms() {
  const note = document.createElement("aside");
  Object.assign(note, { className: "meaning", role: "tooltip", popover: "manual" });
  /** @param {ReturnType<typeof termAt>} term */
  const show = (term) => {
    note.togglePopover(Boolean(term));
    if (!term) return;
    note.textContent = term.entry?.meaning ?? "";
    const { left, top, bottom } = term.range.getBoundingClientRect();
    const above = top > note.offsetHeight + 8;
    note.style.left = `${Math.max(4, Math.min(left, innerWidth - note.offsetWidth - 4))}px`;
    note.style.top = `${above ? top - note.offsetHeight - 4 : bottom + 4}px`;
  };
  document.body.append(note);
  // A pointer that only passes over the text shows nothing.
  let resting = 0;
  addEventListener("pointermove", (event) => {
    clearTimeout(resting);
    if (event.pointerType === "mouse") resting = setTimeout(() => show(termAt(event)), 300);
  });
  addEventListener("click", (event) => {
    const pressed = event.composedPath().some((part) => part instanceof HTMLButtonElement);
    clearTimeout(resting);
    show(pressed ? undefined : termAt(event));
  });
  for (const type of ["keydown", "wheel", "touchmove"])
    addEventListener(type, () => show(undefined), { passive: true });
  new MutationObserver((changes) => {
    // A range collapses when its text leaves the page.
    for (const range of underlined) if (range.collapsed) underlined.delete(range);
    const added = new Set(changes.flatMap(({ addedNodes }) => [...addedNodes]));
    for (const node of added) if (node.isConnected) underlineTerms(node);
  }).observe(document.body, { childList: true, subtree: true });
  underlineTerms(document.body);
  CSS.highlights.set("term", underlined);
}

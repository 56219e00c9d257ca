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

// Each paragraph has each of its terms underlined once.
function underlineTerms() {
  const ranges = [...document.querySelectorAll("p")].flatMap((paragraph) => {
    const terms = [];
    const texts = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) terms.push(...termsIn(texts.currentNode));
    return [...Map.groupBy(terms, ({ entry }) => entry).values()].map(([first]) => first.range);
  });
  CSS.highlights.set("term", new Highlight(...ranges));
}

export function explainTerms() {
  const note = Object.assign(document.createElement("aside"), {
    className: "meaning",
    role: "tooltip",
    popover: "manual",
  });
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
  new MutationObserver(underlineTerms).observe(document.body, { childList: true, subtree: true });
  underlineTerms();
}

// Colours a line of C++. The tour has this file too, so it imports nothing.

const cppToken =
  /(\/\/.*|"(?:\\.|[^"\\])*"|\b(?:if|else|for|while|return|switch|case|try|catch|const|auto|void|bool|inline|struct|class|using|enum|true|false|continue|break)\b)/;
/** Of a comment and of a string, by their first letter. @type {Record<string, string>} */
const tokenColours = { "/": "--good", '"': "--ask" };

/** Each comment, string and keyword becomes a <b> in its colour. @param {HTMLElement} line */
export function highlight(line) {
  const text = line.textContent ?? "";
  const pieces = text.split(cppToken).map((piece, i) => {
    if (i % 2 === 0) return piece;
    const style = `color: var(${tokenColours[piece[0]] ?? "--accent"})`;
    return Object.assign(document.createElement("b"), { textContent: piece, style });
  });
  line.replaceChildren(...pieces);
  line.style.setProperty("--indent", `${text.search(/\S|$/)}`);
  return line;
}

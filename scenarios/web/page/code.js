// Colours a line of C++. The tour has this file too, so it imports nothing.

const cppToken =
  /(\/\/.*|"(?:\\.|[^"\\])*"|\b(?:if|else|for|while|return|switch|case|try|catch|const|auto|void|bool|inline|struct|class|using|enum|true|false|continue|break)\b)/;

/** A comment becomes <i>, a string <q> and a keyword <b>. @param {HTMLElement} line */
export function highlight(line) {
  const text = line.textContent ?? "";
  const pieces = text.split(cppToken).map((piece, i) => {
    if (i % 2 === 0) return piece;
    const tag = piece.startsWith("//") ? "i" : piece.startsWith('"') ? "q" : "b";
    return Object.assign(document.createElement(tag), { textContent: piece });
  });
  line.replaceChildren(...pieces);
  line.style.setProperty("--indent", `${text.search(/\S|$/)}`);
  return line;
}

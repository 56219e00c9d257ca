// CodeMirror, set up for scripts. The words, the suggestions and the mistakes all come from the engine.
import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

/** @import {Engine, Tables} from "./engine.js" */
/** @typedef {{line: number, message: string, severity: "error" | "warning"}} Mark */

/** @param {Tables} tables */
function colours({ commands, keywords }) {
  return StreamLanguage.define({
    token(stream) {
      if (stream.eatSpace() || stream.eat(",")) return null;
      if (stream.match(/^#.*/)) return "comment";
      if (stream.match(/^"[^"]*"?/)) return "string";
      if (stream.match(/^[^\s"=]*=/)) return "propertyName";
      stream.match(/^[^\s",]+/);
      const word = stream.current().toLowerCase();
      const before = stream.string.slice(0, stream.start);
      if (before.trim() === "") return commands.includes(word) ? "keyword" : null;
      if (before.endsWith("=") || /^\d/.test(word)) return "literal";
      return keywords.includes(word) ? "operator" : null;
    },
    languageData: { commentTokens: { line: "#" } },
  });
}

/** @param {Engine} engine @returns {import("@codemirror/autocomplete").CompletionSource} */
const suggestions = (engine) => async (context) => {
  const from = context.matchBefore(/[^\s=:,]*/)?.from ?? context.pos;
  const text = context.state.sliceDoc(0, from);
  // After a space, Enter should start a new line, and not take a suggestion.
  if (from === context.pos && !context.explicit && !text.endsWith("=")) return null;
  const answer = await engine.ask("suggest", { text });
  return answer && { from, options: answer.options, validFor: /^[^\s=:,]*$/ };
};

export class Editor {
  view = new EditorView();

  /** @param {Tables} tables @param {Engine} engine @param {() => void} onEdit */
  constructor(tables, engine, onEdit) {
    this.extensions = [
      lineNumbers(),
      lintGutter(),
      history(),
      highlightSpecialChars(),
      EditorView.lineWrapping,
      colours(tables),
      syntaxHighlighting(classHighlighter),
      autocompletion({
        override: [suggestions(engine)],
        icons: false,
        activateOnCompletion: ({ label }) => label.endsWith("="),
      }),
      keymap.of([{ key: "Tab", run: acceptCompletion }, ...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "The script" }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && onEdit()),
    ];
  }

  get text() {
    return this.view.state.doc.toString();
  }

  /** Another script, with nothing to undo. @param {string} doc */
  replace(doc) {
    this.view.setState(EditorState.create({ doc, extensions: this.extensions }));
  }

  /** A message that quotes a word of its line marks only that word. @param {Mark[]} marks */
  mark(marks) {
    const { state } = this.view;
    const placed = marks.map(({ line, message, severity }) => {
      const { from, to, text } = state.doc.line(Math.min(line, state.doc.lines));
      const quoted = Array.from(message.split(";")[0].matchAll(/"([^"]+)"/g), ([, word]) => word);
      const word = severity === "error" && quoted.findLast((each) => text.includes(each));
      if (!word) return { from, to, message, severity };
      const start = from + text.lastIndexOf(word);
      return { from: start, to: start + word.length, message, severity };
    });
    this.view.dispatch(setDiagnostics(state, placed));
  }

  /** @param {number} line */
  goTo(line) {
    const { doc } = this.view.state;
    const anchor = doc.line(Math.min(line, doc.lines)).to;
    this.view.dispatch({ selection: { anchor }, scrollIntoView: true });
    this.view.focus();
  }
}

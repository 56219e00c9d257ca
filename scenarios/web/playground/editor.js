// CodeMirror, set up for scripts. The words, the suggestions and the mistakes all come from the engine.
//
// The editor never changes what was typed: a student would see the verdict of another experiment.
// So it neither indents nor closes quotes, and a suggestion is only taken when it is asked for.
import {
  acceptCompletion,
  autocompletion,
  moveCompletionSelection,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, insertNewline } from "@codemirror/commands";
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
  const { from, text: word } = context.matchBefore(/[^\s=:,]*/) ?? { from: context.pos, text: "" };
  const text = context.state.sliceDoc(0, from);
  if (!word && !context.explicit && !text.endsWith("=")) return null;
  const options = (await engine.ask("suggest", { text }))?.options ?? [];
  // An open list takes the keys Up and Down, so it closes after a whole word or a number.
  const unfinished = (/** @type {string} */ typed) =>
    !/^\d|[\s=:,]/.test(typed) && !options.some(({ label }) => label === typed);
  return context.explicit || unfinished(word) ? { from, options, validFor: unfinished } : null;
};

/** The one that was chosen with Up and Down, or else the first. @param {EditorView} view */
const takeSuggestion = (view) =>
  acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view));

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
        selectOnOpen: false, // Enter takes the selected one.
        activateOnCompletion: ({ label }) => label.endsWith("="),
      }),
      keymap.of([
        { key: "Tab", run: takeSuggestion },
        { key: "Enter", run: insertNewline, shift: insertNewline },
        ...defaultKeymap,
        ...historyKeymap,
      ]),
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

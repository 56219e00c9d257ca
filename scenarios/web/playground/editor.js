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
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

/** @import {Engine, Mark, Tables} from "./engine.js" */

const palette = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--accent)", fontWeight: 700 },
  { tag: tags.operator, color: "var(--accent)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.propertyName, color: "var(--ask)" },
  { tag: tags.literal, color: "var(--bad)" },
  { tag: tags.comment, color: "var(--soft)" },
]);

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
      if (!before.trim()) return commands.some((each) => each.word === word) ? "keyword" : null;
      if (before.endsWith("=") || /^\d/.test(word)) return "literal";
      return keywords.includes(word) ? "operator" : null;
    },
    languageData: { commentTokens: { line: "#" } },
  });
}

/**
 * A suggestion replaces the whole word that the cursor is in.
 * @param {Engine} engine
 * @returns {import("@codemirror/autocomplete").CompletionSource}
 */
const suggestions = (engine) => async (context) => {
  const { state, pos, explicit } = context;
  const from = context.matchBefore(/[^\s=:,]*/)?.from ?? pos;
  const [, word, equals] =
    /([^\s=:,]*)(=?)/.exec(state.sliceDoc(from, state.doc.lineAt(pos).to)) ?? [];
  const [text, to] = [state.sliceDoc(0, from), from + word.length];
  if (!word && !explicit && !text.endsWith("=")) return null;
  const answer = await engine.ask("suggest", { text, word });
  if ("error" in answer) return null;
  const options = answer.options.map(({ word: whole, detail, help: info }) => {
    return { label: equals ? whole.replace(/=$/, "") : whole, detail, info };
  });
  // An open list takes the keys Up and Down, so it closes after a whole word or a number.
  const unfinished = (/** @type {string} */ typed) =>
    !/^\d|[\s=:,]/.test(typed) && !options.some(({ label }) => label === typed);
  const begun = (/** @type {string} */ typed) => options.some(({ label }) => label.includes(typed));
  if (!explicit && !unfinished(word)) return null;
  const meant = options.find(({ label }) => label.split("=")[0] === answer.meant);
  if (meant && word.length > 2 && !begun(word))
    return { from, to, filter: false, options: [{ ...meant, detail: "did you mean this?" }] };
  return { from, to, options, validFor: (typed) => unfinished(typed) && begun(typed) };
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
      syntaxHighlighting(palette),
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

  /** @param {Mark[]} marks @param {"error" | "warning"} severity */
  mark(marks, severity) {
    const { state } = this.view;
    const placed = marks.map(({ line, message, before, word, fix }) => {
      const whole = state.doc.line(Math.min(line, state.doc.lines));
      const from = whole.from + before.length;
      /** @type {import("@codemirror/lint").Action["apply"]} */
      const apply = (view, from, to) => view.dispatch({ changes: { from, to, insert: fix } });
      const actions = fix ? [{ name: `Write ${fix}`, apply }] : [];
      return { from, to: word ? from + word.length : whole.to, message, severity, actions };
    });
    // The list of marks takes room from the editor, and must not hide the cursor.
    this.view.dispatch(setDiagnostics(state, placed), { scrollIntoView: this.view.hasFocus });
  }

  /** @param {number} line */
  goTo(line) {
    const { doc } = this.view.state;
    const anchor = doc.line(Math.min(line, doc.lines)).to;
    this.view.dispatch({ selection: { anchor }, scrollIntoView: true });
    this.view.focus();
  }
}

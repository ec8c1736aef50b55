// CodeMirror for the modelling language. It is a chunk of its own, which the first board does not wait for.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Failure } from "../../pkg/queenc_web.js";

const TOKENS: [RegExp, string | null][] = [
  [/^#.*/, "comment"],
  [/^"[^"]*"?/, "string"],
  [/^\d[\d_]*(\.\d+)?/, "number"],
  [/^(version|param|let|def|require|var|helper|constraint|minimize|maximize|symmetry|draw|output)\b/, "keyword"],
  [
    /^(forall|exists|sum|min|max|set|list|union|all_different|in|where|and|or|not|implies|iff|div|mod|if|then|else)\b/,
    "atom",
  ],
  [/^(bool|true|false)\b/, "number"],
  [/^[\p{L}_][\p{L}\d_]*(?=\()/u, "labelName"],
  [/^[\p{L}_][\p{L}\d_]*/u, null],
];

const language = StreamLanguage.define({
  token(stream) {
    const token = TOKENS.find(([pattern]) => stream.match(pattern));
    if (!token) stream.next();
    return token?.[1] ?? null;
  },
  languageData: { commentTokens: { line: "#" } },
});

export class Editor {
  private readonly view: EditorView;

  constructor(
    parent: HTMLElement,
    private source: string,
    onEdit: (source: string) => void,
    onRun: () => void,
  ) {
    const run = () => (onRun(), true);
    this.view = new EditorView({
      parent,
      doc: source,
      extensions: [
        lineNumbers(),
        lintGutter(),
        history(),
        bracketMatching(),
        language,
        syntaxHighlighting(classHighlighter),
        keymap.of([{ key: "Mod-Enter", run }, ...defaultKeymap, ...historyKeymap]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "The model’s source", tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          const edited = docChanged ? state.doc.toString() : this.source;
          if (edited !== this.source) onEdit((this.source = edited));
        }),
      ],
    });
  }

  /** As an edit, so that undo brings back what it replaces. */
  show(source: string) {
    if (source === this.source) return;
    this.source = source;
    this.view.dispatch({
      changes: { from: 0, to: this.view.state.doc.length, insert: source },
      selection: { anchor: 0 },
      scrollIntoView: true,
    });
  }

  underline(failure: Failure | undefined) {
    const [from = 0, to = 0] = failure?.span?.map((at) => Math.min(at, this.view.state.doc.length)) ?? [];
    const message = failure?.message.split("\n")[0] ?? "";
    this.view.dispatch(
      setDiagnostics(this.view.state, failure?.span ? [{ from, to, severity: "error", message }] : []),
    );
  }

  destroy() {
    this.view.destroy();
  }
}

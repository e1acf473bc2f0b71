// An editor of one text, with its own history and its mistakes marked.

import { defaultKeymap, history, historyKeymap, isolateHistory, undo } from "@codemirror/commands";
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, type StateEffect } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import type { Edit, Problem } from "./protocol.ts";

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;

  constructor(parent: HTMLElement, label: string, extra: Extension, onEdit: () => void) {
    this.extensions = [
      lineNumbers(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      lintGutter(),
      history(),
      drawSelection(),
      extra,
      // Tab is left unbound, so that it moves the focus on.
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of((update) => update.docChanged && onEdit()),
    ];
    this.view = new EditorView({ parent });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Begins afresh with a text. That is not an edit, and cannot be undone. */
  load(text: string) {
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
  }

  /** Makes an edit, touching only what differs, so that the cursor stays where it is. */
  apply({ from, to, insert }: Edit) {
    const old = this.text.slice(from, to);
    const most = Math.min(old.length, insert.length);
    let head = 0;
    while (head < most && old[head] === insert[head]) head += 1;
    let tail = 0;
    while (tail < most - head && old.at(-1 - tail) === insert.at(-1 - tail)) tail += 1;
    if (old === insert) return;
    const middle = insert.slice(head, insert.length - tail);
    this.view.dispatch({
      changes: { from: from + head, to: to - tail, insert: middle },
      annotations: isolateHistory.of("full"),
    });
  }

  undo() {
    undo(this.view);
  }

  select({ from, to }: Problem) {
    const length = this.view.state.doc.length;
    const selection = { anchor: Math.min(from, length), head: Math.min(to, length) };
    this.view.dispatch({ selection, scrollIntoView: true });
    this.view.focus();
  }

  /** The problems must be those of the present text. */
  showProblems(problems: Problem[]) {
    const diagnostics = problems.map((problem) => this.diagnostic(problem));
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  dispatch(effects: StateEffect<unknown>) {
    this.view.dispatch({ effects });
  }

  /** What makes a problem's fix, for as long as the text stays as it is now. */
  fixer(fix: Edit): () => void {
    const checked = this.view.state.doc;
    return () => {
      if (this.view.state.doc === checked) this.apply(fix);
      this.view.focus();
    };
  }

  private diagnostic(problem: Problem): Diagnostic {
    const { from, to, fix, label, help } = problem;
    return {
      from,
      to,
      severity: problem.isError ? "error" : "warning",
      source: problem.code,
      message: [problem.message, label, help && `help: ${help}`].filter(Boolean).join("\n"),
      actions: fix ? [{ name: fixName(fix), apply: this.fixer(fix) }] : [],
    };
  }
}

export function fixName({ insert }: Edit): string {
  return insert.trim() ? `Fix: write ${insert.trim()}` : "Fix";
}

// The study's text, and its history. Forms change it through here too, so undo covers both.

import { defaultKeymap, history, isolateHistory, redoDepth, undoDepth } from "@codemirror/commands";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState, Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { batch, signal } from "@preact/signals";
import type { Mistake } from "./shapes";

export const text = signal("");
export const canUndo = signal(false);
export const canRedo = signal(false);

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--so-muted)", fontStyle: "italic" },
  { tag: tags.string, color: "var(--good)" },
  { tag: [tags.number, tags.atom], color: "var(--so-accent)" },
]);

const extensions = [
  history({ newGroupDelay: 1500 }),
  keymap.of(defaultKeymap),
  lineNumbers(),
  StreamLanguage.define(toml),
  syntaxHighlighting(colours),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "The study's text", tabindex: "0" }),
  EditorView.updateListener.of((update) => update.docChanged && publish()),
];

export const editor = new EditorView();

function publish(): void {
  batch(() => {
    text.value = editor.state.doc.toString();
    canUndo.value = undoDepth(editor.state) > 0;
    canRedo.value = redoDepth(editor.state) > 0;
  });
}

/** Starts on another text, with no history. */
export function load(doc: string): void {
  editor.setState(EditorState.create({ doc, extensions }));
  publish();
}

/** Changes only what differs. A change that `continues` the last is undone with it. */
export function change(to: string, continues = false): void {
  const from = text.value;
  if (to === from) return;
  let [start, tail] = [0, 0];
  const shorter = Math.min(from.length, to.length);
  while (start < shorter && from[start] === to[start]) start++;
  while (start + tail < shorter && from.at(-1 - tail) === to.at(-1 - tail)) tail++;
  editor.dispatch({
    changes: { from: start, to: from.length - tail, insert: to.slice(start, to.length - tail) },
    annotations: continues ? Transaction.userEvent.of("input.type") : isolateHistory.of("before"),
    effects: EditorView.scrollIntoView(start, { y: "nearest" }),
  });
}

export function mark(mistake: Mistake | null): void {
  const line = mistake?.line ? lineAt(mistake.line) : null;
  const marks = mistake && line ? [{ ...line, message: mistake.message }] : [];
  const diagnostics = marks.map((each) => ({ ...each, severity: "error" as const }));
  editor.dispatch(setDiagnostics(editor.state, diagnostics));
}

export function goToLine(number: number): void {
  editor.dispatch({ selection: { anchor: lineAt(number).to }, scrollIntoView: true });
  editor.focus();
}

function lineAt(number: number): { from: number; to: number } {
  const { from, to } = editor.state.doc.line(Math.min(number, editor.state.doc.lines));
  return { from, to };
}

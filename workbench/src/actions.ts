// What a visitor can do: use a field, undo, open, save and send.

import { redo, undo } from "@codemirror/commands";
import { batch, effect, signal, untracked } from "@preact/signals";
import { type Draft, draftOf, keep, lastDraft, watchOtherTabs } from "./drafts";
import { change, editor, goToLine, load, text } from "./editor";
import { askOnce } from "./python";
import * as screen from "./screen";
import type { Field, Mistake, Question, Value, View } from "./shapes";

export const draft = signal<Draft | null>(null);
export const showsText = signal(matchMedia("(min-width: 75rem)").matches);
export const notice = signal<{ text: string; isBad?: boolean } | null>(null);
export const refusal = signal<{ id: string; message: string } | null>(null); // of a field's value
export const wantsFocus = signal(""); // a field, to go to once it is on the screen
export const link = signal<string | null>(null); // empty while it is being made

let lastEdit: { id: string; value: Value; isSent: boolean } | null = null;

/** Writes a field's value into the study, and goes wherever the field leads. */
export function use(field: Field, value: Value): void {
  batch(() => {
    screen.unsent.value = "";
    refusal.value = null;
    if (field.chooses) look({ [field.chooses]: String(value) });
    else if (field.write) write(field, value);
    else look(field.view);
  });
}

function write(field: Field, value: Value): void {
  const continues = lastEdit?.id === field.id && field.kind !== "button";
  if (field.kind !== "button") screen.typed.value = { ...screen.typed.value, [field.id]: value };
  if (continues && lastEdit && !lastEdit.isSent) {
    lastEdit.value = value;
    return;
  }
  const [edit, view] = [{ id: field.id, value, isSent: false }, currentView()];
  lastEdit = edit;
  screen.enqueue(async () => {
    edit.isSent = true;
    for (;;) {
      const before = text.value;
      const reply = await askOnce({
        ask: "edit",
        text: before,
        view,
        id: edit.id,
        value: edit.value,
      });
      if (text.value !== before) continue; // the text was typed in meanwhile, so edit that
      batch(() => {
        if (reply.refused && document.getElementById(field.id)) {
          refusal.value = { id: field.id, message: reply.refused };
        } else if (reply.refused) notice.value = { text: reply.refused, isBad: true };
        if (reply.text === undefined) return;
        change(reply.text, continues);
        if (Object.keys(field.view).length) look(field.view);
        wantsFocus.value = field.focus;
      });
      return;
    }
  });
}

const currentView = (): View => ({ ...screen.view.value, tab: screen.tab.value });

/** Looks at another tab, heist, game or table. */
export function look(at: View): void {
  batch(() => {
    const { fix: _, ...kept } = currentView();
    if (at.tab && at.tab !== screen.tab.value) {
      screen.clear();
      screen.tab.value = at.tab;
    }
    screen.view.value = { ...kept, ...at };
  });
}

/** Acts at once, unless edits are still on their way to the text. */
export function afterEdits(action: () => void): void {
  if (screen.waitingJobs.value) screen.enqueue(action);
  else action();
}

/** Undoes or redoes one change. Typing that has not reached the study is dropped instead. */
export function stepThroughHistory(way: "back" | "forward"): void {
  const isUnsent = Boolean(screen.unsent.value);
  afterEdits(() => {
    lastEdit = null;
    batch(() => {
      [screen.typed.value, screen.unsent.value, refusal.value] = [{}, "", null];
      if (!isUnsent) (way === "back" ? undo : redo)(editor);
    });
  });
}

export function goTo(mistake: Mistake): void {
  if (mistake.field && mistake.view) {
    look(mistake.view);
    wantsFocus.value = mistake.field;
  } else if (mistake.line) {
    showsText.value = true;
    requestAnimationFrame(() => goToLine(mistake.line ?? 1));
  }
}

export function open(chosen: Draft, tab = ""): void {
  batch(() => {
    screen.clear();
    [screen.tab.value, screen.title.value] = [tab, chosen.title];
    screen.opened.value = chosen.opened;
    screen.view.value = { ...(tab && { tab }), ...(chosen.before && { before: chosen.before }) };
    [draft.value, notice.value, refusal.value] = [chosen, null, null];
    load(chosen.text);
  });
}

export async function openFile(file: File): Promise<void> {
  const bytes = await file.slice(0, screen.first.mostBytes + 1).arrayBuffer();
  openSent({ ask: "open file", contents: [...new Uint8Array(bytes)] });
}

function openSent(question: Question): void {
  const wasSent = question.ask === "open link";
  screen.enqueue(async () => {
    const { text: sent, tab, before, refused = "" } = await askOnce(question);
    if (sent === undefined) {
      if (!draft.value) openOwn();
      notice.value = { text: refused, isBad: true };
      return;
    }
    open({ ...draftOf(sent.replaceAll(/\r\n?/g, "\n")), wasSent, before }, tab);
    if (!wasSent) return;
    const next = before ? "Decide shows what the sender changed." : "To answer, send a link.";
    notice.value = { text: `This is your own copy of the study that was sent to you. ${next}` };
    // The study is among the drafts by now, so a reload must not open it afresh.
    history.replaceState(null, "", location.pathname + location.search);
  });
}

function openLink(): void {
  showsText.value = false; // whoever is sent a link may never have seen a study's text
  openSent({ ask: "open link", fragment: location.hash.slice(1) });
}

function openOwn(): void {
  const last = lastDraft();
  open(last ?? draftOf(screen.first.example), last?.tab);
}

export function makeLink(): void {
  link.value = "";
  screen.enqueue(async () => {
    const before = draft.value?.wasSent ? draft.value.opened : "";
    const reply = await askOnce({ ask: "link", text: text.value, tab: screen.tab.value, before });
    if (reply.refused) notice.value = { text: reply.refused, isBad: true };
    if (link.value === "")
      link.value = reply.fragment ? new URL(`#${reply.fragment}`, location.href).href : null;
  });
}

export function save(): void {
  afterEdits(() => download(screen.title.value || "study", "toml", text.value));
}

export function download(title: string, ending: string, contents: string): void {
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(new Blob([contents]));
  anchor.download = `${title.toLowerCase().replaceAll(/[^\p{L}\p{N}]+/gu, "-")}.${ending}`;
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}

/** Opens the link in the address, or else the visitor's own work, and keeps every change. */
export function begin(): void {
  if (location.hash.length > 1) openLink();
  else openOwn();
  addEventListener("hashchange", () => location.hash.length > 1 && openLink());
  addEventListener("beforeunload", (event) => {
    if (draft.value && (screen.waitingJobs.value || screen.unsent.value)) event.preventDefault();
  });
  let fromAnotherTab: string | null = null; // which must not be stored again over newer typing
  watchOtherTabs((other) => {
    if (other.id !== draft.value?.id) return;
    fromAnotherTab = other.text;
    change(other.text);
  });
  effect(() => {
    const now = { text: text.value, title: screen.title.value, tab: screen.tab.value };
    if (now.text === fromAnotherTab && !document.hasFocus()) return;
    if (draft.value && !keep({ ...draft.value, ...now })) {
      notice.value = {
        text: "This browser will not keep your work. Save it as a file.",
        isBad: true,
      };
    }
  });
  // A search for a fix is for one text, and too slow to repeat on each keystroke.
  effect(() => {
    text.value;
    untracked(() => screen.view.value.fix && look({}));
  });
  screen.follow();
}

// The visitor's studies, kept in this browser. Opening one never replaces another.

export interface Draft {
  id: string;
  text: string;
  opened: string; // the text that it started from
  wasSent?: boolean; // whether it came as a link
  before?: string; // the text that its sender started from
  title: string;
  tab: string;
  usedAt: number;
}

const PREFIX = "stealth-odds draft ";

export function allDrafts(): Draft[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  return keys
    .filter((key) => key.startsWith(PREFIX))
    .flatMap((key) => attempt<Draft>(() => JSON.parse(localStorage[key])) ?? [])
    .sort((one, other) => other.usedAt - one.usedAt);
}

/** The draft that has just this text, or else a new one. */
export function draftOf(text: string): Draft {
  const id = `${Date.now()}-${Math.random().toString(36).slice(2)}`;
  const same = allDrafts().find((draft) => draft.text === text && draft.opened === text);
  return same ?? { id, text, opened: text, title: "", tab: "", usedAt: 0 };
}

/** The draft that this browser tab had open, or else the latest. */
export function lastDraft(): Draft | undefined {
  const [drafts, id] = [allDrafts(), attempt(() => sessionStorage.getItem(PREFIX))];
  return drafts.find((draft) => draft.id === id) ?? drafts[0];
}

/** Returns whether the browser kept it. */
export function keep(draft: Draft): boolean {
  const kept = attempt(() => {
    localStorage.setItem(PREFIX + draft.id, JSON.stringify({ ...draft, usedAt: Date.now() }));
    sessionStorage.setItem(PREFIX, draft.id);
    return true;
  });
  return kept ?? false;
}

export function forget(draft: Draft): void {
  localStorage.removeItem(PREFIX + draft.id);
}

/** Calls back with any draft whose text another browser tab changes. */
export function watchOtherTabs(changed: (draft: Draft) => void): void {
  addEventListener("storage", ({ key }) => {
    // What is stored by now may be newer than the event.
    const stored = allDrafts().find((draft) => PREFIX + draft.id === key);
    if (stored && !document.hasFocus()) changed(stored);
  });
}

// A browser may refuse storage altogether, or have no room left.
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

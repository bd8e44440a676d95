// The two dialogs: one to start or open a study, and one to send it.

import { signal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { afterEdits, draft, link, open, openFile } from "./actions";
import { allDrafts, type Draft, draftOf, forget } from "./drafts";
import { first } from "./screen";

export const showsStudies = signal(false);

function Dialog(props: { title: string; onClose: () => void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={props.title} onClose={props.onClose}>
      <header>
        <h2>{props.title}</h2>
        <button type="button" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </header>
      {props.children}
    </dialog>
  );
}

export function Studies() {
  const drafts = useSignal(allDrafts());
  const close = () => {
    showsStudies.value = false;
  };
  const choose = (find: () => Draft) => {
    // An edit that is on its way may change the draft, so that is looked up after it.
    afterEdits(() => {
      const chosen = find();
      open(chosen, chosen.tab);
    });
    close();
  };
  const remove = (unwanted: Draft) => {
    if (!confirm(`Delete "${unwanted.title || "Untitled"}" from this browser?`)) return;
    forget(unwanted);
    drafts.value = allDrafts();
  };
  const headings = [...new Set(first.starts.map((start) => start.heading))];
  return (
    <Dialog title="Start or open a study" onClose={close}>
      <p class="help">What you are working on stays among your drafts.</p>
      {headings.map((heading) => (
        <section key={heading}>
          <h3>{heading}</h3>
          <div class="starts">
            {first.starts
              .filter((start) => start.heading === heading)
              .map(({ title, text }) => (
                <button key={title} type="button" onClick={() => choose(() => draftOf(text))}>
                  {title}
                </button>
              ))}
          </div>
        </section>
      ))}
      <h3>
        <label for="file">Open a .toml file</label>
      </h3>
      <input
        id="file"
        type="file"
        accept=".toml"
        onChange={({ currentTarget: { files } }) => files?.[0] && openFile(files[0]).then(close)}
      />
      <h3>Your drafts, in this browser</h3>
      {drafts.value.map((each) => (
        <div key={each.id} class="draft">
          <button
            type="button"
            class="quiet"
            onClick={() => choose(() => allDrafts().find(({ id }) => id === each.id) ?? each)}
          >
            {each.title || "Untitled"}
          </button>
          <span class="muted">
            {new Date(each.usedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}
            {each.text !== each.opened && ", edited"}
          </span>
          {each.id === draft.value?.id ? (
            <span class="muted">open now</span>
          ) : (
            <button type="button" aria-label={`Delete ${each.title}`} onClick={() => remove(each)}>
              Delete
            </button>
          )}
        </div>
      ))}
    </Dialog>
  );
}

export function Send() {
  const [said, box] = [useSignal(""), useRef<HTMLTextAreaElement>(null)];
  const copy = async () => {
    box.current?.select();
    try {
      await navigator.clipboard.writeText(link.value ?? "");
      said.value = "Copied.";
    } catch {
      said.value = "The link is selected: copy it yourself.";
    }
  };
  const close = () => {
    link.value = null;
  };
  return (
    <Dialog title="Send this study" onClose={close}>
      <p>
        The link holds the whole study as it is now, and nothing is uploaded. Whoever opens it gets
        a copy of their own. After another change, send a new link.
      </p>
      <textarea
        ref={box}
        aria-label="Link"
        readOnly
        rows={4}
        value={link.value ?? ""}
        placeholder="Making the link…"
        onFocus={(event) => event.currentTarget.select()}
      />
      <p>
        <button type="button" class="primary" disabled={!link.value} onClick={copy}>
          Copy the link
        </button>{" "}
        <span role="status">{said}</span>
      </p>
    </Dialog>
  );
}

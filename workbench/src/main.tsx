// The page: its header, its tabs, and the form, the answers and the text side by side.

import { effect } from "@preact/signals";
import { render } from "preact";
import "../../stealth_odds/display/live/view.css";
import "./page.css";
import "./form.css";
import "./answers.css";
import {
  begin,
  draft,
  link,
  look,
  makeLink,
  notice,
  save,
  showsText,
  stepThroughHistory,
} from "./actions";
import { Answers } from "./answers";
import { Send, Studies, showsStudies } from "./dialogs";
import { canRedo, canUndo, editor } from "./editor";
import { Form } from "./form";
import icon from "./icon.svg";
import { isLive, stop } from "./python";
import { progress, refresh, state, tab, title, unsent, waitingJobs } from "./screen";

const TABS = { dice: "Dice", game: "Game", heist: "Heist", decide: "Decide", tables: "Tables" };

function Page() {
  const isBusy = state.value === "working" || waitingJobs.value > 0;
  return (
    <>
      <Header />
      {notice.value && (
        <p
          class={notice.value.isBad ? "notice bad" : "notice"}
          role={notice.value.isBad ? "alert" : "status"}
        >
          <span>{notice.value.text}</span>
          <button
            type="button"
            class="quiet"
            onClick={() => {
              notice.value = null;
            }}
          >
            Dismiss
          </button>
        </p>
      )}
      <main
        class={showsText.value ? "with-text" : ""}
        data-state={isBusy ? "working" : state.value}
      >
        <Form key={`${draft.value?.id} ${tab.value}`} />
        <Answers key={`answers ${draft.value?.id} ${tab.value}`} />
        <section
          class="study-text"
          aria-label="The study's text"
          hidden={!showsText.value}
          ref={holdEditor}
        />
      </main>
      <Status isBusy={isBusy} />
      {showsStudies.value && <Studies />}
      {link.value !== null && <Send />}
    </>
  );
}

const holdEditor = (section: HTMLElement | null) => section?.append(editor.dom);

function Header() {
  return (
    <header class="top">
      <h1>
        <img src={icon} alt="" /> Stealth Odds <span>{title}</span>
      </h1>
      <div class="actions">
        <button
          type="button"
          onClick={() => {
            showsStudies.value = true;
          }}
        >
          New or open
        </button>
        <button type="button" disabled={!draft.value} onClick={save}>
          Save file
        </button>
        <button type="button" disabled={!draft.value} class="primary" onClick={makeLink}>
          Send a link
        </button>
      </div>
      <nav aria-label="Jobs">
        {Object.entries(TABS).map(([name, label]) => (
          <button
            key={name}
            type="button"
            aria-current={tab.value === name && "page"}
            onClick={() => look({ tab: name })}
          >
            {label}
          </button>
        ))}
      </nav>
      <div class="tools">
        <button
          type="button"
          class="quiet"
          disabled={!canUndo.value}
          onClick={() => stepThroughHistory("back")}
        >
          Undo
        </button>
        <button
          type="button"
          class="quiet"
          disabled={!canRedo.value}
          onClick={() => stepThroughHistory("forward")}
        >
          Redo
        </button>
        <button
          type="button"
          class="quiet"
          onClick={() => {
            showsText.value = !showsText.value;
          }}
        >
          {showsText.value ? "Hide the text" : "Show the text"}
        </button>
      </div>
    </header>
  );
}

function Status({ isBusy }: { isBusy: boolean }) {
  const again = (
    <button type="button" onClick={refresh}>
      Work them out
    </button>
  );
  let content = null;
  if (isBusy && !isLive.value) {
    const words = draft.value
      ? "Loading. You can start editing."
      : "Opening the study that was sent to you…";
    content = (
      <div>
        <progress aria-label="Loading" /> {words}
      </div>
    );
  } else if (isBusy) {
    const { label = "Working", share } = progress.value ?? {};
    content = (
      <div key="busy" class="after-a-moment">
        <progress aria-label={label} value={share} /> {label}…
        <button type="button" onClick={stop}>
          Stop
        </button>
      </div>
    );
  } else if (state.value === "stopped") {
    content = <div>Stopped, with some odds out of date. {again}</div>;
  } else if (state.value === "failed") {
    content = <div>These odds could not be worked out. Your study is safe. {again}</div>;
  } else if (unsent.value) {
    content = (
      <div key="unsent" class="after-a-moment">
        Press Enter to use what you have typed.
      </div>
    );
  }
  return (
    <div class="status" role="status">
      {content}
    </div>
  );
}

// One history serves the fields and the text, in place of each field's own.
addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || event.altKey || !["z", "y"].includes(key)) return;
  event.preventDefault();
  stepThroughHistory(key === "z" && !event.shiftKey ? "back" : "forward");
});

effect(() => {
  document.title = [title.value, "Stealth Odds"].filter(Boolean).join(" · ");
});
// The files for working offline are fetched once the page no longer waits for its own.
effect(() => {
  if (isLive.value) navigator.serviceWorker?.register("sw.js");
});
begin();
render(<Page />, document.body);

// Draws a form that Python has described.

import { useSignalEffect } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { ignoreSwipes } from "../../stealth_odds/display/live/swipes.js";
import { refusal, use, wantsFocus } from "./actions";
import { Message } from "./message";
import { form, formIsBlocked, isCurrent, mistake, typed, unsent } from "./screen";
import type { Field, Group, Part, Value } from "./shapes";

const PAUSE_MS = 1200; // before a field that has been emptied counts as meant to be empty

export function Form() {
  useSignalEffect(() => {
    if (!isCurrent(form.value.asked)) return;
    // A field that is being typed in keeps its text as typed, as in "2, ".
    const { activeElement } = document;
    const keeps = (id: string) =>
      id === refusal.peek()?.id || (id === activeElement?.id && activeElement.matches(".typed"));
    typed.value = Object.fromEntries(Object.entries(typed.peek()).filter(([id]) => keeps(id)));
    const id = wantsFocus.value;
    if (id) requestAnimationFrame(() => focusOn(id));
  });
  return (
    <section class="form" aria-label="Edit" inert={formIsBlocked.value}>
      <Parts parts={form.value.parts} />
    </section>
  );
}

function focusOn(id: string): void {
  wantsFocus.value = "";
  const control = document.getElementById(id);
  for (
    let card = control?.closest("details");
    card;
    card = card.parentElement?.closest("details")
  ) {
    card.open = true;
  }
  control?.focus({ preventScroll: true });
  control?.scrollIntoView({ block: "center" });
  if (control instanceof HTMLInputElement && control.type === "text") control.select();
}

function Parts({ parts, within = "" }: { parts: Part[]; within?: string }) {
  return parts.map((part, place) =>
    "parts" in part ? (
      <GroupOfFields key={place} group={part} within={within} />
    ) : (
      <OneField key={part.id} field={part} />
    ),
  );
}

function GroupOfFields({ group, within }: { group: Group; within: string }) {
  const parts = (
    <Parts parts={group.parts} within={group.layout === "section" ? group.title : ""} />
  );
  if (group.layout === "folded") {
    return (
      // Of the cards in one section, opening one closes the others.
      <details class="card" name={within || undefined}>
        <summary>
          <b>{group.title}</b> <span class="muted">{group.note}</span>
        </summary>
        <div class="card-body">{parts}</div>
      </details>
    );
  }
  if (group.layout === "row") {
    const row = <div class="row">{parts}</div>;
    return group.title ? (
      <fieldset>
        <legend>{group.title}</legend>
        {row}
      </fieldset>
    ) : (
      row
    );
  }
  return (
    <div class="group">
      {group.title && <h2>{group.title}</h2>}
      {group.note && <p class="help">{group.note}</p>}
      {parts}
    </div>
  );
}

function OneField({ field }: { field: Field }) {
  const { id } = field;
  const wrong = [refusal.value, { id: mistake.value?.field, message: mistake.value?.message }].find(
    (each) => each?.id === id,
  )?.message;
  const remarks = (
    <div id={`${id}-remarks`} class="remarks">
      {wrong ? (
        <div class="wrong">
          <Message text={wrong} />
        </div>
      ) : (
        field.help && <p class="help">{field.help}</p>
      )}
    </div>
  );
  const shared = { id, "aria-invalid": Boolean(wrong), "aria-describedby": `${id}-remarks` };
  const value = typed.value[id] ?? field.value;
  if (field.kind === "button") {
    return (
      <div class={field.caption ? "field button small" : "field button"}>
        <button
          type="button"
          id={id}
          aria-label={field.label}
          title={field.caption && field.label}
          // After a double click's first half, another stage may be under the pointer.
          onClick={({ detail }) => (detail < 2 || !id.endsWith("/remove")) && use(field, "")}
        >
          {field.caption || field.label}
        </button>
        {wrong && remarks}
      </div>
    );
  }
  if (field.kind === "choices") {
    return (
      <Choices field={field} ticked={value as string[]} shared={shared}>
        {remarks}
      </Choices>
    );
  }
  const Control = { choice: Menu, slider: Slider, text: Text, name: Text, prose: Text }[field.kind];
  return (
    <div class={`field ${field.kind}`}>
      <label for={id}>{field.label}</label>
      <Control field={field} value={value as string} shared={shared} />
      {remarks}
    </div>
  );
}

interface ControlProps {
  field: Field;
  value: string;
  shared: { id: string; "aria-invalid": boolean; "aria-describedby": string };
}

function Text({ field, value, shared }: ControlProps) {
  const send = (text: Value) => unsent.value === field.id && use(field, text);
  const props = {
    ...shared,
    class: "typed",
    value,
    placeholder: field.placeholder,
    onInput: ({ currentTarget: { value: text } }: Typing) => {
      typed.value = { ...typed.value, [field.id]: text };
      unsent.value = field.id;
      if (field.kind === "name") return;
      // An empty field takes its key and comment out of the study, so see if more is coming.
      if (text.trim()) send(text);
      else setTimeout(() => typed.value[field.id] === text && send(text), PAUSE_MS);
    },
    onBlur: ({ currentTarget }: Typing) => {
      send(currentTarget.value);
      form.value = { ...form.value }; // so that the field shows the study's own spelling again
    },
  };
  if (field.kind === "prose") return <textarea {...props} rows={4} />;
  return (
    <input
      {...props}
      type="text"
      autocomplete="off"
      autocapitalize="off"
      spellcheck={false}
      onKeyDown={({ key, currentTarget }) => key === "Enter" && send(currentTarget.value)}
    />
  );
}

type Typing = { currentTarget: HTMLInputElement | HTMLTextAreaElement };

function Menu({ field, value, shared }: ControlProps) {
  return (
    <select {...shared} value={value} onChange={(event) => use(field, event.currentTarget.value)}>
      {field.options.map(([option, label]) => (
        <option key={option} value={option}>
          {label}
        </option>
      ))}
    </select>
  );
}

function Slider({ field, value, shared }: ControlProps) {
  const place = Math.max(
    0,
    field.options.findIndex(([option]) => option === value),
  );
  const [, label] = field.options[place];
  const slider = useRef<HTMLInputElement>(null);
  useEffect(() => ignoreSwipes(slider.current as HTMLInputElement), []);
  const move = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    const [chosen] = field.options[currentTarget.valueAsNumber];
    if (chosen !== value) use(field, chosen);
  };
  return (
    <>
      <b aria-hidden="true">{label}</b>
      <input
        {...shared}
        type="range"
        max={field.options.length - 1}
        value={place}
        aria-valuetext={label}
        ref={slider}
        onInput={move}
        onChange={move}
      />
    </>
  );
}

function Choices(
  props: Omit<ControlProps, "value"> & { ticked: string[]; children: ComponentChildren },
) {
  const { field, ticked, shared } = props;
  const toggle = (name: string) => {
    const names = field.options.map(([option]) => option);
    use(
      field,
      names.filter((each) => ticked.includes(each) !== (each === name)),
    );
  };
  return (
    <fieldset {...shared} class="field choices" tabIndex={-1}>
      <legend>{field.label}</legend>
      {field.options.map(([name, label]) => (
        <label key={name}>
          <input type="checkbox" checked={ticked.includes(name)} onChange={() => toggle(name)} />
          {label}
        </label>
      ))}
      {props.children}
    </fieldset>
  );
}

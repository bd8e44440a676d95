// The sliders, switches and menus of a live view.

import { ignoreSwipes } from "./swipes.js";

let idCount = 0;

/** @type {(parent: Element, tag: string, className?: string, text?: string) => any} */
export function element(parent, tag, className = "", text = "") {
  const made = parent.appendChild(document.createElement(tag));
  if (className) made.className = className;
  made.textContent = text;
  return made;
}

// Adds a labelled slider, switch or menu. Returns a function that sets it to a place on its axis.
export function addControl(parent, axis, onMove, onSettle) {
  const box = element(parent, "div", `so-control so-${axis.kind}`);
  const label = element(box, "label", "", axis.title);
  const value = axis.kind === "menu" ? null : element(box, "span", "so-value");
  if (value) {
    element(value, "span");
    value.setAttribute("aria-hidden", "true"); // the control itself says it
    value.dataset.longest = axis.labels.reduce((one, other) =>
      other.length > one.length ? other : one,
    );
  }
  const input = element(box, axis.kind === "menu" ? "select" : "input");
  label.htmlFor = input.id = `so-control-${++idCount}`;
  input.name = axis.name;
  input.autocomplete = "off"; // or a reload would bring back a value that the address does not have
  if (axis.kind === "menu") {
    for (const text of axis.labels) element(input, "option", "", text);
  } else if (axis.kind === "slider") {
    Object.assign(input, { type: "range", min: 0, max: axis.labels.length - 1 });
  } else {
    input.type = "checkbox";
    input.setAttribute("role", "switch");
  }
  const place = {
    menu: () => input.selectedIndex,
    slider: () => input.valueAsNumber,
    switch: () => (input.checked ? axis.on : 1 - axis.on),
  }[axis.kind];
  if (axis.kind === "slider") ignoreSwipes(input);
  input.addEventListener("input", () => onMove(place()));
  input.addEventListener("change", () => {
    onMove(place());
    onSettle();
  });
  return (at) => {
    if (value) value.firstChild.textContent = axis.labels[at];
    if (axis.kind === "menu") input.selectedIndex = at;
    if (axis.kind === "switch") input.checked = at === axis.on;
    if (axis.kind === "slider") {
      if (input.valueAsNumber !== at) input.value = at; // leaves a drag undisturbed
      input.setAttribute("aria-valuetext", axis.labels[at]);
    }
  };
}

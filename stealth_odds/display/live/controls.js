// The sliders, switches and menus of a live view.

const SWIPE = 8; // pixels that a finger moves before its direction counts

let idCount = 0;

function element(parent, tag, className = "", text = "") {
  const made = parent.appendChild(document.createElement(tag));
  if (className) made.className = className;
  made.textContent = text;
  return made;
}

// Adds a labelled slider, switch or menu. Returns a function that sets it to a place on its axis.
function addControl(parent, axis, onMove, onSettle) {
  const box = element(parent, "div", `so-control so-${axis.kind}`);
  const label = element(box, "label", "", axis.title);
  const value = axis.kind === "menu" ? null : element(box, "span", "so-value");
  if (value) {
    element(value, "span");
    value.setAttribute("aria-hidden", "true"); // the control itself says it
    value.dataset.longest = axis.labels.reduce((one, other) => (other.length > one.length ? other : one));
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

// A browser moves a slider as soon as a finger lands on it. This holds that move back until the
// touch proves to be a tap or a sideways drag, and drops it if the finger is scrolling the page.
function ignoreSwipes(slider) {
  let touch = null; // until it proves to be a drag
  const listen = (type, listener) => slider.addEventListener(type, listener, { passive: true });
  listen("touchstart", ({ touches: [{ screenX, screenY }] }) => {
    touch = { x: screenX, y: screenY, before: slider.value, wanted: slider.value, scrolls: false };
  });
  listen("touchmove", ({ touches: [{ screenX, screenY }] }) => {
    if (!touch || touch.scrolls) return;
    const [across, down] = [Math.abs(screenX - touch.x), Math.abs(screenY - touch.y)];
    if (down >= SWIPE && down > across) touch.scrolls = true;
    else if (across >= SWIPE) release();
  });
  listen("pointercancel", () => touch && (touch.scrolls = true)); // the browser has begun to scroll
  listen("touchend", () => (touch && !touch.scrolls ? release() : (touch = null)));
  listen("touchcancel", () => (touch = null));
  listen("input", (event) => {
    if (!touch) return;
    [touch.wanted, slider.value] = [slider.value, touch.before];
    event.stopImmediatePropagation();
  });

  function release() {
    [slider.value, touch] = [touch.wanted, null];
    slider.dispatchEvent(new Event("change"));
  }
}

// A setting as a line to send back: "[points=2; safe.observers=4] 61.20%". It names the controls
// that were moved, so any copy of the page can read it, and ends with the figure that its sender saw.

import { element } from "./controls.js";

const UNMOVED = "start";
const SETTING = /\[([^[\]]*=[^[\]]*|start)\]\s*([~<>]?[\d.]+%)?/i;

export const keysOf = (axis) => axis.keys ?? axis.labels;
const plain = (text) => text.replace(/\s+/g, " ").trim().toLowerCase();
const escaped = (text) => text.replace(/[[\];=%>\n]/g, encodeURIComponent);
const unescaped = (text) => text.replace(/%[0-7][0-9a-f]/gi, decodeURIComponent);

function writeSetting(axes, places, figure) {
  const moved = axes.flatMap((axis, at) => {
    return places[at] === axis.start
      ? []
      : `${escaped(axis.name)}=${escaped(keysOf(axis)[places[at]])}`;
  });
  return `[${moved.join("; ") || UNMOVED}] ${figure}`;
}

// The place of the one that is spelled exactly so, or else nearly so, or else -1.
function placeOf(written, known) {
  const exact = known.indexOf(unescaped(written.trim()));
  return exact < 0 ? known.map((each) => plain(escaped(each))).indexOf(plain(written)) : exact;
}

// Returns each control's place, the parts that this page does not have, and the sender's figure.
// The setting may stand anywhere in the text, as in a whole mail.
function readSetting(axes, text) {
  const [, setting, figure] = text.match(SETTING) ?? [null, text];
  const [places, unknown] = [axes.map((axis) => axis.start), []];
  for (const part of setting.split(";").filter((each) => !["", UNMOVED].includes(plain(each)))) {
    const [name, value = ""] = part.split("=");
    const at = placeOf(
      name,
      axes.map((axis) => axis.name),
    );
    const place = at < 0 ? -1 : placeOf(value, keysOf(axes[at]));
    if (place < 0) unknown.push(part.trim());
    else places[at] = place;
  }
  return { places, unknown, figure };
}

// Adds the setting with a button to copy it, and a box to paste one in. `onPaste` takes the
// controls' places and returns their figure. Returns a function that shows a setting.
export function addSettingBox(parent, axes, onPaste) {
  const box = element(parent, "div", "so-send");
  element(box, "p", "", "To send this setting back, copy it:");
  const setting = element(box, "code", "so-setting");
  const copy = element(box, "button", "", "Copy");
  const paste = element(element(box, "label", "", "To see somebody's setting, paste it:"), "input");
  Object.assign(paste, { type: "text", autocomplete: "off", spellcheck: false });
  const message = element(box, "p", "so-message");
  message.setAttribute("aria-live", "polite");

  copy.addEventListener("click", () => {
    getSelection().selectAllChildren(setting);
    // navigator.clipboard is missing from a page that a phone opens as an attachment.
    message.textContent = document.execCommand("copy") ? "Copied." : "It is selected: copy it.";
  });
  paste.addEventListener("focus", () => paste.select());
  paste.addEventListener("input", () => {
    const text = paste.value.replace(/(?: >+)+ /g, " "); // the marks of a quoted mail's broken line
    const { places, unknown, figure } = readSetting(axes, text);
    if (!text.trim()) message.textContent = "";
    else if (unknown.length)
      message.textContent = `This page has no \u201c${unknown[0].slice(0, 60)}\u201d, so nothing was moved.`;
    else {
      const ours = onPaste(places);
      const differs = figure && figure !== ours;
      message.textContent = differs
        ? `Set, but its sender saw ${figure}: their page differs from this one.`
        : "Set.";
    }
  });
  return (places, figure) => {
    const text = writeSetting(axes, places, figure);
    if (setting.textContent !== text) [setting.textContent, message.textContent] = [text, ""];
  };
}

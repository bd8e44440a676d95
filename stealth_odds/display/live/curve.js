// Draws the curve: a chance along one axis, with a line for each game. The workbench imports it.

/**
 * @typedef {{color?: string, marker?: string, linestyle?: string}} Style
 * @typedef {{style: Style, chances: (number | null)[], chosen: boolean}} Line
 * @typedef {{title: string, labels: string[], ticks?: string[], numbers: number[] | null}} Axis
 */

const SVG = "http://www.w3.org/2000/svg";
const LETTER_WIDTH = 7; // about, in pixels
const MOST_MARKERS = 25; // on one line
/** @type {Record<string, string>} */
const DASHES = { "--": "7 4", ":": "2 4" };
// Outlines around (0, 0), under matplotlib's names, so that a game has one marker everywhere.
/** @type {Record<string, string>} */
const MARKERS = {
  o: "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  s: "M-3.5-3.5h7v7h-7z",
  "^": "M0-5l5 9h-10z",
  v: "M0 5l5-9h-10z",
  "<": "M-5 0l9 5v-10z",
  ">": "M5 0l-9 5v-10z",
  D: "M0-5l5 5l-5 5l-5-5z",
  d: "M0-5l3 5l-3 5l-3-5z",
  p: "M0-5l5 4l-2 5h-6l-2-5z",
  P: "M-2-5h4v3h3v4h-3v3h-4v-3h-3v-4h3z",
  X: "M-3-5l3 3l3-3l2 2l-3 3l3 3l-2 2l-3-3l-3 3l-2-2l3-3l-3-3z",
  "*": "M0-6l2 4h4l-3 3l1 4l-4-2l-4 2l1-4l-3-3h4z",
};

/** @type {(parent: Element, tag: string, attributes: object, text?: string) => SVGElement} */
export function shape(parent, tag, attributes, text = "") {
  const made = parent.appendChild(document.createElementNS(SVG, tag));
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

// A line through points, each [x, y] or null for a gap, with a marker on each of `marked`.
/** @type {(svg: Element, style: Style, points: (number[] | null)[], marked: unknown[]) => Element} */
function drawLine(svg, style, points, marked) {
  const group = shape(svg, "g", { class: "so-line" });
  if (style.color) group.style.setProperty("--so-colour", style.color);
  const steps = points.map((point, at) => (point ? `${points[at - 1] ? "L" : "M"}${point}` : ""));
  const dashes = DASHES[style.linestyle ?? ""] ?? "none";
  shape(group, "path", { class: "so-stroke", d: steps.join(""), "stroke-dasharray": dashes });
  const outline = MARKERS[style.marker ?? ""] ?? MARKERS.o;
  for (const point of marked)
    shape(group, "path", { d: outline, transform: `translate(${point})` });
  return group;
}

// A short piece of a line, to stand beside its name.
/** @type {(style: Style) => Element} */
export function lineSample(style) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 28 14");
  svg.setAttribute("aria-hidden", "true");
  drawLine(
    svg,
    style,
    [
      [0, 7],
      [28, 7],
    ],
    [[14, 7]],
  );
  return svg;
}

/**
 * Returns the x of each of the axis's values.
 * @param {Element} svg
 * @param {number} width
 * @param {Axis} axis
 * @param {number | null} place Where the axis's control stands, if it has one.
 * @param {Line[]} lines
 * @param {boolean} fitsScale Whether the scale may stop short of 100%.
 * @param {number[] | null} target The lowest and highest chance that is wanted, to be shaded.
 */
export function drawCurve(svg, width, axis, place, lines, fitsScale = false, target = null) {
  const height = Math.round(Math.min(300, Math.max(210, 0.55 * width)));
  const [left, right, top, bottom] = [44, width - 8, 10, height - 44];
  const numbers = axis.numbers ?? axis.labels.map((_, at) => at);
  const inset = axis.numbers ? 14 : (right - left) / numbers.length / 2;
  const scale = (right - left - 2 * inset) / (spanOf(numbers) || 1);
  const xs = numbers.map((number) => left + inset + (number - numbers[0]) * scale);
  const step = fitsScale ? fittingStep(lines) : 25;
  const y = (/** @type {number} */ chance) => bottom - (chance * 25 * (bottom - top)) / step;

  svg.replaceChildren();
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  if (target) {
    const [low, high] = target.map((chance) => Math.min(bottom, Math.max(top, y(chance))));
    shape(svg, "path", { class: "so-target", d: `M${left} ${low}H${right}V${high}H${left}z` });
    shape(svg, "text", { x: left + 4, y: high < top + 16 ? high + 13 : high - 4 }, "target");
  }
  for (const percent of [0, 1, 2, 3, 4].map((count) => count * step)) {
    const level = y(percent / 100);
    shape(svg, "path", { class: "so-grid", d: `M${left} ${level}H${right}` });
    shape(svg, "text", { x: left - 6, y: level + 4, "text-anchor": "end" }, `${percent}%`);
  }
  const ticks = roundPlaces(axis);
  const labels = ticks.map((at) => (axis.ticks ?? axis.labels)[at]);
  drawTicks(
    svg,
    labels,
    ticks.map((at) => xs[at]),
    bottom + 18,
    width,
  );
  const middle = { x: (left + right) / 2, y: height - 5, "text-anchor": "middle" };
  shape(svg, "text", middle, shortened(axis.title, right - left));
  if (place !== null) shape(svg, "path", { class: "so-here", d: `M${xs[place]} ${top}V${bottom}` });

  // The chosen line comes last, so that it lies on top.
  for (const line of [...lines].sort((one, other) => +one.chosen - +other.chosen)) {
    const points = line.chances.map((chance, at) => (chance === null ? null : [xs[at], y(chance)]));
    const standsAlone = (/** @type {number} */ at) => !points[at - 1] && !points[at + 1];
    const marked = points.filter(
      (point, at) => point && (xs.length <= MOST_MARKERS || standsAlone(at)),
    );
    const group = drawLine(svg, line.style, points, marked);
    group.classList.toggle("so-chosen", line.chosen);
    if (line.chosen && place !== null && points[place]) {
      shape(group, "circle", { class: "so-ring", cx: xs[place], cy: points[place][1], r: 8 });
    }
  }
  return xs;
}

// The percentage points between grid lines: the fewest with which four reach the highest chance.
/** @type {(lines: Line[]) => number} */
function fittingStep(lines) {
  const isEnough = (/** @type {number} */ step) =>
    lines.every((line) => line.chances.every((chance) => 25 * (chance ?? 0) <= step));
  return [0.25, 0.5, 1, 2, 3, 5, 8, 10, 15, 20].find(isEnough) ?? 25;
}

/** @type {(numbers: number[]) => number} */
const spanOf = (numbers) => numbers[numbers.length - 1] - numbers[0];

// The places that may have a label: on a long run of numbers, those of the round ones.
/** @type {(axis: Axis) => number[]} */
function roundPlaces({ labels, numbers }) {
  const places = [...labels.keys()];
  if (!numbers || numbers.length <= 12) return places;
  const step = 10 ** Math.floor(Math.log10(spanOf(numbers) / 2));
  const round = places.filter((at) => numbers[at] % (step / 2) === 0);
  return round.length > 2 ? round : places;
}

// Labels along the bottom, leaving out any that would touch the one before.
/** @type {(svg: Element, labels: string[], xs: number[], y: number, width: number) => void} */
function drawTicks(svg, labels, xs, y, width) {
  const room = xs.length <= 6 ? Math.max(60, spanOf(xs) / (xs.length - 1 || 1)) : 100;
  const texts = labels.map((label) => shortened(label, room + LETTER_WIDTH));
  const widest = LETTER_WIDTH * texts.reduce((most, text) => Math.max(most, text.length), 0);
  const gap = xs.length <= 6 ? 0.8 * widest : widest + 8;
  let last = -Infinity;
  texts.forEach((text, at) => {
    if (xs[at] - last < gap) return;
    last = xs[at];
    const x = Math.min(last, width - (0.9 * LETTER_WIDTH * text.length) / 2);
    shape(svg, "text", { x, y, "text-anchor": "middle" }, text);
  });
}

/** @type {(text: string, room: number) => string} */
function shortened(text, room) {
  const [letters, most] = [[...text], Math.floor(room / LETTER_WIDTH)];
  return letters.length <= most ? text : `${letters.slice(0, most - 1).join("")}\u2026`;
}

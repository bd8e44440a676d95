// Gives each live view its controls, and shows the figures for their setting. Every figure and
// its text was worked out beforehand, by lookup.py. Labels only ever go into textContent.

import { addControl, element } from "./controls.js";
import { drawCurve, lineSample, shape } from "./curve.js";
import { addSettingBox, keysOf } from "./setting.js";

const ALONG = "curve-along"; // in the address, the axis that the curve runs along
const MOST_ROWS = 30; // in a list of bars, which shows those around the chosen one

// A function from a cell to its whole number.
function unpack({ width, base64 }) {
  const bytes = atob(base64);
  return (cell) => {
    let number = 0;
    for (let at = width - 1; at >= 0; at--)
      number = number * 256 + bytes.charCodeAt(cell * width + at);
    return number;
  };
}

// A row with a name, a bar and a figure, in a table.
function addBar(table, label, figure) {
  const row = element(table, "tr");
  element(row, "th", "", label).scope = "row";
  const cell = element(element(row, "td"), "span", "so-amount");
  const bar = element(element(cell, "span", "so-track"), "span", "so-bar");
  bar.style.width = `${100 * (figure.chance ?? 0)}%`;
  element(cell, "span", figure.chance === null ? "so-figure so-absent" : "so-figure", figure.text);
  if (figure.loot) element(cell, "span", "so-row-loot", `${figure.loot} loot`);
  return row;
}

class View {
  constructor(root) {
    this.data = JSON.parse(root.querySelector("script").textContent);
    this.axes = this.data.axes;
    this.prefix = root.dataset.name ? `${root.dataset.name}.` : "";
    this.games = this.axes.findIndex((axis) => axis.lines); // -1 if it is not a comparison
    this.curveAxes = [...this.axes.keys()].filter((at) => at !== this.games);
    this.noteAt = unpack(this.data.noteCells);
    for (const each of [this.data.headline, ...this.data.degrees])
      each.indexAt = unpack(each.cells);
    this.readAddress();
    this.build(element(root, "div", "so-view"));
    root.classList.add("so-running");
    this.show();
    if (this.curveAxes.length) new ResizeObserver(() => this.showCurve()).observe(this.chart);
  }

  // The setting is kept in the address's query, which leaves its fragment to the page's links.
  // Anything there that is not one of this view's values is ignored.
  readAddress() {
    const query = new URLSearchParams(location.search);
    this.places = this.axes.map((axis) => {
      const place = keysOf(axis).indexOf(query.get(this.prefix + axis.name));
      return place < 0 ? axis.start : place;
    });
    const along = query.get(this.prefix + ALONG);
    this.along = this.curveAxes.find((at) => this.axes[at].name === along) ?? this.data.along;
  }

  writeAddress() {
    const address = new URL(location.href);
    this.axes.forEach((axis, at) => {
      address.searchParams.set(this.prefix + axis.name, keysOf(axis)[this.places[at]]);
    });
    if (this.curveAxes.length > 1) {
      address.searchParams.set(this.prefix + ALONG, this.axes[this.along].name);
    }
    try {
      history.replaceState(null, "", address);
    } catch {
      // A preview, as in a mail program, has no address to change. The view works without one.
    }
  }

  build(view) {
    const settle = () => this.writeAddress();
    const top = element(view, "div", "so-top");
    const answer = element(top, "p", "so-answer");
    answer.setAttribute("role", "status");
    answer.classList.toggle(
      "so-has-loot",
      this.data.notes.some((note) => note.loot),
    );
    this.caption = element(answer, "span", "so-caption");
    this.headline = element(answer, "strong", "so-headline");
    this.loot = element(answer, "span", "so-loot");
    if (this.data.target) this.verdict = element(answer, "span", "so-verdict");
    this.problem = element(answer, "span", "so-problem");

    const controls = element(top, "div", "so-controls");
    this.setters = this.axes.map((axis, at) => {
      return addControl(controls, axis, (place) => this.move(at, place), settle);
    });

    const breakdown = element(top, "div", "so-breakdown");
    this.degrees = element(breakdown, "table", "so-bars so-degrees");
    this.degrees.setAttribute("aria-label", "The chance of each degree");
    this.notes = element(breakdown, "div", "so-notes");

    if (this.curveAxes.length) this.buildCurve(element(view, "div", "so-curve"), settle);
    if (this.games >= 0) this.legend = element(view, "table", "so-bars so-games");
    if (!this.axes.length) return;
    this.showSetting = addSettingBox(view, this.axes, (places) => {
      this.places = places;
      this.show();
      settle();
      return this.headline.textContent;
    });
  }

  buildCurve(curve, settle) {
    const labels = this.curveAxes.map((at) => this.axes[at].title);
    if (labels.length > 1) {
      const menu = { kind: "menu", name: ALONG, title: `${this.data.title}, by`, labels };
      const choose = (place) => {
        this.along = this.curveAxes[place];
        this.show();
      };
      addControl(curve, menu, choose, settle)(this.curveAxes.indexOf(this.along));
    }
    this.chart = element(curve, "div");
    this.svg = shape(this.chart, "svg", { role: "img" });
    this.svg.addEventListener("click", (event) => {
      const x = event.clientX - this.svg.getBoundingClientRect().left;
      const distances = this.xs.map((each) => Math.abs(each - x));
      this.move(this.along, distances.indexOf(distances.reduce((a, b) => Math.min(a, b))));
      settle();
    });
    this.figures = element(curve, "details");
    element(this.figures, "summary", "", "The curve's figures");
    this.figures.addEventListener("toggle", () => this.showCurve());
    this.rows = element(this.figures, "table", "so-bars so-rows");
    this.bars = element(curve, "table", "so-bars so-rows");
  }

  move(axis, place) {
    this.places[axis] = place;
    this.show();
  }

  // The cell at the present setting, or with some axes moved, as in {2: 0}.
  cell(moved = {}) {
    const step = (cell, axis, at) => cell * axis.labels.length + (moved[at] ?? this.places[at]);
    return this.axes.reduce(step, 0);
  }

  figure(column, cell) {
    const [index, note] = [column.indexAt(cell), this.data.notes[this.noteAt(cell)]];
    if (note.problem) return { text: "no odds", chance: null };
    const isOurs = index > 0 && note.conventions.includes(column.name);
    const mark = isOurs ? `${this.data.convention.mark} ` : "";
    const loot = column === this.data.headline ? note.loot : "";
    return { text: mark + this.data.texts[index], chance: this.data.chances[index], isOurs, loot };
  }

  show() {
    const { data } = this;
    const cell = this.cell();
    const note = data.notes[this.noteAt(cell)];
    const headline = this.figure(data.headline, cell);
    for (const [at, set] of this.setters.entries()) set(this.places[at]);
    const game = this.axes[this.games]?.labels[this.places[this.games]];
    this.caption.textContent = game ? `${data.title} in ${game}` : data.title;
    this.headline.textContent = note.problem ? "" : headline.text;
    this.loot.textContent = note.loot ? `with ${note.loot} loot on average` : "";
    if (this.verdict) this.verdict.textContent = note.verdict ?? "";
    this.problem.textContent = note.problem;
    this.showSetting?.(this.places, headline.text);

    this.degrees.replaceChildren();
    let anyOurs = headline.isOurs;
    for (const degree of data.degrees) {
      const figure = this.figure(degree, cell);
      const row = addBar(this.degrees, degree.label, figure);
      row.dataset.degree = degree.name;
      row.style.setProperty("--so-colour", degree.colour);
      anyOurs ||= figure.isOurs;
    }
    const convention = anyOurs ? `${data.convention.mark} ${data.convention.meaning}` : "";
    this.notes.replaceChildren();
    for (const text of [note.details.join(" \u00b7 "), convention, data.about]) {
      if (text) element(this.notes, "p", "", text);
    }
    if (this.legend) this.showGames();
    if (this.curveAxes.length) this.showCurve();
  }

  showGames() {
    const { lines } = this.axes[this.games];
    this.listBars(this.legend, this.games, "Each game, at this setting").forEach((row, at) => {
      row.style.setProperty("--so-colour", lines[at].color);
      if (this.curveAxes.length) row.firstChild.prepend(lineSample(lines[at]));
    });
  }

  // Fills a table with the headline at each value of one axis, and returns its rows.
  listBars(table, axis, caption) {
    const { labels } = this.axes[axis];
    const first = Math.max(
      0,
      Math.min(this.places[axis] - MOST_ROWS / 2, labels.length - MOST_ROWS),
    );
    const shown = labels.slice(first, first + MOST_ROWS);
    const part = shown.length < labels.length ? ` (${shown.length} of ${labels.length})` : "";
    table.replaceChildren();
    element(table, "caption", "", caption + part);
    return shown.map((label, at) => {
      const row = addBar(
        table,
        label,
        this.figure(this.data.headline, this.cell({ [axis]: first + at })),
      );
      row.classList.toggle("so-chosen", first + at === this.places[axis]);
      return row;
    });
  }

  showCurve() {
    const axis = this.axes[this.along];
    const game = this.axes[this.games];
    const caption = game ? `${axis.title}, in ${game.labels[this.places[this.games]]}` : axis.title;
    // One line through values that have no order would mean nothing, so those get bars.
    const asBars = axis.kind !== "slider" && !game;
    this.chart.hidden = this.figures.hidden = asBars;
    this.bars.hidden = !asBars;
    if (asBars || this.figures.open)
      this.listBars(asBars ? this.bars : this.rows, this.along, caption);
    if (asBars) return;
    const lines = (game?.lines ?? [{}]).map((style, line) => ({
      style,
      chosen: !game || line === this.places[this.games],
      chances: axis.labels.map((_, at) => {
        return this.figure(this.data.headline, this.cell({ [this.along]: at, [this.games]: line }))
          .chance;
      }),
    }));
    this.svg.setAttribute(
      "aria-label",
      `${this.data.title}, by ${axis.title}. Its figures follow.`,
    );
    this.xs = drawCurve(
      this.svg,
      this.chart.clientWidth || 480,
      axis,
      this.places[this.along],
      lines,
      false,
      this.data.target,
    );
  }
}

for (const root of document.querySelectorAll(".so-live")) new View(root);

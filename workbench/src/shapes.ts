// What Python sends. stealth_odds/workbench/fields.py and blocks.py say what each part means.

export type View = Record<string, string>;

export interface Field {
  id: string;
  label: string;
  kind: "text" | "name" | "prose" | "choice" | "choices" | "slider" | "button";
  value: Value;
  write: boolean;
  help: string;
  placeholder: string;
  options: [value: string, label: string][];
  chooses: string;
  view: View;
  focus: string;
  caption: string;
}

export type Value = string | string[];

export interface Group {
  title: string;
  parts: Part[];
  layout: "section" | "row" | "folded";
  note: string;
}

export type Part = Field | Group;

export interface Curve {
  title: string;
  labels: string[];
  numbers: number[] | null;
  place: number | null;
  lines: {
    name: string;
    style: { color: string; marker: string; linestyle: string };
    chances: (number | null)[];
    chosen: boolean;
  }[];
  fits_scale: boolean;
}

export interface Way {
  start: number;
  end: number;
  width: number;
  kind: "flow" | "failure" | "unused";
}

export interface MapBox {
  name: string;
  reached: number | null;
  caught: number;
  notes: string[];
  figures: [text: string, isCaught: boolean][];
  locked: boolean;
  left: number;
  width: number;
}

export interface MapRow {
  ways: Way[];
  lanes: Way[];
  boxes: MapBox[];
}

export interface Table {
  header: string[];
  rows: { text: string; shade: string }[][];
  figures: boolean[];
  notes: string[];
}

export interface Block {
  id: string;
  title: string;
  part?: "open" | "folded";
  figure?: string;
  verdicts?: { text: string; met: boolean }[];
  sentences?: string[];
  labelled?: [label: string, text: string][];
  bullets?: string[];
  bars?: { label: string; text: string; chance: number; colour: string }[];
  curve?: Curve;
  map?: MapRow[];
  table?: Table;
  csv?: string;
  offers?: { words: string; gives: string; text: string }[];
  notes?: string[];
}

export interface Mistake {
  message: string;
  where: string;
  line?: number | null;
  field?: string;
  view?: View;
}

export interface Progress {
  label: string;
  share: number;
}

export interface Reply {
  form?: Part[] | null;
  tab?: string;
  title?: string;
  block?: Block;
  mistake?: Mistake;
  progress?: Progress;
  text?: string;
  before?: string;
  fragment?: string;
  refused?: string;
}

export type Question =
  | { ask: "show"; text: string; opened: string; view: View }
  | { ask: "edit"; text: string; view: View; id: string; value: Value }
  | { ask: "link"; text: string; tab: string; before: string }
  | { ask: "open link"; fragment: string }
  | { ask: "open file"; contents: number[] };

export interface FirstScreens {
  example: string;
  screens: Record<string, Reply[]>;
  starts: { heading: string; title: string; text: string }[];
  mostBytes: number;
}

// Between the page and its worker.

export interface ToWorker {
  question: Question;
  permit?: string; // a blob's address: the job stops once that is revoked
}

export type Ending = "done" | "stopped" | "failed";

export type FromWorker = { reply: Reply } | { ending: Ending; isBroken?: boolean };

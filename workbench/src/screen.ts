// What is on the screen, and the queue of jobs that keeps it in step with the study's text.

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import packed from "../generated/first-screens.json?raw";
import { mark, text } from "./editor";
import * as python from "./python";
import type { Block, FirstScreens, Mistake, Part, Progress, Reply, Value, View } from "./shapes";

export const first: FirstScreens = JSON.parse(packed);

// What is asked about.
export const opened = signal("");
export const view = signal<View>({});
export const unsent = signal(""); // the field, if any, whose text is not yet in the study
export const waitingJobs = signal(0);
const question = computed(() => ({ text: text.value, opened: opened.value, view: view.value }));
type Asked = typeof question.value;

// What Python has said of it.
export const tab = signal("");
export const title = signal("");
export const form = signal<{ parts: Part[]; asked?: Asked }>({ parts: [] });
export const blocks = signal<{ block: Block; asked: Asked }[]>([]);
export const mistake = signal<Mistake | null>(null);
export const formIsBlocked = signal(false); // by a text that is not TOML
export const progress = signal<Progress | null>(null);
export const state = signal<"working" | "done" | "stopped" | "failed">("working");

/** What has been typed in a field, until the form has caught up with it. */
export const typed = signal<Record<string, Value>>({});

/** Whether an answer is to the study and the view as they stand now. */
export function isCurrent(asked?: Asked): boolean {
  return asked === question.value && !unsent.value && !waitingJobs.value;
}

const jobs: (() => Promise<void> | void)[] = [];
let [isRunning, isShowing, needsShowing] = [false, false, false];

/** Runs a job after those before it, and ahead of working out any odds. */
export function enqueue(job: () => Promise<void> | void): void {
  jobs.push(job);
  waitingJobs.value++;
  if (isShowing) refresh();
  else run();
}

export function refresh(): void {
  needsShowing = true;
  state.value = "working";
  if (isShowing) python.stop();
  queueMicrotask(run);
}

export function clear(): void {
  batch(() => {
    form.value = { parts: [] };
    blocks.value = [];
    mistake.value = null;
    typed.value = {};
    unsent.value = "";
  });
}

/** Starts following the study. The example's answers come with the page, so need no Python. */
export function follow(): void {
  effect(() => {
    const asked = question.value;
    untracked(() => {
      const isExample = asked.text === first.example && asked.opened === first.example;
      if (isExample && !python.isLive.value && Object.keys(asked.view).length <= 1) {
        for (const reply of first.screens[asked.view.tab ?? ""]) take(reply, asked);
      }
      refresh();
    });
  });
  effect(() => mark(mistake.value));
}

async function run(): Promise<void> {
  if (isRunning) return;
  isRunning = true;
  while (jobs.length || needsShowing) {
    const job = jobs.shift();
    await (job ? job() : show());
    if (job) waitingJobs.value--;
  }
  isRunning = false;
}

async function show(): Promise<void> {
  const asked = question.value;
  [needsShowing, isShowing] = [false, true];
  const ending = await python.ask({ ask: "show", ...asked }, (reply) => take(reply, asked));
  isShowing = false;
  batch(() => {
    progress.value = null;
    if (needsShowing) return;
    state.value = ending;
    if (ending === "done" && !mistake.value) {
      blocks.value = blocks.value.filter((each) => each.asked === asked);
    }
  });
}

function take(reply: Reply, asked: Asked): void {
  const now = question.value;
  if (asked.opened !== now.opened || asked.view.tab !== now.view.tab) return;
  batch(() => {
    progress.value = reply.progress ?? null;
    if (reply.form !== undefined) formIsBlocked.value = !reply.form;
    if (reply.form) {
      form.value = { parts: reply.form, asked };
      [tab.value, title.value] = [reply.tab ?? "", reply.title ?? ""];
    }
    if (reply.block) {
      mistake.value = null;
      blocks.value = withBlock(reply.block, asked);
    }
    if (reply.mistake && asked === now) mistake.value = reply.mistake;
    if (reply.refused) mistake.value = { message: reply.refused, where: "" };
  });
}

/** The blocks, with one in place of its older self, or else after the last that came with it. */
function withBlock(block: Block, asked: Asked): typeof blocks.value {
  const old = blocks.value.findIndex((each) => each.block.id === block.id);
  if (old >= 0) return blocks.value.with(old, { block, asked });
  const place = blocks.value.findLastIndex((each) => each.asked === asked) + 1;
  return blocks.value.toSpliced(place, 0, { block, asked });
}

// Asks the worker's Python one question at a time.

import { signal } from "@preact/signals";
import type { Ending, FromWorker, Question, Reply, ToWorker } from "./shapes";

/** Whether Python has loaded and answered. */
export const isLive = signal(false);

const newWorker = () => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
let worker: Worker | null = newWorker();
let permit = "";

/** Hands over each reply as it comes. Only a "show" can be stopped. */
export function ask(question: Question, take: (reply: Reply) => void): Promise<Ending> {
  worker ??= newWorker();
  const asked = worker;
  permit = question.ask === "show" ? URL.createObjectURL(new Blob()) : "";
  asked.postMessage({ question, permit } satisfies ToWorker);
  return new Promise((resolve) => {
    const end = (ending: Ending, isBroken?: boolean) => {
      stop();
      if (isBroken) {
        asked.terminate();
        worker = null;
        isLive.value = false;
      }
      resolve(ending);
    };
    asked.onerror = () => end("failed", true);
    asked.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      isLive.value = true;
      if ("reply" in data) take(data.reply);
      else end(data.ending, data.isBroken);
    };
  });
}

/** For a question that has one reply at most. */
export async function askOnce(question: Question): Promise<Reply> {
  let only: Reply = {};
  const ending = await ask(question, (reply) => {
    only = reply;
  });
  return ending === "failed" ? { refused: "That could not be done. Nothing has changed." } : only;
}

export function stop(): void {
  URL.revokeObjectURL(permit);
}

// Runs the package under Pyodide, away from the page, so that typing never waits for it.

import { unzipSync } from "fflate";
import { loadPyodide, type PyodideAPI, version } from "pyodide";
import packagesUrl from "../generated/packages.bin?url";
import stdlibUrl from "../generated/stdlib.bin?url";
import type { FromWorker, ToWorker } from "./shapes";

const FIRST_LOOK_MS = 150; // a quick job is left to finish, so that odds follow a dragged slider
const LOOK_EVERY_MS = 40;
const SIGINT = 2;

const send = (message: FromWorker) => postMessage(message);
let job = { permit: "", nextLook: Infinity };

// Python reads this many times a millisecond, and raises KeyboardInterrupt on SIGINT. Shared
// memory is the usual way to set it, but needs headers that a static host does not send.
const interrupt = {
  get 0() {
    if (performance.now() < job.nextLook) return 0;
    const goesOn = isValid(job.permit);
    job.nextLook = goesOn ? performance.now() + LOOK_EVERY_MS : Infinity;
    return goesOn ? 0 : SIGINT;
  },
  set 0(_) {},
};

function isValid(blobUrl: string): boolean {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", blobUrl, false);
    request.send();
    return true;
  } catch {
    return false;
  }
}

async function download(url: string): Promise<Blob> {
  const { body } = await fetch(url);
  return new Response(body?.pipeThrough(new DecompressionStream("gzip"))).blob();
}

async function start(): Promise<PyodideAPI> {
  const indexURL = new URL(`pyodide-${version}/`, location.href).href;
  const [pyodide, files] = await Promise.all([
    download(stdlibUrl).then((zip) =>
      loadPyodide({ indexURL, stdLibURL: URL.createObjectURL(zip) }),
    ),
    download(packagesUrl).then(async (zip) => unzipSync(new Uint8Array(await zip.arrayBuffer()))),
  ]);
  for (const [name, contents] of Object.entries(files)) {
    const path = `/packages/${name}`;
    pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    pyodide.FS.writeFile(path, contents, { canOwn: true });
  }
  pyodide.runPython(`
    import sys
    sys.path.insert(0, "/packages")
    from stealth_odds.workbench.session import Session
    answer = Session().answer
  `);
  pyodide.setInterruptBuffer(interrupt as unknown as Int32Array);
  return pyodide;
}

const started = start();

addEventListener("message", async ({ data: { question, permit } }: MessageEvent<ToWorker>) => {
  try {
    const answer = (await started).globals.get("answer");
    if (permit) job = { permit, nextLook: performance.now() + FIRST_LOOK_MS };
    answer(JSON.stringify(question), (reply: string) => send({ reply: JSON.parse(reply) }));
    send({ ending: "done" });
  } catch (error) {
    const { type } = error as { type?: string }; // only an exception from Python has one
    if (type !== "KeyboardInterrupt") console.error(error);
    send({ ending: type === "KeyboardInterrupt" ? "stopped" : "failed", isBroken: !type });
  } finally {
    job.nextLook = Infinity;
  }
});

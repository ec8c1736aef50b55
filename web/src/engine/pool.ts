// Gives each job a worker of its own. A job is stopped by ending its worker, so a spare one is kept ready.
import type { Failure, Jobs, Progress } from "../../pkg/queenc_web.js";
import { first, whole } from "./module.ts";
import type { News, Order } from "./worker.ts";
import Engine from "./worker.ts?worker&inline";

export type Job = keyof Jobs;
export type Request<J extends Job> = Jobs[J]["request"];
export type Reply<J extends Job> = Jobs[J]["reply"];

/** All that is known of a job. After a stop or a failure, `reply` is the last that came. */
export interface Status<J extends Job> {
  running: boolean;
  stopped?: boolean;
  reply?: Reply<J>;
  progress?: Progress;
  failure?: Failure;
  file?: Blob | undefined;
}

/** A job that nobody waits for may still end within so many milliseconds, and keep its worker. */
const GRACE = 150;
/** A running job's news is passed on at most once in so many. */
const PACE = 80;
/** WebAssembly never gives memory back, so a worker that holds more bytes is ended. */
const BLOATED = 200e6;
const MOST_IDLE = 4;

/** The jobs that need not wait for the whole module. */
const EARLY: Job[] = ["analyse", "count", "step"];

/** They all have the `newest` module. */
const idle: Worker[] = [];
let newest: WebAssembly.Module | undefined;
let isWhole = false;

function adopt(module: WebAssembly.Module) {
  newest = module;
  for (const worker of idle.splice(0, Infinity, hire(module), hire(module))) worker.terminate();
}

const early = first.then(adopt);
const ready = whole.then((module) => {
  adopt(module);
  isWhole = true;
});

function hire(module: WebAssembly.Module): Worker {
  const worker = new Engine();
  worker.postMessage({ module } satisfies Order);
  return worker;
}

export function failure(message: string): Failure {
  return { message, setting: null, span: null };
}

/** Starts a job, and returns what stops it. After that, `listen` hears of the stop and then nothing more. */
export function start<J extends Job>(
  job: J,
  request: Request<J>,
  listen: (status: Status<J>) => void,
  file?: Uint8Array,
): () => void {
  const status: Status<J> = { running: true };
  let unread: string | undefined;
  let pause: ReturnType<typeof setTimeout> | undefined;
  let dismiss: (() => void) | undefined;

  function tell(change: Partial<Status<J>> = {}) {
    clearTimeout(pause);
    pause = undefined;
    if (!status.running) return;
    if (unread !== undefined) status.reply = JSON.parse(unread) as Reply<J>;
    unread = undefined;
    listen({ ...Object.assign(status, change) });
  }

  function run() {
    const [module, isTrial] = [newest, !isWhole];
    if (!status.running || !module) return;
    const worker = idle.pop() ?? hire(module);
    if (idle.length === 0) idle.push(hire(module));
    let grace: ReturnType<typeof setTimeout> | undefined;
    const release = (isFit: boolean) => {
      clearTimeout(grace);
      worker.onmessage = worker.onerror = dismiss = () => undefined;
      if (isFit && module === newest && idle.length < MOST_IDLE) idle.push(worker);
      else worker.terminate();
    };
    const end = (isFit: boolean, change: Partial<Status<J>>) => {
      release(isFit);
      tell({ ...change, running: false });
    };
    dismiss = () => (grace ??= setTimeout(() => release(false), GRACE));
    worker.onerror = () => {
      end(false, { failure: failure("the browser could not run the solver") });
    };
    worker.onmessage = ({ data: news }: MessageEvent<News>) => {
      if (news.kind === "done") end(news.memory < BLOATED, { file: news.file });
      else if (news.kind === "crash" && isTrial) {
        release(false);
        runAfter(ready);
      } else if (news.kind === "crash") end(false, { failure: failure(news.message) });
      else if (news.kind === "failure") status.failure = JSON.parse(news.json) as Failure;
      else {
        if (news.kind === "reply") unread = news.json;
        else status.progress = JSON.parse(news.json) as Progress;
        pause ??= setTimeout(tell, PACE);
      }
    };
    worker.postMessage({ job, request: JSON.stringify(request), file } satisfies Order);
  }

  function runAfter(loaded: Promise<void>) {
    loaded.then(run).catch((cause: unknown) => {
      tell({ running: false, failure: failure(`the solver could not be loaded (${String(cause)})`) });
    });
  }

  runAfter(EARLY.includes(job) ? Promise.any([early, ready]) : ready);
  return () => {
    tell({ running: false, stopped: true });
    dismiss?.();
  };
}

/** How a job ends. */
export function ask<J extends Job>(job: J, request: Request<J>, file?: Uint8Array): Promise<Status<J>> {
  return new Promise((resolve) => {
    const listen = (status: Status<J>) => {
      if (!status.running) resolve(status);
    };
    start(job, request, listen, file);
  });
}

// Runs one job at a time. It is inlined in the page and is handed the compiled module, so it needs no network.
import { call, initSync } from "../../pkg/queenc_web.js";

export type Order = { module: WebAssembly.Module } | { job: string; request: string; file: Uint8Array | undefined };

export type News =
  | { kind: "reply" | "progress" | "failure"; json: string }
  | { kind: "done"; file: Blob | undefined; memory: number }
  | { kind: "crash"; message: string };

const post: (news: News) => void = postMessage.bind(self);
let memory: WebAssembly.Memory | undefined;

onmessage = ({ data: order }: MessageEvent<Order>) => {
  let panic: string | undefined;
  const parts: Uint8Array<ArrayBuffer>[] = [];
  try {
    if ("module" in order) {
      memory = initSync({ module: order.module }).memory;
      return;
    }
    // What rust/lib.rs imports.
    const host = {
      send(kind: "reply" | "progress" | "failure" | "panic", json: string) {
        if (kind === "panic") panic = JSON.parse(json) as string;
        else post({ kind, json });
      },
      read: () => order.file ?? new Uint8Array(),
      write: (bytes: Uint8Array) => parts.push(bytes.slice()),
    };
    Object.assign(self, { host });
    call(order.job, order.request);
    post({ kind: "done", file: parts.length ? new Blob(parts) : undefined, memory: memory?.buffer.byteLength ?? 0 });
  } catch (trap) {
    // A failed allocation traps without a panic.
    const isFull = !panic || panic.includes("capacity overflow");
    const message = isFull
      ? `this needs more memory than the browser gives a page; the command line may manage it (${String(trap)})`
      : `queenc failed here, which is a fault to report: ${String(panic)}`;
    post({ kind: "crash", message });
  }
};

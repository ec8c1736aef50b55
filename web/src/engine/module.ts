// The library, fetched once. It is shipped compressed, so that its size and its type depend on no server's headers.
import firstAddress from "../../pkg/first.bin?url";
import wholeAddress from "../../pkg/whole.bin?url";

async function compile(address: string): Promise<WebAssembly.Module> {
  const { ok, status, body } = await fetch(address);
  if (!ok || !body) throw new Error(`status ${status}`);
  const unpacked = body.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(unpacked, { headers: { "content-type": "application/wasm" } }));
}

/** What `first-module.ts` leaves of it, which is enough for a board. */
export const first = compile(firstAddress);
export const whole = Promise.allSettled([first]).then(() => compile(wholeAddress));

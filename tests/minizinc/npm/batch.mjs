// Runs MiniZinc once for each list of arguments in the JSON file that is named, on the files under the working
// folder, and prints how each run ended. The package's own interface needs a browser or a native MiniZinc, so its
// worker is run in this thread.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import process from "node:process";
import vm from "node:vm";

/** @typedef {{ type: string, code?: number, stdout?: string, stderr?: string }} Message */

const dist = path.join(import.meta.dirname, "node_modules/minizinc/dist");
const worker = path.join(dist, "minizinc-worker.js");
/** @type {((event: { data: object }) => Promise<void>)[]} */
const listeners = [];
/** @type {Message[]} */
const messages = [];
Object.assign(globalThis, {
  require: createRequire(worker),
  __dirname: dist,
  __filename: worker,
  addEventListener: (/** @type {string} */ _, /** @type {(typeof listeners)[0]} */ listener) => listeners.push(listener),
  postMessage: (/** @type {Message} */ message) => messages.push(message),
});
vm.runInThisContext(fs.readFileSync(worker, "utf8"));
await listeners[0]({ data: { wasmURL: `${dist}/minizinc.wasm`, dataURL: `${dist}/minizinc.data` } });

const names = fs.readdirSync(".", { recursive: true, encoding: "utf8" }).filter((name) => fs.statSync(name).isFile());
const files = Object.fromEntries(names.map((name) => [name, fs.readFileSync(name, "utf8")]));
for (const args of JSON.parse(fs.readFileSync(process.argv[2], "utf8"))) {
  await listeners[0]({ data: { args, files } });
}
process.exitCode = 0;
process.stdout.write(JSON.stringify(messages.filter((message) => message.type === "exit")));

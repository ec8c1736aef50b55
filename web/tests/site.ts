// The built site behind the barest of servers, a browser, and the native program. The benchmark uses them too.
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { deflateRawSync } from "node:zlib";
import type { Parts, Tab } from "../src/state/schema.ts";

export { chromium, type Page } from "@playwright/test";

export const ROOT = join(import.meta.dirname, "../..");
export const DIST = join(ROOT, "web/dist");

export const launchOptions = {
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-quic"],
};

/** Serves the site from a folder deep in a path, with no header but the types that any server knows. */
export async function serve(): Promise<{ url: string; close: () => void }> {
  const folder = "/~someone/a%20course/";
  const types: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
  const server = createServer(({ url = "" }, response) => {
    const file = url.startsWith(folder) ? url.slice(folder.length) || "index.html" : "nothing";
    readFile(join(DIST, file)).then(
      (bytes) =>
        response.writeHead(200, { "content-type": types[extname(file)] ?? "application/octet-stream" }).end(bytes),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${folder}`, close: () => server.close() };
}

/** The end of a link, written without the page's own code. */
export function fragment(tab: Tab, parts: Partial<Parts>): string {
  const fields = Object.entries(parts).map(
    ([name, value]) => `${name}=${deflateRawSync(JSON.stringify(value)).toString("base64url")}`,
  );
  return `#v=1&tab=${tab}&${fields.join("&")}`;
}

export const position = (n: number, rest: Partial<Parts["board"]> = {}): Parts["board"] => ({
  n,
  pins: [],
  blocked: [],
  diagonals: [],
  maximize: false,
  ...rest,
});

/** What the native program prints. `QUEENC` is its path. */
export function queenc(...words: string[]): Buffer {
  const { error, status, stdout, stderr } = spawnSync(process.env.QUEENC ?? join(ROOT, "target/debug/queenc"), words, {
    maxBuffer: 1 << 28,
  });
  if (error ?? (status !== 0 && status !== 1)) throw error ?? new Error(stderr.toString());
  return stdout;
}

// The page in Chromium, and beside the native program on one thread. Build both for release, and then:
// QUEENC=target/release/queenc web/node_modules/.bin/tsx benches/web.mts
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Parts } from "../web/src/state/schema.ts";
import {
  chromium,
  DIST,
  fragment,
  launchOptions,
  type Page,
  position,
  queenc,
  ROOT,
  serve,
} from "../web/tests/site.ts";

const REPEATS = 5;
const [site, browser, scratch] = [
  await serve(),
  await chromium.launch(launchOptions),
  mkdtempSync(join(tmpdir(), "queenc-")),
];

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
const spread = (times: number[]) => `median ${median(times).toFixed(0)} ms, most ${Math.max(...times).toFixed(0)} ms`;

/** The milliseconds from a click, or a change of address, to the frame after the page has `done` on it. */
const timed = (page: Page, act: { click: string } | { hash: string }, done: string) =>
  page.evaluate(
    async ([act, done]) => {
      const started = performance.now();
      if ("hash" in act) {
        location.hash = act.hash;
        await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
      } else document.querySelector<HTMLElement>(act.click)?.click();
      do await new Promise(requestAnimationFrame);
      while (!document.querySelector(done));
      return performance.now() - started;
    },
    [act, done] as const,
  );

const SETTLED = "[role=grid][data-busy=false]";
const DECIDED = ".verdict:is(.good, .bad)";
const board = (board: Parts["board"]) => fragment("board", { board, step: 0 });

const files = readdirSync(DIST, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
const weight = (names: RegExp) =>
  files
    .filter(({ name }) => names.test(name))
    .reduce((sum, file) => sum + gzipSync(readFileSync(join(file.parentPath, file.name))).length, 0);
console.log(`by gzip: ${weight(/^(index|first)/)} bytes for the first board, and ${weight(/./)} in all`);

const starts = [];
for (let repeat = 0; repeat < REPEATS; repeat++) {
  const page = await browser.newPage();
  // The browser is busy with its own window at first.
  await page.waitForTimeout(2000);
  await page.goto(site.url, { waitUntil: "commit" });
  const marked = await page.waitForFunction((done) => document.querySelector(done) && performance.now(), SETTLED);
  starts.push(Number(await marked.jsonValue()));
  await page.close();
}
console.log(`the first board with its marks, with an empty cache: ${spread(starts)}`);

const page = await browser.newPage();
await page.goto(site.url, { waitUntil: "networkidle" });

// Games of clicks on squares that some solution uses, each ended by a square that none does.
let seed = 1;
for (const n of [8, 12, 16]) {
  const [marks, verdicts]: [number[], number[]] = [[], []];
  for (let game = 0; game < 2 * REPEATS; game++) {
    // After many quick clicks the address follows late.
    await page.waitForTimeout(400);
    await timed(page, { hash: board(position(n)) }, SETTLED);
    for (let isOpen = true; isOpen;) {
      isOpen = (await page.locator("[role=grid] .sometimes").count()) > 0;
      const cells = await page.locator(`[role=gridcell]:has(${isOpen ? ".sometimes" : ".never"})`).all();
      const label = await cells[(seed = (seed * 48271) % 2147483647) % cells.length]?.getAttribute("aria-label");
      (isOpen ? marks : verdicts).push(
        await timed(page, { click: `[aria-label="${label}"]` }, isOpen ? SETTLED : DECIDED),
      );
    }
  }
  console.log(`n = ${n}: the marks after ${marks.length} clicks: ${spread(marks)}; "no solution": ${spread(verdicts)}`);
}

const completions = [];
for (let seed = 0; seed < REPEATS; seed++) {
  const made = queenc(
    "generate",
    "completion",
    "1000",
    "--queens",
    String(200 * seed + 100),
    "--seed",
    String(seed),
    "--json",
  );
  const { pins } = JSON.parse(made.toString()) as Parts["board"];
  completions.push(await timed(page, { hash: board(position(1000, { pins })) }, DECIDED));
}
console.log(`a completion at n = 1,000, from 100 to 900 pins: ${spread(completions)}`);

async function compare(job: string, native: string[], inPage: () => Promise<number>) {
  const [ours, theirs]: [number[], number[]] = [[], []];
  for (let repeat = 0; repeat < 3; repeat++) {
    ours.push(await inPage());
    const started = performance.now();
    queenc(...native, "--threads", "1");
    theirs.push(performance.now() - started);
  }
  const [web, program] = [median(ours), median(theirs)];
  console.log(
    `${job}: page ${web.toFixed(0)} ms, native ${program.toFixed(0)} ms, ratio ${(web / program).toFixed(2)}`,
  );
}

for (const [name, n, solver, task] of [
  ["peaceable", 7, "lcg", "solve"],
  ["peaceable", 7, "varisat", "solve"],
  ["queens", 40, "microlp", "solve"],
] as const) {
  const model = {
    name: "model.qc",
    source: readFileSync(`${ROOT}/models/${name}.qc`, "utf8"),
    values: `n=${n}`,
    solver,
  };
  await compare(`${name} ${n} by ${solver}`, [task, name, "-D", `n=${n}`, "--solver", solver], async () => {
    await timed(page, { hash: board(position(4)) }, SETTLED);
    await timed(page, { hash: fragment("models", { model, data: [] }) }, ".cm-editor");
    return timed(page, { click: "button.primary" }, "[data-busy=false] .verdict");
  });
}

const hard = join(scratch, "hard.json");
writeFileSync(hard, queenc("generate", "blocked", "70", "--squares", "4360", "--json"));
const { blocked } = JSON.parse(readFileSync(hard, "utf8")) as Parts["board"];
await compare("a blocked board by backtracking", ["solve", hard], async () => {
  await timed(page, { hash: board(position(5)) }, SETTLED);
  return timed(page, { hash: board(position(70, { blocked })) }, DECIDED);
});

// The page tries a count for 30 ms, and waits for 400 before it starts in earnest.
await compare("counting n = 16", ["count", "16"], async () => {
  await timed(page, { hash: board(position(16)) }, SETTLED);
  const time = await timed(page, { click: "h1" }, ".total[data-busy=false]");
  await page.getByText("14,772,512 solutions").first().waitFor();
  await timed(page, { hash: board(position(4)) }, SETTLED);
  return time - 430;
});

await browser.close();
site.close();
rmSync(scratch, { recursive: true });

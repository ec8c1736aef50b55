import { gzipSync } from "node:zlib";
import type { Square } from "../pkg/queenc_web.js";
import { expect, test } from "./app.ts";

/** Every solution, by plain search, as the names of its squares. */
function solutions(n: number, columns: number[] = []): string[][] {
  if (columns.length === n) return [columns.map((col, row) => `${row + 1},${col}`)];
  const isFree = (col: number) =>
    columns.every((other, row) => other !== col && Math.abs(other - col) !== columns.length - row);
  return Array.from({ length: n }, (_, at) => at + 1)
    .filter(isFree)
    .flatMap((col) => solutions(n, [...columns, col]));
}

test("after each click the marks and the count are those of a plain search", async ({ app, page }) => {
  await page.goto(app.url);
  await app.says("92 solutions");
  let left = solutions(8);
  const clicks: [Square, "left" | "right"][] = [
    [[5, 2], "left"],
    [[1, 1], "right"],
    [[4, 4], "left"],
  ];
  for (const [square, button] of clicks) {
    await app.square(square).click({ button });
    left = left.filter((queens) => queens.includes(square.join()) === (button === "left"));
    await app.says(new RegExp(`^${left.length} solutions?$`));
    const ever = [...new Set(left.flat())].sort();
    const always = ever.filter((name) => left.every((queens) => queens.includes(name)));
    expect([...(await app.squares("in every")), ...(await app.squares("pinned"))].sort()).toEqual(always);
    expect(await app.squares("in some")).toEqual(ever.filter((name) => !always.includes(name)));
  }
});

test("stepping shows each solution once", async ({ app }) => {
  await app.board(6);
  const seen = [];
  for (const number of [1, 2, 3, 4]) {
    await app.press("Next");
    await app.says(`Solution ${number}`);
    seen.push(await app.squares("queen"));
  }
  expect(seen.sort()).toEqual(solutions(6));
  await expect(app.button("Next")).toBeDisabled();
});

test("a conflict has its pins, its reason and its ways out, which can be undone", async ({ app }) => {
  await app.board(5, {
    pins: [
      [1, 1],
      [2, 5],
    ],
  });
  await app.says("Row 3 forces 3,2, row 4 has no free square.");
  expect(await app.squares("in conflict")).toEqual(["1,1", "2,5"]);
  await app.press("Lift it");
  await app.says("It can be completed");
  await app.press("Undo");
  await app.says("The most queens that still fit: 4.");
  await app.press("Redo");
  expect(await app.squares("pinned")).toHaveLength(1);
  await app.press("Undo");
  await app.press("Show them");
  await app.says("At most 4 queens");
  expect((await app.download("Save picture")).toString()).toMatch(/^<svg.*href="#queen"/s);
});

test("a large board is completed, and any square of it can be reached", async ({ app, page }) => {
  await app.board(1000);
  await page.getByLabel("Row", { exact: true }).fill("700");
  await page.keyboard.press("Enter");
  await app.square([700, 3]).click();
  await app.says("It can be completed");
  expect(await app.squares("pinned")).toEqual(["700,3"]);
  expect((await app.download("Save picture")).subarray(1, 4).toString()).toBe("PNG");
});

test("an answer for an earlier position never lands", async ({ app, page }) => {
  await app.board(90);
  await app.says("Trying each square");
  await app.board(3);
  await app.says("Not even an empty board of 3");
  await page.waitForTimeout(1500);
  await app.says("It cannot be completed");
  expect(await app.squares("solution")).toEqual([]);
});

test("files are read as the command line reads them", async ({ app, page }) => {
  await page.goto(app.url);
  const forms: [string, string | Buffer][] = [
    ["a.toml", 'n = 5\npins = ["b5"]'],
    ["a.fen.gz", gzipSync("1Q3/5/5/5/5")],
    ["a.csv", Buffer.from("\ufeffn = 5\r\nrow,col\r\n1,2\r\n", "utf16le")],
  ];
  for (const [name, contents] of forms) {
    await app.drop(name, contents);
    await app.says(/^2 solutions/);
    expect(await app.squares("pinned")).toEqual(["1,2"]);
    await app.press("Clear");
    await app.says("10 solutions");
  }
  await app.drop("x.txt", ".X..\n....\n....\n....");
  await app.press("X is blocked");
  await expect.poll(() => app.squares("blocked")).toEqual(["1,2"]);
  await app.drop("vast.toml", "n = 2000000000");
  await app.says("The page takes boards of up to 100,000");

  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText("2 4 1 3"));
  await page.keyboard.press("Control+V");
  await expect.poll(() => app.squares("pinned")).toEqual(["1,2", "2,4", "3,1", "4,3"]);
});

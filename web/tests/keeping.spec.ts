// Links, reloads, and life without a network.
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { Route } from "@playwright/test";
import { App, expect, test } from "./app.ts";
import { ROOT } from "./site.ts";

const STORED = `${ROOT}/tests/data/links`;

for (const file of readdirSync(STORED)) {
  test(`the stored links of ${file} open`, async ({ app, page }) => {
    for (const line of readFileSync(`${STORED}/${file}`, "utf8").trimEnd().split("\n").slice(1)) {
      const [link = "", button = "", shown = ""] = line.split("\t");
      await page.goto(app.url + link);
      if (button) await app.press(button);
      await app.says(shown);
    }
  });
}

test("the address opens the same in another browser, and a damaged one is refused", async ({ app, page, browser }) => {
  await page.goto(app.url);
  await app.square([5, 2]).click();
  await app.press("Next");
  const queens = await app.squares("queen");
  const other = new App(await browser.newPage(), app.url);
  await other.page.goto(page.url());
  expect(await other.squares("queen")).toEqual(queens);
  await other.page.goto(page.url().slice(0, -30));
  await other.says("This link is damaged");
  await other.page.goto(page.url().replace("v=1", "v=99"));
  await other.says("from a later release");
  await other.page.close();
});

test("a link to another model offers to bring back the one that was there, with its data", async ({ app, page }) => {
  await app.model("var other: 1..1");
  const link = page.url();
  await app.drop("sum.qc", "param t: table\nvar x: 0..1000\nconstraint c: x == t[1] + t[2]");
  await app.says("Save sum.qc");
  await app.drop("t.txt", "700\n77\n");
  await app.press("Solve");
  await app.says("777");
  await page.goto(link);
  await app.says("This replaced sum.qc");
  await app.press("Bring them back");
  await app.press("Solve");
  await app.says("777");
});

test("the first board needs under 1.5 MB", async ({ app, page }) => {
  const sizes: Promise<number>[] = [];
  await page.route(/whole.*\.bin$|editor.*\.js$/, () => undefined);
  page.on("response", (response) => {
    if (response.url().startsWith("http")) sizes.push(response.body().then((body) => gzipSync(body).length));
  });
  await page.goto(app.url);
  await app.says("92 solutions");
  const total = (await Promise.all(sizes)).reduce((sum, size) => sum + size);
  expect(total).toBeGreaterThan(500_000);
  expect(total).toBeLessThan(1_500_000);
});

test("a reload keeps every tab, the undo history, and data too large for an address", async ({ app, page }) => {
  await app.board(7);
  await app.square([1, 1]).click();
  await app.drop("sum.qc", "param t: table\nvar x: 0..1000000\nconstraint c: x == size(t) + t[1]");
  await app.says("Save sum.qc");
  await app.drop("t.txt", ["7", ...new Uint16Array(randomBytes(400_000).buffer)].join("\n") + "\n");
  await app.says("too long to edit here");
  await app.press("Copy link");
  await app.says("too large for a link");
  await page.reload();
  await app.press("Solve");
  await app.says("200008");
  await app.press("Board");
  expect(await app.squares("pinned")).toEqual(["1,1"]);
  await app.press("Undo");
  await app.says("40 solutions");
});

test("once it is loaded, everything works without a network", async ({ app, page, context }) => {
  // These follow the first board, on a slow machine after a pause in which the network looks idle.
  const later = [/whole.*\.bin$/, /editor.*\.js$/].map((name) =>
    page.waitForEvent("requestfinished", (request) => name.test(request.url())),
  );
  await Promise.all([...later, page.goto(app.url, { waitUntil: "networkidle" })]);
  await context.setOffline(true);
  await app.press("Models");
  await expect(page.getByLabel("The model’s source")).toContainText("constraint");
  await page.getByLabel("Values").fill("n = 30");
  // More often than there are idle workers.
  for (let round = 0; round < 6; round++) {
    await app.press("Count");
    await app.press("Stop");
  }
  await app.press("Puzzle");
  await app.says("0 of 7 queens");
});

test("a board does not wait for the whole library, and what needs more goes on once that is there", async ({
  app,
  page,
}) => {
  const held = new Promise<Route>((resolve) => void page.route("**/whole*.bin", resolve));
  await page.goto(app.url);
  await app.says("92 solutions");
  await app.square([1, 1]).click();
  await app.square([2, 3]).click();
  await app.says("Row 4 has only");
  await app.press("Formula");
  await (await held).continue();
  await app.says("746 clauses");
});

test("text from a link or a file stays text", async ({ app, page }) => {
  const markup = "</text><img src=x><b id=own>";
  await app.model(`let Jobs = {"${markup}"}\nvar x[Jobs]: 1..1\noutput(j in Jobs): job = j, x = x[j]`);
  await app.press("Solve");
  await expect(page.getByRole("cell").first()).toHaveText(markup);
  await app.press("Board");
  await app.drop(`${markup}.txt`, markup);
  await app.says(`${markup}.txt`);
  await expect(page.locator("#own, img[src=x]")).toHaveCount(0);
});

import { readFileSync } from "node:fs";
import { expect, test } from "./app.ts";
import { ROOT } from "./site.ts";

for (const kind of ["Regions", "Classic"]) {
  test(`hints alone solve a new puzzle: ${kind}`, async ({ app, page }) => {
    await app.open("puzzle", { game: null });
    await app.says("0 of 7 queens");
    await page.getByLabel(kind).check();
    await page.getByLabel("Size").fill("6");
    await app.press("New puzzle");
    await app.says("of 6 queens");
    while ((await app.squares("queen")).length < 6) {
      await app.press("Hint");
      await app.says(/free (square|in)/);
      await app.press("Do it");
    }
    await app.says("Solved, and checked");
  });
}

test("a dropped grid is a puzzle, in which a mistake is shown", async ({ app }) => {
  await app.open("puzzle", { game: null });
  await app.says("0 of 7 queens");
  await app.drop("regions.txt", readFileSync(`${ROOT}/models/data/regions.txt`));
  await expect(app.button("Undo")).toBeEnabled();
  await app.square([1, 1]).click();
  await app.square([2, 2]).click();
  expect(await app.squares("in conflict")).toEqual(["1,1", "2,2"]);
  await app.press("Hint");
  await app.says(/^Clear [12],[12]\.$/);
  await app.drop("loose.txt", "AAAA\nBBBB\nCCCC\nDDDD");
  await app.says("a puzzle has one solution, and this has more");
});

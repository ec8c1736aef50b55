import { expect, test } from "./app.ts";
import { position, queenc } from "./site.ts";

test("each file is the command line's, byte for byte, and of the size that is shown", async ({ app, page }) => {
  await app.formula(position(9, { pins: [[5, 2]], blocked: [[1, 1]] }));
  await page.getByLabel("integer program", { exact: true }).waitFor();
  const problem = ["export", "9", "--pin", "5,2", "--block", "1,1"];
  for (const amo of [
    "auto",
    "pairwise",
    "nested",
    "sequential",
    "ladder",
    "commander",
    "product",
    "binary",
    "bimander",
  ]) {
    await page.getByLabel(amo, { exact: true }).check();
    const file = queenc(...problem, "--amo", amo).toString();
    expect((await app.download("Download DIMACS")).toString()).toBe(file);
    const cells = await page.getByRole("row", { name: amo }).getByRole("cell").allTextContents();
    expect(file).toContain(`\np cnf ${cells.slice(0, 2).join(" ").replaceAll(",", "")}\n`);
  }
  expect(await app.download("Download LP")).toEqual(queenc(...problem, "--format", "lp"));
  await page.getByLabel("Presolve").check();
  expect(await app.download("Download DIMACS")).toEqual(queenc(...problem, "--amo", "bimander", "--presolve"));
  await app.formula(position(150), "auto");
  expect((await app.download("Download DIMACS")).equals(queenc("export", "150"))).toBe(true);
});

test("a clause lights its squares, and a square its clauses", async ({ app, page }) => {
  await app.formula(position(4));
  await page.getByRole("option", { name: "-1 -2 0" }).hover();
  expect(await app.squares("highlighted")).toEqual(["1,1", "1,2"]);
  await app.square([1, 1]).click();
  // Its row and its column need a queen, and it attacks nine squares.
  await app.says("11 clauses with square 1,1");
  await page.getByLabel("integer program", { exact: true }).check();
  await app.says("3 rows with square 1,1");
  await page.getByRole("option", { name: "diag_0" }).hover();
  expect(await app.squares("highlighted")).toEqual(["1,1", "2,2", "3,3", "4,4"]);
});

test("a solver's answer is decoded and checked", async ({ app, page }) => {
  await app.formula(position(4));
  await page.getByRole("textbox").fill("s SATISFIABLE\nv 2 8 9 15 0");
  await expect(page.getByAltText("Queens on 1,2; 2,4; 3,1 and 4,3")).toBeVisible();
  await page.getByRole("textbox").fill("s SATISFIABLE\nv 1 6 11 16 0");
  await app.says("attack each other");
  await page
    .getByRole("textbox")
    .fill("Optimal - objective value 0\n 2 q_1_3 1 0\n 4 q_2_1 1 0\n 11 q_3_4 1 0\n 13 q_4_2 1 0\n");
  await app.press("Read as an answer to the integer program");
  await expect(page.getByAltText("Queens on 1,3; 2,1; 3,4 and 4,2")).toBeVisible();
});

test("a formula of one's own is marked", async ({ app }) => {
  await app.board(6);
  const pairwise = queenc("export", "6", "--amo", "pairwise").toString();
  await app.drop("good.cnf", queenc("export", "6", "--amo", "sequential"));
  await app.says("Right: it has exactly");
  await app.drop("lax.cnf", pairwise.replace("\n-2 -9 0", "\n-1 -2 0"));
  await app.says("1,2 and 2,3 attack each other");
  await app.drop("strict.cnf", pairwise.replace("\n-1 -2 0", "\n-2 -10 0"));
  await app.says("not q[1,2] or not q[2,4]");
});

test("a formula that is too large is refused, until it is smaller", async ({ app, page }) => {
  await app.formula(position(400));
  await app.says("too large to list here");
  await app.press("Download DIMACS");
  await app.says("too large to save here");
  await page.getByLabel("Size", { exact: true }).fill("4");
  await page.keyboard.press("Enter");
  await app.says("84 clauses");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

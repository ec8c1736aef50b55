import { readFileSync } from "node:fs";
import { expect, test } from "./app.ts";
import { queenc, ROOT } from "./site.ts";

const builtin = (name: string) => readFileSync(`${ROOT}/models/${name}.qc`, "utf8");

test("every built-in model is solved, to the optimum of the command line", async ({ app, page }) => {
  await app.open("models", { model: null, data: [] });
  const select = page.getByLabel("Start from");
  await expect(select).toHaveValue("queens");
  for (const name of (await select.getByRole("option").allTextContents()).slice(1)) {
    await select.selectOption(name);
    await app.press("Solve");
    const { objectives } = JSON.parse(queenc("solve", name, "--json").toString()) as { objectives?: number[] };
    await app.says(objectives ? /^✓Optimal$/ : /Solved, and checked/);
    if (objectives) await expect(page.getByRole("definition").first()).toHaveText(objectives.join(", "));
    await expect(page.getByRole("table").first()).toBeVisible();
  }
});

test("values and files are data, for counting, solving and explaining", async ({ app, page }) => {
  await app.model(builtin("queens"), "n = 6");
  await app.press("Count");
  await app.says("4 solutions");
  await page.getByLabel("Values").fill("n = 3");
  await expect(page.getByText("4 solutions")).toHaveCount(0);
  await app.press("Explain");
  await app.says("These cannot hold together");
  await page.getByLabel("Start from").selectOption("delivery");
  await app.drop("stops.csv", readFileSync(`${ROOT}/models/data/delivery/stops.csv`));
  await expect(page.getByLabel("Parameter")).toHaveValue("stops");
  await app.press("Solve");
  await app.says(/^43.4$/);
  await expect(page.getByRole("img", { name: "A drawing" })).toBeVisible();
});

test("DIMACS and FlatZinc are models too", async ({ app }) => {
  await app.model(builtin("queens"));
  const files = { "or.cnf": "p cnf 2 1\n1 2 0\n", "x.fzn": "var 1..3: x :: output_var;\nsolve satisfy;\n" };
  for (const [name, text] of Object.entries(files)) {
    await app.drop(name, text);
    await app.says(`Save ${name}`);
    await app.press("Count");
    await app.says("3 solutions");
    await app.press("Solve");
    await app.says("Solved, and checked");
  }
});

test("the source is highlighted, and an error is underlined at its place", async ({ app, page }) => {
  await app.model("# Größe 👑\nvar x: 1..3\nconstraint c: x > ");
  await expect(page.locator(".tok-keyword")).toHaveText(["var", "constraint"]);
  await page.getByLabel("The model’s source").press("Control+End");
  await page.keyboard.type("unheard");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("unheard");
  await expect(page.getByRole("alert")).toContainText("mine.qc:3:19");
});

test("Stop keeps the best answer, also across a reload", async ({ app, page }) => {
  await app.model(builtin("peaceable"), "n = 16");
  await app.press("Solve");
  await app.says("The best so far");
  await app.press("Stop");
  await app.says("The best so far (stopped)");
  const plan = await app.download("Save CSV");
  await page.reload();
  expect(await app.download("Save CSV")).toEqual(plan);
  await page.getByLabel("Start from").selectOption("queens");
  await page.getByLabel("Values").fill("n = 20");
  await app.press("Count");
  await app.says(/At least \d+ solutions/);
  await app.press("Stop");
  await app.says(/At least \d+ solutions \(stopped\)/);
});

test("a worker that traps gives a message, and the next job a fresh one", async ({ app, page }) => {
  await app.model(builtin("queens"));
  await app.press("Count");
  await app.says("92 solutions");
  for (const worker of page.workers()) {
    await worker.evaluate(() => {
      TextDecoder.prototype.decode = () => {
        throw new WebAssembly.RuntimeError("unreachable");
      };
    });
  }
  await app.press("Solve");
  await app.says("needs more memory than the browser gives");
  await expect(async () => {
    await app.press("Count");
    await expect(page.getByRole("heading", { name: "92 solutions" })).toBeVisible({ timeout: 3000 });
  }).toPass();
});

test("a table that names no parameter is asked about", async ({ app }) => {
  await app.model("param cost = [1, 1]\nparam least = 7\nvar x: least..9\nminimize cost[1] * x");
  await app.drop("prices (1).csv", "3\r\n2\r\n");
  await app.says("Which parameter does prices (1).csv give?");
  await app.press("cost");
  await app.press("Solve");
  await app.says(/^21$/);
});

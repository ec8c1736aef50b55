import { AxeBuilder } from "@axe-core/playwright";
import { expect, test } from "./app.ts";

const SCREENS = {
  "a desk in light": { colorScheme: "light" },
  "a phone in dark": { colorScheme: "dark", viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true },
} as const;

for (const [name, screen] of Object.entries(SCREENS)) {
  test.describe(name, () => {
    test.use(screen);
    test("each tab fits the screen and passes axe", async ({ app, page }) => {
      const audit = async (shown: string | RegExp) => {
        await app.says(shown);
        const { violations } = await new AxeBuilder({ page }).analyze();
        expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(page.viewportSize()?.width);
      };
      await app.board(100_000);
      await audit("It can be completed");
      await app.board(8, { pins: [[1, 1]] });
      await audit("4 solutions");
      await app.square([2, 3])["hasTouch" in screen ? "tap" : "click"]();
      await audit("still fit");
      await app.press("Formula");
      await audit("not q[1,1]");
      await app.press("Puzzle");
      await app.press("Hint");
      await audit("Do it");
      await app.press("Models");
      await page.getByLabel("Start from").selectOption("roster");
      await app.press("Solve");
      await audit(/^✓Optimal$/);
    });
  });
}

test("the keyboard alone plays the board, and a screen reader hears of it", async ({ app, page }) => {
  await app.board(4);
  await app.says("2 solutions");
  const type = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  while ((await page.locator("[role=gridcell]:focus").count()) === 0) await type("Tab");
  await type("ArrowRight", "Enter", "ArrowDown", "End", "x");
  await expect(page.locator(":focus")).toHaveAccessibleName(/^row 2, column 4, blocked, in conflict/);
  await expect(page.locator("[aria-live]")).toContainText("It cannot be completed");
  await type("Control+z");
  await expect(page.locator("[aria-live]")).toHaveText("It can be completed. 1 solution");
  await type("Control+y");
  await app.button("Lift it").press("Enter");
  await expect(page.getByRole("region", { name: "What follows" })).toBeFocused();
});

// The page as a user handles it. A test fails on any error in the console.
import { readFile } from "node:fs/promises";
import { test as base, expect, type Page } from "@playwright/test";
import type { Square } from "../pkg/queenc_web.js";
import type { Parts, Tab } from "../src/state/schema.ts";
import { fragment, position, serve } from "./site.ts";

export class App {
  constructor(
    readonly page: Page,
    readonly url: string,
  ) {}

  open = (tab: Tab, parts: Partial<Parts>) => this.page.goto(this.url + fragment(tab, parts));
  board = (n: number, rest?: Partial<Parts["board"]>) => this.open("board", { board: position(n, rest), step: 0 });
  model = (source: string, values = "") =>
    this.open("models", { model: { name: "mine.qc", source, values, solver: "auto" }, data: [] });
  formula = (board: Parts["board"], amo = "pairwise") =>
    this.open("formula", { board, encoding: { format: "dimacs", amo, presolve: false }, answer: "", cnf: null });

  button = (name: string | RegExp) => this.page.getByRole("button", { name, exact: true });
  press = (name: string | RegExp) => this.button(name).click();
  square = ([row, col]: Square) =>
    this.page.getByRole("gridcell", { name: new RegExp(`^row ${row}, column ${col}\\b`) });
  says = (text: string | RegExp) =>
    expect(this.page.getByText(text).and(this.page.locator(":not(.unseen)")).first()).toBeVisible();

  /** Those whose description has these words, once the board is at rest. */
  async squares(words: string): Promise<string[]> {
    await expect(this.page.getByRole("grid")).toHaveAttribute("data-busy", "false");
    const labels = await this.page
      .getByRole("gridcell")
      .evaluateAll((cells) => cells.map((cell) => cell.ariaLabel ?? ""));
    return labels
      .filter((label) => label.includes(words))
      .map((label) => label.match(/\d+/g)?.slice(0, 2).join() ?? "");
  }

  async download(name: string): Promise<Buffer> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    return readFile(await download.path());
  }

  async drop(name: string, contents: string | Buffer) {
    await this.page.getByRole("navigation").waitFor();
    await this.page.evaluate(
      ([name, base64]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      },
      [name, Buffer.from(contents).toString("base64")] as const,
    );
  }
}

export const test = base.extend<{ app: App }>({
  app: async ({ page }, use) => {
    const [site, errors] = [await serve(), [] as string[]];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await use(new App(page, site.url));
    site.close();
    expect(errors).toEqual([]);
  },
});

export { expect };

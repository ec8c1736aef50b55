import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/site.ts";

export default defineConfig({
  testDir: "tests",
  forbidOnly: true,
  workers: 1,
  timeout: 300_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: { launchOptions, viewport: { width: 1280, height: 800 } },
});

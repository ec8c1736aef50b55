import { defineConfig } from "vite";

export default defineConfig({
  // The site works from any folder of a server.
  base: "./",
  build: { target: "es2022", modulePreload: false, cssTarget: ["chrome123", "firefox120", "safari17.5"] },
});

import { defineConfig } from "@playwright/test";
import { chromium } from "./scripts/lib/system.mjs";

// The tests drive the built site, so run `npm run build` first.
export default defineConfig({
  testDir: "tests/browser",
  globalSetup: "./tests/browser/support/install-tools.ts",
  workers: 1,
  forbidOnly: true,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 30_000,
    serviceWorkers: "block",
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath: chromium() },
  },
});

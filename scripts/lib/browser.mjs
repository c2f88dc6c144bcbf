// A local static server and a headless Chromium, for the size check, the benchmark and the install tests.

import { join } from "node:path";
import { chromium as playwright } from "@playwright/test";
import { preview } from "vite";
import { chromium } from "./system.mjs";

/** These make `performance.now` count microseconds. */
const ISOLATION = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

/**
 * Serves a folder on localhost and opens a blank page.
 * @template T
 * @param {string} folder
 * @param {(page: import("@playwright/test").Page, url: string) => Promise<T>} use
 * @param {Record<string, string>} headers
 */
export async function withPage(folder, use, headers = ISOLATION) {
  const server = await preview({
    configFile: false,
    logLevel: "error",
    root: join(folder, ".."),
    build: { outDir: folder },
    preview: { host: "127.0.0.1", port: 0, headers },
  });
  const browser = await playwright.launch({ executablePath: chromium() });
  try {
    const page = await browser.newPage({ serviceWorkers: "block", viewport: { width: 1440, height: 900 } });
    return await use(page, server.resolvedUrls?.local[0] ?? "");
  } finally {
    await browser.close();
    await server.close();
  }
}

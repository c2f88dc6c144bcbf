// The download sizes. The whole engine is over its target (see docs/performance.md), so tests hold it under a ceiling a
// little above what it is. Lower the ceiling when it shrinks.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { wasmFile } from "./library.mjs";
import { fail, root } from "./shell.mjs";

/** @param {string} path */
const gzippedKb = (path) => gzipSync(readFileSync(path), { level: 9 }).length / 1000;

/** The files that Chromium asks for until the first plan and its check show, and the network is quiet. */
async function firstScreenFiles() {
  const { withPage } = await import("./browser.mjs");
  const dist = join(root, "dist");
  return withPage(dist, async (page, url) => {
    /** @type {Set<string>} */
    const paths = new Set();
    page.context().on("request", (request) => {
      if (request.url().startsWith(url)) paths.add(new URL(request.url()).pathname.replace(/\/$/, "/index.html"));
    });
    await page.goto(url);
    await page.getByRole("region", { name: "VPlan" }).getByText("vector loop").first().waitFor();
    await page.getByRole("button", { name: /^Equal on/ }).waitFor();
    await page.waitForLoadState("networkidle");
    if (![...paths].some((path) => path.endsWith(".wasm"))) fail("the engine's download was not seen");
    return [...paths].map((path) => join(dist, path));
  });
}

export async function measureSizes() {
  const firstScreen = (await firstScreenFiles()).reduce((sum, path) => sum + gzippedKb(path), 0);
  return [
    { name: "engine wasm, gzipped", kb: gzippedKb(wasmFile), target: 500, ceiling: 700 },
    { name: "everything the first screen loads, gzipped", kb: firstScreen, target: 750, ceiling: 750 },
  ];
}

export async function checkSizes() {
  const sizes = await measureSizes();
  for (const { name, kb, target, ceiling } of sizes) {
    console.log(`${name}: ${kb.toFixed(1)} KB; the ceiling is ${ceiling}, the target ${target}`);
  }
  const over = sizes.find(({ kb, ceiling }) => kb > ceiling);
  if (over) fail(`${over.name} is over its ceiling`);
}

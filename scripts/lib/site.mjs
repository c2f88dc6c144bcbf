// Builds the page into dist/, and the element into dist/embed/ and pkg/element/.

import { runBin, step } from "./shell.mjs";

export function buildSite() {
  step("Building the site");
  runBin("vite", ["build"]);
}

// `npm run model`: measures vplay's cost model and register estimates against LLVM 22, and prints Markdown tables.
// `npm run model -- factors` runs one part. docs/cost-model.md gives the method and the settings.

import { compareFactors } from "./model/factors.mjs";
import { compareRegisters } from "./model/registers.mjs";
import { measureSpeed } from "./model/speed.mjs";
import { chosenParts, run, step } from "./lib/shell.mjs";

const parts = chosenParts({ factors: compareFactors, registers: compareRegisters, speed: measureSpeed });
if (!process.env["VPLAY"]) run("cargo", ["build", "--release", "-p", "vplay-cli"]);
for (const [name, measure] of parts) {
  step(name);
  await measure();
}

// `npm start`: installs what is missing, builds the engine, and serves the page.
// With --dev, the engine is unoptimized and quick to build. Other arguments go to Vite.

import { buildLibrary } from "./lib/library.mjs";
import { runBin, step } from "./lib/shell.mjs";
import { ensureNpmPackages } from "./lib/toolchain.mjs";

const args = process.argv.slice(2);

ensureNpmPackages();
buildLibrary({ dev: args.includes("--dev") });
step("Serving the page");
runBin("vite", args.filter((arg) => arg !== "--dev"));

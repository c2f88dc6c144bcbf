// `npm run build`: the library in pkg/ and the static site in dist/.
// With --library, only the engine and its API. With --dev, the engine is unoptimized and quick to build.

import { parseArgs } from "node:util";
import { buildLibrary } from "./lib/library.mjs";
import { buildSite } from "./lib/site.mjs";
import { ensureNpmPackages } from "./lib/toolchain.mjs";

const flag = /** @type {const} */ ({ type: "boolean", default: false });
const { values } = parseArgs({ options: { dev: flag, library: flag } });

ensureNpmPackages();
buildLibrary(values);
if (!values.library) buildSite();

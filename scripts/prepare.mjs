// npm runs this before it packs the package or installs it from git, both of which need a build.
// It also runs it after `npm install` in the checkout, which does not.

import { realpathSync } from "node:fs";
import { root } from "./lib/shell.mjs";

const inCheckout = realpathSync(process.env["INIT_CWD"] ?? root).startsWith(realpathSync(root));
const packing = ["pack", "publish"].includes(process.env["npm_command"] ?? "");

if (packing || !inCheckout) await import("./build.mjs");

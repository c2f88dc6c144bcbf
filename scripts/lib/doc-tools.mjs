// mdBook and Sphinx, with which the browser tests build the recipes of docs/embedding.md.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { cache, run, step, which } from "./shell.mjs";

const MDBOOK = "0.5.2";

export function mdbook() {
  const prefix = join(cache, "mdbook");
  const program = which("mdbook") ?? join(prefix, "bin", "mdbook");
  if (existsSync(program)) return program;
  step(`Installing mdBook into ${prefix}`);
  if (which("micromamba")) run("micromamba", ["create", "-y", "-p", prefix, "-c", "conda-forge", `mdbook=${MDBOOK}`]);
  else run("cargo", ["install", "--locked", "--root", prefix, `mdbook@${MDBOOK}`]);
  return program;
}

export function sphinxBuild() {
  const prefix = join(cache, "sphinx");
  const program = which("sphinx-build") ?? join(prefix, "bin", "sphinx-build");
  if (existsSync(program)) return program;
  step(`Installing Sphinx into ${prefix}`);
  run("python3", ["-m", "venv", prefix]);
  run(join(prefix, "bin", "pip"), ["install", "--quiet", "sphinx"]);
  return program;
}

// The C kernels that the benchmark and the model's measurements run on.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { root } from "./shell.mjs";

/** @typedef {{ name: string, file: string, source: string, fastMath: boolean }} Kernel */

/** Each kernel of a folder's files, after its file's preamble. @returns {Kernel[]} */
export function readKernels(folder = join(root, "tests", "kernels")) {
  const files = readdirSync(folder).filter((file) => file.endsWith(".c"));
  return files.flatMap((file) => {
    const [preamble, ...chunks] = readFileSync(join(folder, file), "utf8").split(/^(?=\/\/ kernel: )/m);
    return chunks.map((chunk) => ({
      name: chunk.match(/kernel: (\w+)/)?.[1] ?? "",
      file,
      source: preamble + chunk,
      fastMath: /^\/\/ math: fast/m.test(chunk),
    }));
  });
}

/** x86-64 IR without what ties it to that machine. @param {string} ir */
export const withoutTarget = (ir) => ir.replace(/^target .*\n| "(target-cpu|target-features|tune-cpu)"="[^"]*"/gm, "");

// How much faster vplay's output runs on this machine than the scalar code, for the loops that LLVM leaves scalar.

import { mkdirSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { VPLAY, call, kernels, llvm, printTable, scalarIr, scratch, withFreeUf } from "./kernels.mjs";

const TARGET = "x86-64-v3";
const BUILD = `-O2 -w -march=${TARGET} -fno-vectorize -fno-slp-vectorize -falign-loops=64`.split(" ");
const PARAMETER = /^(?:const )?(\w+) (\*?)(?:restrict )?(\w+)(\[)?/;
const HARNESS = fileURLToPath(new URL("timer.h", import.meta.url));

/**
 * A program that times the versions `v0`, `v1`, … of a kernel and prints the nanoseconds of each.
 * @param {import("./kernels.mjs").Kernel} kernel @param {number} versions
 */
function driver({ name, source }, versions) {
  const [, result = "", list = ""] = source.match(new RegExp(`^(\\w[\\w ]*) ${name}\\(([^{]*)\\) \\{`, "m")) ?? [];
  const values = source.match(/^\/\/ values: (.*)/m)?.[1] ?? "";
  const parameters = list.split(",").map((text) => {
    const [, type = "", stars, word = "", brackets] = text.trim().match(PARAMETER) ?? [];
    if (stars || brackets) {
      // A table of known size gets no negative number, so that a search goes through all of it.
      const data = text.includes("static") ? "next() % 100" : "(int)(next() % 256) - 128";
      const fill = `for (int i = 0; i < ROOM; i++) ${word}[i] = ${word.startsWith("idx") ? "next() % COUNT" : data};`;
      return { setUp: `static _Alignas(64) ${type} ${word}[ROOM]; ${fill}`, word };
    }
    const last = values.match(new RegExp(`\\b${word}=(?:\\S*,)?(\\S+)`))?.[1];
    return { setUp: `${type} ${word} = ${word === "n" ? "COUNT" : (last ?? "3")};`, word };
  });
  const names = Array.from({ length: versions }, (_, number) => `v${number}`);
  return `#include "${HARNESS}"
    typedef ${result} version(${list});
    version ${names.join(", ")}, *const versions[] = { ${names.join(", ")} };
    int main(void) {
      ${parameters.map(({ setUp }) => setUp).join("\n")}
      TIME(${versions}, versions[which](${parameters.map(({ word }) => word).join(", ")}));
    }`;
}

export function measureSpeed() {
  const folder = join(scratch, "speed");
  mkdirSync(folder, { recursive: true });
  const rows = kernels().filter(({ file }) => file === "beyond.c").map((kernel) => {
    const scalar = withFreeUf(scalarIr(kernel, TARGET));
    const vectorize = (/** @type {string[]} */ options) => {
      const emit = (/** @type {string} */ what) =>
        call(VPLAY, ["-", "--target", TARGET, ...options, "--emit", what], scalar).stdout;
      const [, vf, uf] = emit("remarks").match(/vectorization width: (\d+), interleaved count: (\d+)/) ?? [];
      return { ir: emit("vector"), factors: vf && `${vf} × ${uf}` };
    };
    const [chosen, forced] = [vectorize([]), vectorize(["--vf", "8", "--uf", "1"])];
    const files = [scalar, chosen.ir, forced.ir].map((ir, number) => {
      const file = join(folder, `v${number}.ll`);
      writeFileSync(file, ir.replaceAll(`@${kernel.name}(`, `@v${number}(`));
      return file;
    });
    const program = join(folder, "timer");
    call(llvm("clang"), [...BUILD, ...files, "-x", "c", "-", "-lm", "-o", program], driver(kernel, files.length));
    const [before = NaN, ...after] = call(program, []).stdout.trim().split("\n").map(Number);
    const ratio = (/** @type {number} */ number) => `${(before / (after[number] ?? NaN)).toFixed(2)}×`;
    const auto = chosen.factors ? [chosen.factors, ratio(0)] : ["scalar", ""];
    return [`\`${kernel.name}\``, ...auto, forced.factors ? ratio(1) : "not vectorized"];
  });
  printTable(["loop", "`auto` picks", "speed-up with `auto`", "speed-up at VF 8, UF 1"], rows);
  console.log(`\nMeasured on: ${cpus()[0]?.model}.`);
}

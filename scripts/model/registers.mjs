// How far the VGPR estimates are from what `llc` allocates for vplay's own output.

import { join } from "node:path";
import { root, run } from "../lib/shell.mjs";
import { VPLAY, call, callLlvm, chosenTargets, kernelsFor, printTable } from "./kernels.mjs";

const FACTORS = [["2", "1"], ["8", "2"]];
const ESTIMATOR = join(root, "target", "debug", "examples", "registers");

/** @param {string} name @param {string} ir @param {string} target @param {string[]} factors */
function compare(name, ir, target, [vf = "", uf = ""]) {
  const { stdout: vector } = call(VPLAY, ["-", "--target", target, "--vf", vf, "--uf", uf, "--emit", "vector"], ir);
  // A loop that stays scalar counts once.
  if (uf !== "1" && !vector.includes("\nvector.body")) return [];
  const [, vgprs] = call(ESTIMATOR, [], vector).stdout.match(new RegExp(`^${name} (\\d+)`, "m")) ?? [];
  const assembly = callLlvm("llc", ["-O2"], vector).stdout.split(`\n${name}:`)[1] ?? "";
  const actual = Number((assembly.match(/; TotalNumVgprs: (\d+)/) ?? assembly.match(/; NumVgprs: (\d+)/))?.[1]);
  // A function that calls another has no count of its own.
  if (Number.isNaN(actual) && assembly.includes("s_swappc")) return [];
  const error = Math.abs(Number(vgprs) - actual) / actual;
  if (Number.isNaN(error)) throw new Error(`no register count for ${name}`);
  if (error > 0.5) console.error(`${target} ${name} ${vf}×${uf}: estimate ${vgprs}, llc ${actual}`);
  return [error];
}

export function compareRegisters() {
  run("cargo", ["build", "-q", "-p", "vplay-amdgpu", "--example", "registers"]);
  const rows = chosenTargets(["gfx90a"]).flatMap((target) => {
    const kernels = kernelsFor(target);
    const groups = FACTORS.map((factors) => kernels.flatMap(({ name, ir }) => compare(name, ir, target, factors)));
    return [...groups, groups.flat()].map((results, number) => {
      const errors = results.toSorted((a, b) => a - b);
      const percentile = (/** @type {number} */ share) =>
        `${Math.round(100 * (errors[Math.floor(errors.length * share)] ?? NaN))}%`;
      return [target, FACTORS[number]?.join(" × ") ?? "all", `${results.length}`, percentile(0.5), percentile(0.9)];
    });
  });
  printTable(["target", "VF × UF", "kernels", "median error", "90th percentile"], rows);
}

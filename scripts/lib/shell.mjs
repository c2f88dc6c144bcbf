// Running programs and showing progress. No command goes through a shell.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Toolchains live outside the checkout, so that every clone shares them. */
export const cache =
  process.env["VPLAY_CACHE"] ?? join(process.env["XDG_CACHE_HOME"] ?? join(homedir(), ".cache"), "vplay");

/** @typedef {import("node:child_process").SpawnSyncOptions} SpawnOptions */

/** Progress goes to standard error, as `npm pack` and the benchmark own standard output. @param {string} title */
export function step(title) {
  console.error(`\n==> ${title}`);
}

/** @param {string} message @returns {never} */
export function fail(message) {
  console.error(`\nerror: ${message}`);
  process.exit(1);
}

/**
 * Runs a program in the repository's root, and stops the script if it fails.
 * @param {string} program @param {string[]} args @param {SpawnOptions} [options]
 */
export function run(program, args, options) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: "inherit", ...options });
  if (status !== 0) fail(`\`${[program, ...args].join(" ")}\` failed${error ? `: ${error.message}` : ""}`);
}

/**
 * Runs a program that an npm package brings.
 * @param {string} name @param {string[]} args @param {SpawnOptions} [options]
 */
export function runBin(name, args, options) {
  run(join(root, "node_modules", ".bin", name), args, options);
}

/**
 * A program's output, or undefined if it is missing or fails.
 * @param {string} program @param {string[]} args @param {SpawnOptions} [options]
 */
export function output(program, args, options) {
  const { status, stdout } = spawnSync(program, args, { cwd: root, maxBuffer: 1 << 30, ...options });
  return status === 0 ? String(stdout).trim() : undefined;
}

/** The path of the first of these programs that is on PATH. @param {string[]} names */
export function which(...names) {
  const folders = (process.env["PATH"] ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

/**
 * The parts of a script that its command line names, or all of them, in their own order.
 * @param {Record<string, () => void | Promise<void>>} parts
 */
export function chosenParts(parts) {
  const chosen = process.argv.slice(2);
  const unknown = chosen.find((name) => !Object.hasOwn(parts, name));
  if (unknown) fail(`'${unknown}' is not one of: ${Object.keys(parts).join(", ")}`);
  return Object.entries(parts).filter(([name]) => chosen.length === 0 || chosen.includes(name));
}

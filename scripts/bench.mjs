// `npm run bench`: builds vplay, measures it and LLVM 22's `opt` on the same IR, and prints a Markdown table.
// `npm run bench -- process scaling` runs only those parts. docs/performance.md gives the method.

import { cpSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { assemblyTimes, memoryOverTime, stepTimes } from "./bench/engine.mjs";
import { EDITED, editTimes } from "./bench/clang.mjs";
import { firstStepTime } from "./bench/cold.mjs";
import { GROWING, MAY_STAY_SCALAR, dotProduct, kernels, withCopies } from "./bench/inputs.mjs";
import { measureTwice } from "./bench/measure.mjs";
import { llcPassTime, llvmPassTime, measureProcess, opt, scratch, vplay } from "./bench/native.mjs";
import { sliderTimes } from "./bench/page.mjs";
import { buildLibrary } from "./lib/library.mjs";
import { chosenParts, fail, root, run, step } from "./lib/shell.mjs";
import { buildSite } from "./lib/site.mjs";
import { measureSizes } from "./lib/sizes.mjs";
import { ensureSystemPackages } from "./lib/system.mjs";
import { ensureNpmPackages } from "./lib/toolchain.mjs";

const [VF, UF] = [8, 2];
const table = ["| measure | result | target | met |", "| --- | --- | --- | --- |"];

/** @param {string} measure @param {string} result @param {string} target @param {boolean} met */
function row(measure, result, target, met) {
  table.push(`| ${measure} | ${result} | ${target} | ${met ? "yes" : "**no**"} |`);
}

/** @param {number} value */
const show = (value) => (value >= 100 ? value.toFixed(0) : value.toPrecision(value >= 1 ? 3 : 2));

/** @param {number[]} values @param {number} share */
const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? NaN;

function processes() {
  for (const [loops, runs, factor] of /** @type {const} */ ([[1, 30, 12], [1000, 2, 10]])) {
    const ir = withCopies(dotProduct(), "dot", loops - 1);
    // A machine's speed drifts, so the two take turns, and the round with the median ratio counts.
    const rounds = Array.from({ length: 7 }, () => {
      const [ours, theirs] = [measureProcess(vplay(VF, UF), ir, runs), measureProcess(opt(VF, UF), ir, runs)];
      return { ours, theirs, ratio: theirs.ms / ours.ms };
    }).toSorted((a, b) => a.ratio - b.ratio);
    const { ours, theirs, ratio } = rounds[3] ?? fail("too few rounds");
    const spread = `${show(rounds[0]?.ratio ?? NaN)} to ${show(rounds.at(-1)?.ratio ?? NaN)}`;
    if (!ours.vectorized || !theirs.vectorized) fail("the dot product was not vectorized");
    const both = `${show(ours.ms)} ms and ${show(ours.mib)} MiB against ${show(theirs.ms)} ms and ${show(theirs.mib)} MiB`;
    row(
      `\`vplay\` against \`opt\` as processes, ${loops === 1 ? "one loop" : "1,000 loops"}`,
      `${show(ratio)}× faster (${spread}): ${both}`,
      `${factor}× faster${loops === 1 ? "" : ", less memory"}`,
      ratio >= factor && ours.mib < theirs.mib,
    );
  }
}

function scaling() {
  for (const [name, input] of Object.entries(GROWING)) {
    const measure = (/** @type {number} */ scale) => {
      const { ir, vf, uf } = input(scale);
      return measureProcess(vplay(vf, uf), ir, 7);
    };
    const [small, large] = [measure(1), measure(10)];
    const isVectorized = small.vectorized && large.vectorized;
    if (!isVectorized && !MAY_STAY_SCALAR.has(name)) fail(`the loop with many ${name} was not vectorized`);
    const [time, memory, text] = [large.ms / small.ms, large.mib / small.mib, large.outputBytes / small.outputBytes];
    const result = `${show(time)}× the time (${show(large.ms)} ms), ${show(memory)}× the memory, ${show(text)}× the output`;
    row(`ten times the ${name}`, result, "at most 13×", Math.max(time, memory) <= 13 * Math.max(1, text / 10));
  }
}

async function engine() {
  const { withPage } = await import("./lib/browser.mjs");
  const all = kernels();
  const llvm = all.map((kernel) => llvmPassTime(kernel, VF, UF));
  cpSync(join(root, "pkg"), join(scratch, "pkg"), { recursive: true });
  await withPage(scratch, async (page, url) => {
    const api = `${url}pkg/api/index.js`;
    await page.goto(api);
    const sizes = (await page.evaluate(memoryOverTime, { api, kernels: all })).map((bytes) => bytes / 2 ** 20);
    const ours = await page.evaluate(stepTimes, { api, kernels: all, vf: VF, uf: UF, steps: 31 });
    const [median, llvmMedian] = [percentile(ours, 0.5), percentile(llvm, 0.5)];
    row(
      `a slider step in wasm, median of ${all.length} kernels`,
      `${show(llvmMedian / median)}× as fast as LLVM's two passes: ${show(median)} ms against ${show(llvmMedian)} ms`,
      "3× as fast",
      3 * median <= llvmMedian,
    );

    const generated = await page.evaluate(assemblyTimes, { api, kernels: all, vf: VF, uf: UF, steps: 11 });
    const assembly = percentile(generated.map(({ ms }) => ms), 0.5);
    const llc = percentile(generated.map(llcPassTime), 0.5);
    row(
      `assembly in wasm, median of ${generated.length} kernels`,
      `${show(assembly / llc)}× \`llc\`'s time: ${show(assembly)} ms against ${show(llc)} ms`,
      "at most half of `llc`'s native pass time",
      assembly <= llc / 2,
    );

    const [both, theirs] = [median + assembly, llvmMedian + llc];
    const together = `${show(theirs / both)}× as fast: ${show(both)} ms against ${show(theirs)} ms`;
    row("the two together, against `opt` and `llc`", together, "3× as fast", 3 * both <= theirs);

    const dot = dotProduct();
    const copies = Math.ceil(5e6 / (withCopies(dot, "dot", 1).length - dot.length));
    const pair = [dot, withCopies(dot, "dot", copies)].map((ir) => ({ name: "dot", ir }));
    const [alone = 0, inModule = 0] = await page.evaluate(stepTimes, { api, kernels: pair, vf: VF, uf: UF, steps: 301 });
    const result = `${show(inModule / alone)}× the function alone: ${show(inModule)} ms against ${show(alone)} ms`;
    row("a slider step in a 5 MB module", result, "at most 2×", inModule <= 2 * alone);

    const [half = 0, end = 0] = [sizes[4], sizes[9]];
    const memory = `${show(half)} MiB after 5,000, ${show(end)} MiB after 10,000; 8 MiB of it is stack`;
    row("wasm memory over 10,000 steps and 1,000 edits", memory, "stops growing", end === half);
  });
}

async function sliders() {
  const { withPage } = await import("./lib/browser.mjs");
  await withPage(join(root, "dist"), async (page, url) => {
    await page.goto(url);
    await page.getByRole("status").getByText("Vectorized").waitFor();
    const { steps, longestTask } = await page.evaluate(sliderTimes);
    const high = percentile(steps, 0.95);
    const median = percentile(steps, 0.5);
    const result = `${show(median)} ms at the median of ${steps.length} steps, ${show(high)} ms at the 95th percentile`;
    row("slider event to updated panes, with Assembly shown", result, "16 ms, and 33 ms", median <= 16 && high <= 33);
    const longest = longestTask === 0 ? "none over 50 ms" : `${show(longestTask)} ms`;
    row("longest main-thread task at VF 64 and UF 16, over the examples", longest, "50 ms", longestTask === 0);
  });
}

async function cold() {
  const { withPage } = await import("./lib/browser.mjs");
  const dist = join(root, "dist");
  const times = [];
  for (let visit = 0; visit < 5; visit++) times.push(await withPage(dist, (page) => firstStepTime(page, dist)));
  const median = percentile(times, 0.5);
  row("first live slider step on a cold 10 Mbit/s link, median of 5", `${show(median / 1000)} s`, "2 s", median <= 2000);
}

async function clang() {
  const { withPage } = await import("./lib/browser.mjs");
  await withPage(join(root, "dist"), async (page, url) => {
    for (const [name, source] of Object.entries(EDITED)) {
      const median = percentile(await editTimes(page, url, source), 0.5);
      const limit = name.includes("HIP") ? 1000 : 2000;
      row(`an edit of ${name} through clang, median of 7`, `${show(median)} ms`, `${limit / 1000} s`, median <= limit);
    }
  });
}

async function stopwatch() {
  const { withPage } = await import("./lib/browser.mjs");
  // With no headers, as most hosts serve the page, its clock is coarse.
  const { firstCellMs, agreeing, cells } = await withPage(join(root, "dist"), measureTwice, {});
  row("Measure, from the click to the first cell", `${show(firstCellMs)} ms`, "2 s", firstCellMs <= 2000);
  row("Measure, cells on which two runs agree within 10%", `${agreeing} of ${cells}`, "90%", agreeing >= 0.9 * cells);
}

async function sizes() {
  for (const { name, kb, target } of await measureSizes()) row(name, `${show(kb)} KB`, `${target} KB`, kb <= target);
}

const parts = chosenParts({ engine, page: sliders, cold, clang, measure: stopwatch, process: processes, scaling, sizes });
const needs = (/** @type {string[]} */ ...names) => parts.some(([name]) => names.includes(name));

ensureNpmPackages();
ensureSystemPackages(["llvm-22", "clang-22", "chromium", "hyperfine", "time"]);
if (needs("process", "scaling")) run("cargo", ["build", "--release", "-p", "vplay-cli"]);
if (needs("engine", "page", "cold", "clang", "measure", "sizes")) buildLibrary({ dev: false });
if (needs("page", "cold", "clang", "measure", "sizes")) buildSite();
for (const [name, measure] of parts) {
  step(`Measuring: ${name}`);
  await measure();
}
console.log(`\n${cpus()[0]?.model}, ${cpus().length} cores\n\n${table.join("\n")}`);

// `vplay/clang`, with the real clang in WebAssembly.

import assert from "node:assert/strict";
import { test } from "node:test";
import { runLLVM } from "@yowasp/clang";
import { load } from "vplay";
import { withClang } from "vplay/clang";
import { execute } from "../../pkg/api/clang-process.js";
import { ClangRunner } from "../../pkg/api/clang-runner.js";

const clang = withClang(await load());

test("C++ on WASI's headers has the target's own sizes, and finds the user's headers", async () => {
  const source = `#include <climits>
    #include <cstddef>
    #include <cstdint>
    #include "../lib/real.h"
    static_assert(SIZE_MAX == ULONG_MAX && INTPTR_MAX == LONG_MAX && __is_same(std::int64_t, long));
    void add(real *y, const real *x, std::size_t n) { for (std::size_t i = 0; i < n; i++) y[i] += x[i]; }`;
  const files = [{ name: "../lib/real.h", text: "using real = float;" }];
  const program = await clang.open(source, { target: "x86-64-v3", files });
  assert.deepEqual(program.diagnostics, []);
  assert.deepEqual([program.frontEnd, program.functions[0].title], ["clang", "add"]);
  const [fix] = await clang.fixes(program, { vf: 4 });
  assert.equal(fix.title, "Mark the pointers `__restrict__`");
});

for (const [language, source] of Object.entries({
  "C++": "#include <vector>\nvoid f(std::vector<int> &all) { for (int &each : all) each *= 7; }",
  HIP: "template <class T> __global__ void f(T *a) { a[threadIdx.x] = __expf(a[threadIdx.x]); }",
})) {
  test(`${language} is compiled with a precompiled header, to the same IR as without`, async () => {
    const asked = [];
    const runner = new ClangRunner((invocation) => {
      asked.push(invocation.arguments);
      return execute(runLLVM, invocation);
    }, true);
    const { command } = (await load()).open(source);
    const precompiled = await runner.run(command);
    assert.ok(asked.at(-1).includes("-include-pch"));
    assert.ok(precompiled.succeeded, precompiled.messages);
    assert.deepEqual(precompiled, await clang.run(command));
  });
}

test("the commands that a measurement advises save pasted C++ as C++", async () => {
  const source = "namespace n { void add(int *a, int n) { for (int i = 0; i < n; i++) a[i]++; } }";
  const program = await clang.open(source, { target: "wasm32" });
  const { experiment } = program.harness();
  const { size, variants } = experiment;
  const samples = variants.map(({ kind }, variant) => ({ variant, size, nanoseconds: kind === "fixed" ? 10 : 100 }));
  assert.match(program.measurement({}, experiment, samples, samples).advice.code, /^vplay source\.cpp /);
});

test("IR that unrolling has made too long is compiled again with the loops left rolled", async () => {
  const engine = await load();
  const source = "template <class T> void f(T *a) { for (int i = 0; i < 8; i++) a[i]++; }\ntemplate void f(int *);";
  const first = engine.open(source).command;
  const tooLong = { ...(await clang.run(first)), output: " ".repeat(17 << 20) };
  const second = engine.open(source, { compiled: [tooLong] }).command;
  assert.ok(first.arguments.includes("-unroll-threshold=1") && second.arguments.includes("-unroll-threshold=0"));
  const program = engine.open(source, { compiled: [tooLong, await clang.run(second)] });
  assert.ok(program.valid);
  assert.match(program.diagnostics[0].message, /`#pragma unroll` is ignored/);
});

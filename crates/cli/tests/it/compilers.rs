//! Sources that go through a real compiler, and the headers that both front ends read.

use std::fs;
use std::process::Command;

use crate::{Finished, finish};

/// Runs vplay in a new folder that has these files. The first is the source.
fn vplay_on(files: &[(&str, &str)], flags: &[&str]) -> Finished {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_vplay"));
    finish(
        command
            .arg(files[0].0)
            .args(flags)
            .current_dir(folder.path()),
        b"",
    )
}

fn remarks(name: &str, source: &str, flags: &[&str]) -> Finished {
    let run = vplay_on(
        &[(name, source)],
        &[&["--emit", "remarks", "--vf", "4"], flags].concat(),
    );
    assert_eq!(run.status, 0, "{}", run.stderr);
    run
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in\n{text}");
}

const SCALE: &str = "namespace nn {
template <typename T, int BLOCK>
__global__ void scale(T *__restrict__ y, const T *__restrict__ x, int n) {
  for (int i = 0; i < n; i++) y[i] = x[i] * BLOCK;
}
}";

#[test]
fn a_loop_from_the_standard_library_stands_at_the_users_call_on_every_kind_of_target() {
    let source = "#include <algorithm>
#include <cstdint>
static_assert(sizeof(std::intptr_t) == sizeof(void *) && SIZE_MAX == ~std::size_t{0});
void twice(float *a, int n) {
  std::transform(a, a + n, a, [](float v) { return v * 2; });
}";
    for target in ["gfx90a", "x86-64-v3", "aarch64", "wasm32"] {
        assert_has(
            &remarks("a.cpp", source, &["--target", target]).stdout,
            "5:3: twice: passed",
        );
    }
}

#[test]
fn remarks_quote_the_users_expressions() {
    let source = "template <class T> void shift(T *a, int *counts, int n) {\n  for (int i = 0; i < n; i++) a[i + counts[2 * n]] += a[i];\n}";
    let run = remarks("a.cpp", source, &[]);
    assert_has(&run.stdout, "2:3: shift<float>: passed");
    assert_has(
        &run.stdout,
        "`a[i + counts[2 * n]]` and `a[i]` do not overlap",
    );
}

#[test]
fn an_unused_template_gets_arguments_that_the_user_can_change() {
    let picked = remarks("a.hip", SCALE, &[]);
    assert_has(
        &picked.stderr,
        "a.hip:3: nothing instantiates this template, so vplay picked `scale<float, 256>`",
    );
    assert_has(&picked.stdout, "4:3: nn::scale<float, 256>: passed");

    let both = [
        "--instantiate",
        "nn::scale<half, 2>",
        "--instantiate",
        "scale<short, 3>",
    ];
    let named = remarks(
        "a.hip",
        SCALE,
        &[&both[..], &["--function", "scale<short,3>"]].concat(),
    );
    assert_eq!(
        (named.stderr.as_str(), named.stdout.lines().count()),
        ("", 1)
    );
    assert_has(&named.stdout, "nn::scale<short, 3>: passed");

    let wrong = vplay_on(&[("a.hip", SCALE)], &["--instantiate", "scale<void *, 1>"]);
    assert_eq!(wrong.status, 1);
    assert_has(&wrong.stderr, "a.hip:4:");
}

#[test]
fn guesses_move_on_until_one_compiles() {
    let source = "template <class T> void mask(T *a, int n) { for (int i = 0; i < n; i++) a[i] &= 7; }
template <class T, class Op> void zip(T *a, T *b, int n, Op op) { for (int i = 0; i < n; i++) a[i] = op(a[i], b[i]); }
template <class T> void odd(T *a, int n) { for (int i = 0; i < n; i++) a[i].no_such_member(); }
struct Gain { float by; void apply(float *a, int n) const { for (int i = 0; i < n; i++) a[i] += 1; } };";
    let run = remarks("a.cpp", source, &[]);
    for function in ["mask<int>", "zip<float, vplay::sum>", "Gain::apply"] {
        assert_has(&run.stdout, &format!("{function}: passed"));
    }
    assert_has(
        &run.stderr,
        "nothing instantiates `odd`, and no arguments that vplay tried compile",
    );
}

#[test]
fn a_kernel_that_only_an_unused_launcher_names_is_instantiated() {
    let launcher = "\ntemplate <class T> void launch(T *y) { nn::scale<T, 4><<<1, 1>>>(y, y, 1); cudaDeviceSynchronize(); }";
    assert_has(
        &remarks("a.cu", &(SCALE.to_owned() + launcher), &[]).stdout,
        "scale<float, 256>: passed",
    );
}

#[test]
fn the_output_has_no_trace_of_debug_information_or_anchors() {
    let run = vplay_on(&[("a.hip", SCALE)], &["--vf", "4"]);
    assert_has(&run.stdout, "load <4 x float>, ptr addrspace(1)");
    assert!(
        !["!dbg", "!DI", "anchor"]
            .iter()
            .any(|trace| run.stdout.contains(trace))
    );
    let verdict = finish(
        Command::new("llc-22").args(["-mcpu=gfx90a", "-o", "-"]),
        run.stdout.as_bytes(),
    );
    assert_has(&verdict.stdout, "global_store_dwordx4");
}

#[test]
fn both_front_ends_find_headers_beside_the_source_and_through_i() {
    let files = [
        (
            "src/a.c",
            "#include \"common.h\"\n#include \"common.h\"\nvoid f(real *a, int n) { fill(a, n); }",
        ),
        (
            "src/common.h",
            "#pragma once\n#include <lib/real.h>\nstatic void fill(real *a, int n) {\n  for (int i = 0; i < n; i++) a[i] += STEP;\n}",
        ),
        (
            "inc/lib/real.h",
            "#include \"../kind.h\"\ntypedef KIND real;",
        ),
        ("inc/kind.h", "#define KIND float"),
    ];
    for front_end in ["builtin", "clang"] {
        let flags = [
            "-I",
            "inc",
            "-DSTEP=2",
            "--front-end",
            front_end,
            "--function",
            "f",
            "--vf",
            "4",
        ];
        let run = vplay_on(&files, &[&flags[..], &["--emit", "remarks"]].concat());
        assert_eq!(run.stderr, "");
        assert_has(&run.stdout, "common.h:4:3: f: passed");

        let without_step = vplay_on(&files, &["-I", "inc", "--front-end", front_end]);
        assert_has(&without_step.stderr, "src/common.h:4:39");
    }
}

#[test]
fn a_missing_header_is_skipped_and_named_as_the_likely_cause() {
    for name in ["a.c", "a.cpp"] {
        let harmless = remarks(
            name,
            "#include \"gone.h\"\nvoid f(float *a) { *a = 1; }",
            &[],
        );
        assert_has(&harmless.stderr, "warning[unknown-header]");
        let needed = vplay_on(
            &[(name, "#include \"gone.h\"\nvoid f(real *a) { *a = 1; }")],
            &[],
        );
        assert_eq!(needed.status, 1);
        assert_has(
            &needed.stderr,
            "the likely cause is that the header `gone.h` is missing",
        );
        // The header might have defined the macro.
        let guess = vplay_on(&[(name, "#include \"gone.h\"\n#if WIDE\n#endif\n")], &[]);
        assert_eq!(guess.status, 1, "{}", guess.stderr);
    }
}

#[test]
fn what_the_built_in_front_end_declines_goes_to_clang() {
    let old_style = "f(a, n) float *a; { int i; for (i = 0; i < n; i++) a[i] += 1; return 0; }";
    assert_has(&remarks("a.c", old_style, &[]).stdout, "f: passed");
    let forced = vplay_on(&[("a.c", old_style)], &["--front-end", "builtin"]);
    assert_eq!(forced.status, 1);

    let snippet = "size_t count(const std::vector<int> &v) { size_t n = 0; for (int x : v) n += x > 0; return n; }";
    let run = remarks("snippet", snippet, &["--target", "x86-64-v3"]);
    assert_has(&run.stderr, "`vector` needs `#include <vector>`");
    assert_has(&run.stdout, "count: passed");
}

#[test]
fn a_missing_compiler_is_named_and_plain_c_needs_none() {
    let missing = ["--clang", "no/such/clang"];
    let run = vplay_on(&[("a.hip", SCALE)], &missing);
    assert_eq!(run.status, 1);
    assert_has(
        &run.stderr,
        "error: --clang names no/such/clang, which is not a program",
    );
    let mistake = vplay_on(&[("a.c", "int f(void) { return x; }")], &missing);
    assert!(
        mistake.status == 1 && !mistake.stderr.contains("clang"),
        "{}",
        mistake.stderr
    );
}

#[test]
fn no_argument_passes_through_a_shell() {
    let define = "-DTEXT=\"a b; $(echo c) `d` *\"";
    let run = vplay_on(
        &[("a b;c.cpp", "const char *text() { return TEXT; }")],
        &[define],
    );
    assert_has(&run.stdout, "c\"a b; $(echo c) `d` *\\00\"");
    let as_file = vplay_on(&[("a.cpp", "")], &["-D@flags"]);
    assert_has(&as_file.stderr, "`@flags` defines no macro");
}

#[test]
fn rust_goes_through_rustc() {
    let source = "pub fn add(y: &mut [f32], x: &[f32]) {\n    for (y, x) in y.iter_mut().zip(x) {\n        *y += x;\n    }\n}";
    assert_has(&remarks("a.rs", source, &[]).stdout, "2:");
    assert_has(
        &remarks("a.rs", source, &["--function", "add"]).stdout,
        "source::add: passed",
    );
    let wrong = vplay_on(&[("a.rs", "pub fn f() -> u32 {\n    nothing\n}")], &[]);
    assert_has(&wrong.stderr, "a.rs:2:5");
}

#[test]
fn vectorized_ir_offers_its_remainder_and_debug_information_gives_source_lines() {
    let source = "void f(float *restrict a, int n) {\n  for (int i = 0; i < n; i++) a[i] += 1;\n}";
    let flags = "-O2 -g --target=x86_64-linux-gnu -march=x86-64-v3 -S -emit-llvm -x c -o - -";
    let ir = finish(
        Command::new("clang-22").args(flags.split(' ')),
        source.as_bytes(),
    )
    .stdout;
    let plain = remarks("a.ll", &ir, &[]).stdout;
    assert_has(&plain, "<stdin>:2:3: compiled from here");
    assert_eq!(plain.matches("[ScalarRemainder]").count(), 1, "{plain}");
    assert!(!plain.contains("passed"));
    assert_eq!(
        remarks("a.ll", &ir, &["--remainder-loops"])
            .stdout
            .matches("passed")
            .count(),
        1
    );
}

#[test]
fn a_kernel_inlines_its_helpers_and_has_no_locals_left() {
    let source = "__device__ void row(float *__restrict__ y, const float *__restrict__ x, int n) {
  for (int i = 0; i < n; i++) y[i] += x[i];
}
__global__ void rows(float *y, const float *x, int n) { row(y + threadIdx.x * n, x + threadIdx.x * n, n); }
__global__ void one(float *y) { int i = threadIdx.x; y[i] = 1; }";
    for front_end in ["builtin", "clang"] {
        let run = remarks(
            "a.hip",
            source,
            &["--front-end", front_end, "--function", "rows"],
        );
        assert_has(&run.stdout, "2:3: rows: passed");
        assert!(!run.stdout.contains("overlap"), "{}", run.stdout);
        let ir = vplay_on(
            &[("a.hip", source)],
            &["--front-end", front_end, "--emit", "ir"],
        )
        .stdout;
        assert!(ir.contains("@llvm.amdgcn.workitem.id.x") && !ir.contains("alloca"));
    }
}

/// Compiles each claim into a function of its own, which `opt` must be able to fold to true.
fn assert_all_hold(name: &str, head: &str, claims: &str) {
    let claims: Vec<&str> = claims.lines().map(str::trim).collect();
    let function = |(index, claim)| {
        format!("{head} int claim{index}(void) {{ float whole; return {claim}; }}\n")
    };
    let source: String = claims.iter().enumerate().map(function).collect();
    let run = vplay_on(
        &[(name, &source)],
        &["--front-end", "clang", "--emit", "parsed"],
    );
    assert_eq!(run.status, 0, "{}", run.stderr);
    let folded = finish(
        Command::new("opt-22").args(["-O2", "-S"]),
        run.stdout.as_bytes(),
    )
    .stdout;
    for (index, claim) in claims.iter().enumerate() {
        let (_, rest) = folded.split_once(&format!("@claim{index}(")).unwrap();
        let body = rest.split("\n}").next().unwrap();
        assert!(body.ends_with("ret i32 1"), "{claim} gives {body}");
    }
}

#[test]
fn opencls_functions_become_plain_ir_with_their_meaning() {
    assert_all_hold(
        "a.cl",
        "",
        "convert_uchar_sat(300) == 255 && convert_uchar_sat(-3) == 0 && convert_char_sat(200u) == 127
         convert_uint_sat(-1) == 0 && convert_int_sat(~0ul) == INT_MAX && convert_long_sat(-5) == -5
         convert_int_rte(2.5f) == 2 && convert_int_rtp(2.1f) == 3 && convert_int_rtn(-2.1f) == -3
         convert_uchar4_sat_rte((float4)(300.0f, -1.0f, 1.5f, 0.4f)).z == 2 && convert_float_rte(3) == 3
         abs_diff(INT_MIN, INT_MAX) == UINT_MAX && abs_diff(3u, ~0u) == ~0u - 3
         mad_sat(INT_MAX, 2, -5) == INT_MAX && mad_sat((uchar)16, (uchar)15, (uchar)9) == 249
         mad_hi(1 << 30, 8, 5) == 7 && upsample((char)-1, (uchar)2) == -254
         isnan(NAN) == 1 && isnan((float2)(NAN, 1)).x == -1 && isinf(-INFINITY) && !isfinite(NAN) && signbit(-0.0f)
         isnotequal(NAN, NAN) && !islessgreater(NAN, 1.0f) && isless((float2)(1, 3), (float2)2).y == 0
         any((int2)(1, -1)) == 1 && !any((int2)(1, 1)) && !all((int2)(1, -1)) && all(-1)
         select(1, 2, 4) == 2 && select((int2)1, (int2)2, (int2)(4, -4)).x == 1 && bitselect(12, 10, 6) == 10
         sign(-3.0f) == -1 && sign(NAN) == 0 && step(2.0f, (float2)(1, 2)).y == 1 && step(2.0f, 1.0f) == 0
         smoothstep(0.0f, 4.0f, 1.0f) == 0.15625f && smoothstep(0.0f, 1.0f, 7.0f) == 1 && radians(180.0f) == M_PI_F
         length((float2)(3, 4)) == 5 && length((float2)(0x3p100f, 0x4p100f)) == 0x5p100f
         distance((float2)(0x3p-100f, 0), (float2)(0, 0x4p-100f)) == 0x5p-100f && fast_length(-2.0f) == 2
         fract(-1.25f, &whole) == 0.75f && whole == -2 && fract(-1e-20f, &whole) < 1 && fract(INFINITY, &whole) == 0
         vloada_half3(1, (const half *)(ushort[8]){0, 0, 0, 0, 0x4000}).x == 2",
    );
}

#[test]
fn what_only_cuda_has_keeps_its_meaning() {
    assert_all_hold(
        "a.cu",
        "#include <cuda_fp8.h>\nextern \"C\" __device__",
        "warpSize == 32 && float4{1}.y == 0 && alignof(double4) == 16
         __dp4a(0x01ff0203, 0x02020202, 1) == 11 && __vsubss4(0x80017f00, 0x0102ff00) == 0x80ff7f00
         __bfloat16_as_ushort(__float2bfloat16(1.01171875f)) == 0x3f82 && __hisinf(__float2half(-1e9f)) == -1
         __nv_fp8_e4m3(1.0f).__x == 0x38 && __nv_fp8_e4m3(-1e9f).__x == 0xfe && __nv_fp8_e4m3(0x1p-9f).__x == 1
         float(__nv_fp8_e4m3(19.0f)) == 20 && float(__nv_fp8_e4m3(0x3p-9f)) == 0x3p-9f && float(__nv_fp8_e5m2(7.5f)) == 8",
    );
}

#[test]
fn an_opencl_kernel_from_clang_is_shown_once_and_has_assembly_with_local_memory() {
    let source = "kernel void flip(global int *a, int n) {
  local int tile[64];
  for (int i = 0; i < n; i++) a[i] += 1;
  tile[get_local_id(0)] = a[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  a[1] = tile[63 - get_local_id(0)];
}";
    let remarks = remarks("a.cl", source, &["--front-end", "clang"]).stdout;
    assert_eq!(remarks.matches(": passed").count(), 1, "{remarks}");
    let flags = ["--front-end", "clang", "--emit", "asm"];
    let assembly = vplay_on(&[("a.cl", source)], &flags).stdout;
    assert_has(&assembly, "; LDSByteSize: 256");
}

#[test]
fn a_kernels_local_array_stays_on_its_stack() {
    let source = "template <int N> __device__ float total(const float *values) {
          float sum = 0;
          for (int i = 0; i < N; i++) sum += values[i];
          return sum;
        }
        __global__ void pair(float *a) {
          float two[2] = {a[threadIdx.x], 1};
          a[threadIdx.x] = total<2>(two);
        }";
    let run = vplay_on(&[("pair.hip", source)], &[]);
    assert_has(&run.stdout, "amdgpu_kernel");
    assert!(!run.stdout.contains("__kmpc"), "{}", run.stdout);
}

#[test]
fn an_openmp_pragma_brings_no_run_time_calls_into_gpu_code() {
    let source = "void fill(float *values);
        template <class T> void add(T *a, int n) {
          float offset;
          fill(&offset);
          #pragma omp simd
          for (int i = 0; i < n; i++) a[i] += offset;
        }";
    let run = vplay_on(&[("add.cpp", source)], &["--target", "gfx90a"]);
    assert_has(&run.stdout, "alloca float");
    assert!(!run.stdout.contains("__kmpc"), "{}", run.stdout);
    assert_has(&run.stderr, "pragma omp");
}

const TILE: &str = "__global__ void tile(float *c, const float *a, int n) {
  float sum[2][4];
#pragma unroll
  for (int i = 0; i < 2; i++)
#pragma unroll
    for (int j = 0; j < 4; j++) sum[i][j] = i;
  for (int k = 0; k < n; k++)
#pragma unroll
    for (int i = 0; i < 2; i++)
#pragma unroll
      for (int j = 0; j < 4; j++) sum[i][j] += a[8 * k + 4 * i + j];
#pragma unroll
  for (int i = 0; i < 2; i++)
#pragma unroll
    for (int j = 0; j < 4; j++) if (4 * i + j < n) c[4 * i + j] = sum[i][j];
}";

#[test]
fn a_tile_under_pragma_unroll_stays_in_registers_with_either_front_end() {
    for front_end in ["builtin", "clang"] {
        let flags = ["--front-end", front_end, "--emit", "asm"];
        let assembly = vplay_on(&[("a.hip", TILE)], &flags).stdout;
        assert_has(&assembly, ".private_segment_fixed_size: 0");

        let said = remarks("a.hip", TILE, &flags[..2]).stdout;
        assert_has(&said, "7:3: tile: passed");
        assert_eq!(said.matches("[Vectorized]").count(), 1, "{said}");
        assert_eq!(said.matches("[CantReorderFPOps]").count(), 1, "{said}");
    }
}

#[test]
fn a_total_in_memory_is_refused_for_the_access_that_may_touch_it() {
    let source = "#include <vector>
void add(const std::vector<std::vector<float>> &rows, float *totals, int j) {
  for (size_t i = 0; i < rows.size(); i++) totals[j] += rows[i][j];
}";
    let said = remarks("a.cpp", source, &["--target", "x86-64-v3"]).stdout;
    assert_has(&said, "another access may touch the same memory");
    assert_has(&said, "the other access: ");
}

//! `--measure`, with a real clang. No test asserts a time.

use serde_json::Value;
use std::io::Write;
use std::process::{Command, Output, Stdio};

fn vplay(source: &str, arguments: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_vplay"));
    command.args(["-", "--measure"]).args(arguments);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // It may refuse its options without reading.
    _ = child.stdin.take().unwrap().write_all(source.as_bytes());
    child.wait_with_output().unwrap()
}

fn printed(source: &str, arguments: &[&str]) -> String {
    let output = vplay(source, arguments);
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    String::from_utf8(output.stdout).unwrap()
}

fn refusal(source: &str, arguments: &[&str]) -> (i32, String) {
    let output = vplay(source, arguments);
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn a_table_ends_with_the_best_setting() {
    let source = "float gain; struct samples { float *data; int n; };
        void scale(const struct samples *s) { for (int i = 0; i < s->n; i++) s->data[i] *= gain; }";
    let table = printed(source, &["--size", "50"]);
    assert!(table.contains("at a size of 50"), "{table}");
    assert!(
        table.contains("not entered"),
        "64 lanes are more than 50: {table}"
    );
    assert!(!table.contains("differs"), "{table}");
    assert!(table.contains("The best setting is"), "{table}");
}

#[test]
fn a_variant_with_another_result_gets_no_time() {
    // The promise is false, so only one lane at a time gives the scalar result.
    let source = "void shift(unsigned *a, int n) {
        #pragma clang loop vectorize(assume_safety)
        for (int i = 0; i < 100; i++) a[i + n] = a[i] * 3 + 1;
    }";
    let json: Value = serde_json::from_str(&printed(source, &["--emit", "json"])).unwrap();
    for timing in json["timings"].as_array().unwrap() {
        let variant = &json["variants"][timing["variant"].as_u64().unwrap() as usize];
        if variant["kind"] == "scalar" || variant["kind"] == "fixed" && variant["vf"] == 16 {
            let differs = variant["vf"] == 16;
            assert_eq!(timing["differs"], differs, "{variant}");
            assert_eq!(timing["nanoseconds"] == 0.0, differs, "{variant}");
        }
    }
}

#[test]
fn what_cannot_be_measured_gets_the_reason() {
    let body = "for (int i = 0; i < n; i++) a[i]++;";
    let plain = format!("void f(int *a, int n) {{ {body} }}");
    let cases = [
        (
            format!("__global__ void f(int *a, int n) {{ {body} }}"),
            &[][..],
            1,
            "code for a GPU",
        ),
        (
            format!("void g(void); void f(int *a, int n) {{ g(); {body} }}"),
            &[],
            1,
            "it calls `g`",
        ),
        (
            plain.clone(),
            &["--target", "gfx90a"],
            2,
            "this computer cannot run gfx90a",
        ),
        (
            plain.clone(),
            &["--size", "2000000000"],
            1,
            "more than 80 MiB",
        ),
        (plain, &["--emit", "asm"], 2, "except for json"),
    ];
    for (source, arguments, status, reason) in cases {
        let (found, message) = refusal(&source, arguments);
        assert!(
            found == status && message.contains(reason),
            "{found}: {message}"
        );
    }
}

#[test]
fn a_struct_that_arrives_in_parts_is_named_as_in_the_source() {
    let source = "struct span { int *data; long count; };
        void twice(struct span s) { for (long i = 0; i < s.count; i++) s.data[i] *= 2; }";
    let table = printed(source, &[]);
    assert!(table.contains("part 2 of `s` is the size"), "{table}");
}

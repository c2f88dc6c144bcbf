//! Rotating and unrolling loops, and rewriting their counters.

use crate::support::{Outcome, c, ir};

fn with(statements: &str) -> Outcome {
    c(&format!(
        "long f(int *restrict a, int n) {{ {statements} return 0; }}"
    ))
}

#[test]
fn common_loops_get_one_wide_counter_and_an_equality_test() {
    for statements in [
        "for (int i = 0; i < n; i++) a[i] = 1;",
        "for (unsigned i = 0, m = n & 255; i < m; i++) a[i] = 1;",
        "for (short i = 0; i < 100; i++) a[i] = 1;",
        "for (int i = 0, j = 0; i < n; i++) a[j++] = i;",
        "for (int i = 0;; i++) { if (i >= n) break; a[i] = 1; }",
        "for (int i = 0, before = -1; i < n; before = i++) a[i] = before;",
        "int i = 0; again: if (i < n) { a[i++] = 1; goto again; }",
        "int i = 0; while (i < n) { if (a[i]) { i++; continue; } a[i] = 1; i++; }",
    ] {
        with(statements)
            .repeats(1, "phi")
            .repeats(1, "%indvars.iv = phi i64")
            .repeats(1, "%exitcond.not = icmp eq");
    }
}

#[test]
fn a_loop_that_may_start_past_its_bound_keeps_its_test() {
    with("int i = 0; do a[i] = 1; while (++i < n);").repeats(1, "icmp slt i64");
    with("for (int i = 0; i < n; i += 2) a[i] = 1;").repeats(1, "icmp slt i64");
}

#[test]
fn index_arithmetic_is_widened_with_the_counter() {
    with("for (int i = 0; i + 3L < n; i++) a[i + 3L] = 1;").repeats(1, "phi");
    with("for (int i = 0; i < n; i++) a[3 * i + n] = a[n - i];").repeats(0, "ext i32");
    with("for (unsigned i = n & 255; i > 0; i--) a[i - 1] = 1;").repeats(0, "zext");
}

#[test]
fn what_may_wrap_is_not_widened() {
    with("uint8_t at = 200; for (int i = 0; i < n; i++) a[at++] = i;").repeats(1, "phi i8");
    with("for (int i = 0; i < n; i++) a[i + 4u + (n & 1 ? -4 : 0)] = i;").repeats(1, "zext");
}

#[test]
fn only_whole_floating_point_steps_are_counted_in_integers() {
    with("int i = 0; for (float x = 0; x < 50; x++) a[i++] = x;").repeats(0, "phi float");
    with("int i = 0; for (float x = 0; x < 5; x += 0.1f) a[i++] = x;").repeats(1, "phi float");
}

#[test]
fn after_a_loop_its_counter_is_the_bound() {
    with("int i; for (i = 0; i < n; i++) a[i] = 1; return i;").lacks("lcssa");
}

#[test]
fn an_inner_loop_is_unrolled_only_on_request() {
    let nest = |pragma| {
        format!(
            "for (int i = 0; i < n; i++)\n{pragma}\nfor (int c = 0; c < 3; c++) a[3 * i + c] ^= c + 1;"
        )
    };
    with(&nest("#pragma unroll")).repeats(3, "store");
    with(&nest("#pragma clang loop unroll_count(2)")).repeats(1, "store");
    with(&nest("")).repeats(1, "store");
}

#[test]
fn an_outermost_loop_is_unrolled_on_request_if_it_indexes_a_local_array() {
    with(
        "int kept[4];
         #pragma unroll
         for (int i = 0; i < 4; i++) { if (i < n) kept[i] = a[i]; else kept[i] = n; }
         #pragma unroll
         for (int i = 3; i >= 0; i--) { if (kept[i] > 0) a[3 - i] = kept[i]; }",
    )
    .lacks("alloca");
    with("\n#pragma unroll\nfor (int i = 0; i < 4; i++) a[i] += n;").repeats(1, "store");
}

#[test]
fn a_helper_s_restrict_does_not_reach_across_unrolled_iterations() {
    ir(r#"define void @f(ptr %a, i8 %n) noinline optnone {
        entry:
          br label %outer
        outer:
          %i = phi i8 [ 0, %entry ], [ %i.next, %latch ]
          %row = getelementptr i8, ptr %a, i8 %i
          br label %inner
        inner:
          %c = phi i64 [ 0, %outer ], [ %c.next, %inner ]
          %c.next = add i64 %c, 1
          %from = getelementptr i8, ptr %row, i64 %c
          %to = getelementptr i8, ptr %row, i64 %c.next
          call void @llvm.experimental.noalias.scope.decl(metadata !2)
          %old = load i8, ptr %from, !alias.scope !2
          %new = add i8 %old, %i
          store i8 %new, ptr %to, !noalias !2
          %more = icmp ult i64 %c.next, 3
          br i1 %more, label %inner, label %latch, !llvm.loop !0
        latch:
          %i.next = add i8 %i, 1
          %again = icmp ult i8 %i, %n
          br i1 %again, label %outer, label %exit
        exit:
          ret void
        }
        !0 = distinct !{!0, !1}
        !1 = !{!"llvm.loop.unroll.enable"}
        !2 = !{!3}
        !3 = distinct !{!3, !4}
        !4 = distinct !{!4}"#)
    .checked()
    .repeats(3, "store")
    .repeats(1, "!noalias");
}

#[test]
fn a_loop_with_a_second_way_out_is_not_unrolled() {
    with(
        "for (int i = 0; i < n; i++)
         #pragma unroll
         for (int c = 0; c < 3; c++) { if (a[c] < 0) return c; a[3 * i + c] = c; }",
    )
    .repeats(1, "store");
}

#[test]
fn a_follower_outlives_the_overflow_of_its_counter() {
    ir("define i8 @f() noinline optnone {
        entry:
          br label %loop
        loop:
          %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
          %j = phi i8 [ 120, %entry ], [ %j.next, %loop ]
          %before = phi i8 [ 119, %entry ], [ %j, %loop ]
          %j.next = add nsw i8 %j, 1
          %i.next = add i32 %i, 1
          %more = icmp ult i32 %i.next, 9
          br i1 %more, label %loop, label %exit
        exit:
          ret i8 %before
        }")
    .checked();
    with("for (int i = 0, j = 2, before = 0; i < n; i++, before = j, j += 2) a[before] = j;")
        .repeats(0, "ext i32");
}

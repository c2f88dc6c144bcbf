//! The order of the passes.

use crate::inline::Inliner;
use crate::{cfg, dead_code, guards, hoist, inductions, lcssa, loop_simplify, redundancy, rotate, simplify, split};
use vplay_ir::{Function, print, verify};

/// How often promoting locals may uncover more of them, or calls to inline.
const MOST_ROUNDS: usize = 6;

/// Runs `pass`. Debug builds then verify the function.
fn checked<T>(function: &mut Function, name: &str, pass: impl FnOnce(&mut Function) -> T) -> T {
    let result = pass(function);
    if cfg!(debug_assertions) {
        let errors = verify::function(function);
        assert!(errors.is_empty(), "{name} broke the function: {errors:?}\n{}", print::function(function).text);
    }
    result
}

fn clean(function: &mut Function) {
    dead_code::remove_debug_records(function);
    checked(function, "removing unreachable blocks", dead_code::remove_unreachable_blocks);
}

/// Puts the loops of optimized IR in canonical form, and changes nothing else.
pub fn canonicalize(function: &mut Function) {
    clean(function);
    let mut shape = checked(function, "simplifying loops", loop_simplify::run);
    if checked(function, "rotating loops", |function| rotate::run(function, &shape)) {
        shape = checked(function, "simplifying loops", loop_simplify::run);
    }
    checked(function, "closing loops", |function| lcssa::run(function, &shape));
}

/// Gets a helper small, so that its size can be judged and its copies are cheap.
pub fn simplify_helper(function: &mut Function) {
    clean(function);
    promote_locals(function);
    fold(function);
}

/// Returns whether there were any.
fn promote_locals(function: &mut Function) -> bool {
    let mut rounds = 0;
    while rounds < MOST_ROUNDS && checked(function, "promoting locals", split::run) {
        fold(function);
        rounds += 1;
    }
    rounds > 0
}

fn fold(function: &mut Function) {
    checked(function, "simplifying instructions", simplify::run);
    checked(function, "tidying branches", cfg::tidy);
}

/// Removes what is computed twice or not needed, and flattens what that leaves short.
fn reduce(function: &mut Function) {
    checked(function, "reusing values", redundancy::run);
    checked(function, "using guards", guards::propagate);
    dead_code::remove_unused(function);
    checked(function, "simplifying instructions", simplify::run);
    checked(function, "flattening branches", cfg::flatten);
    checked(function, "simplifying instructions", simplify::run);
}

fn hoist_invariants(function: &mut Function) {
    let shape = loop_simplify::run(function);
    checked(function, "hoisting invariants", |function| hoist::run(function, &shape));
}

/// Takes unoptimized IR to about what `clang -O2` hands to its vectorizer.
pub fn optimize(function: &mut Function, inliner: &mut Inliner) {
    clean(function);
    promote_locals(function);
    for _ in 0..MOST_ROUNDS {
        if !checked(function, "inlining", |function| inliner.run(function)) {
            break;
        }
        checked(function, "tidying branches", cfg::tidy);
        fold(function);
        promote_locals(function);
    }
    reduce(function);
    reduce(function);
    // What leaves a header before it is copied needs no PHI.
    hoist_invariants(function);
    let shape = loop_simplify::run(function);
    checked(function, "rotating loops", |function| rotate::run(function, &shape));
    fold(function);
    hoist_invariants(function);
    reduce(function);
    promote_locals(function);
    hoist_invariants(function);
    let shape = loop_simplify::run(function);
    checked(function, "widening counters", |function| inductions::run(function, &shape));
    reduce(function);
    hoist_invariants(function);
    checked(function, "reusing values", redundancy::run);
    dead_code::remove_unused(function);
    checked(function, "simplifying instructions", simplify::run);
    let shape = loop_simplify::run(function);
    checked(function, "sinking", |function| hoist::sink(function, &shape));
    checked(function, "closing loops", |function| lcssa::run(function, &shape));
}

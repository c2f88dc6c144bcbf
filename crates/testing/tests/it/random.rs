//! A few seconds of random loops, and proof that they would show a fault.

use crate::assert_none;
use vplay_engine::Emit;
use vplay_interp::CheckOptions;
use vplay_testing::{Case, Outcome, Settings, features, parse};

fn report(case: &Case, message: &str) -> String {
    let small = case.shrunk(&|case| matches!(case.check(12), Outcome::Fault(_)));
    format!("seed {}: {message}\n{}", case.seed, small.source())
}

#[test]
fn random_loops_keep_their_results() {
    let mut vectorized = 0;
    for case in (0..300).map(|seed| Case::random(seed, None)) {
        match case.check(6) {
            Outcome::Fault(message) => panic!("{}", report(&case, &message)),
            outcome => vectorized += u32::from(outcome == Outcome::Vectorized),
        }
    }
    assert!(vectorized >= 130, "only {vectorized} vector loops ran");
}

/// Settings under which each feature should get its own recipe, and text of the plan that shows that it did.
const EXPECTED: &[(&str, &str, &str)] = &[];

#[test]
fn every_feature_is_vectorized() {
    let plain = features().into_iter().map(|feature| (feature.name, "--target x86-64-v3 --vf 4 --uf 2", "vector loop"));
    let mut missed = Vec::new();
    for (name, options, words) in plain.chain(EXPECTED.iter().copied()) {
        let feature = features().into_iter().find(|feature| feature.name == name).expect(name);
        let settings: Settings = options.parse().unwrap();
        let shows_it = |case: Case| {
            settings.emit(&settings.open(&case.ir()), Emit::Vplan).unwrap().contains(words)
                && match case.check(6) {
                    Outcome::Fault(message) => panic!("{}", report(&case, &message)),
                    outcome => outcome == Outcome::Vectorized,
                }
        };
        if !(0..30).map(|seed| Case::plain(seed, feature, settings)).any(shows_it) {
            missed.push(format!("{name} with {options} never ran a plan with '{words}'"));
        }
    }
    assert_none(&missed);
}

/// A feature, its settings, and an edit of vplay's output that stands for a mistake in vectorizing it.
const PLANTED: &[(&str, &str, &str, &str)] = &[];

fn check_with_edit(case: &Case, old: &str, new: &str) -> Outcome {
    let (ir, settings) = (case.ir(), case.settings);
    let output = settings.emit(&settings.open(&ir), Emit::Vector).unwrap().replace(old, new);
    let options = CheckOptions { width: settings.width(), seed: case.seed, step_limit: 8_000 };
    Outcome::of(&parse(&ir).unwrap(), &parse(&output).expect("an edit that keeps the IR valid"), &options, 12)
}

#[test]
fn planted_faults_are_caught() {
    let mut missed = Vec::new();
    for (name, options, old, new) in PLANTED {
        let feature = features().into_iter().find(|feature| feature.name == *name).expect(name);
        let mut cases = (0..40).map(|seed| Case::plain(seed, feature, options.parse().unwrap()));
        if !cases.any(|case| matches!(check_with_edit(&case, old, new), Outcome::Fault(_))) {
            missed.push(format!("{name}: '{new}' for '{old}'"));
        }
    }
    assert_none(&missed);
}

#[test]
fn a_failing_case_shrinks() {
    let fails = |case: &Case| case.ir().contains("switch");
    let large =
        (0..).map(|seed| Case::random(seed, None)).find(|case| fails(case) && case.ir().lines().count() > 80).unwrap();
    let small = large.shrunk(&fails);
    assert!(fails(&small) && small.ir().lines().count() < 25, "{}", small.ir());
}

//! One generated loop with its settings, and the verdict on vplay's output for it.

use crate::assembly::{self, Generator, Trial};
use crate::generate::{self, Feature, features};
use crate::kernel::Kernel;
use crate::{Settings, llvm, render, shrink};
use std::panic::{AssertUnwindSafe, catch_unwind};
use vplay_engine::Emit;
use vplay_interp::{CheckOptions, Checker, Difference, Random, Reason, Verdict};
use vplay_ir::{Block, Flags, Function, Module};
use vplay_target::Target;

/// What became of a source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The output agrees with the source, and a vector loop ran.
    Vectorized,
    /// The output agrees with the source, but no input reached its vector loop.
    Bypassed,
    /// The output agrees with the source, and has no vector loop.
    Scalar,
    /// No input could be compared, for this reason.
    NotChecked(String),
    /// A panic, invalid IR or a wrong result.
    Fault(String),
}

/// Reads and verifies IR.
///
/// # Errors
/// The first error.
pub fn parse(text: &str) -> Result<Module, String> {
    let (module, diagnostics) = vplay_ir::parse::parse(text);
    let first_error = || {
        diagnostics
            .iter()
            .find(|diagnostic| diagnostic.severity == vplay_ir::Severity::Error)
    };
    module.ok_or_else(|| first_error().map_or_else(String::new, |error| error.message.to_string()))
}

/// The first block of each vector loop.
pub fn vector_bodies(function: &Function) -> Vec<Block> {
    function
        .blocks()
        .filter(|&block| function.block_name(block).contains("vector.body"))
        .collect()
}

impl Outcome {
    /// Compares each function of `after` with that of `before` on `inputs` inputs. A fault in any function decides;
    /// else one that was not checked; else the first with a vector loop.
    pub fn of(before: &Module, after: &Module, options: &CheckOptions, inputs: u32) -> Outcome {
        let mut outcome = Outcome::Scalar;
        for original in &before.functions {
            let Some(function) = after.function(&original.signature.name) else {
                return Outcome::Fault(format!("@{} is missing", original.signature.name));
            };
            let goals = vector_bodies(function);
            let has_vector_loop = !goals.is_empty();
            let mut checker = Checker::new(
                before,
                original,
                function,
                &CheckOptions {
                    goals,
                    ..options.clone()
                },
            );
            checker.run(0..inputs);
            // Most inputs are undefined for some loops, which then need more of them.
            if has_vector_loop && checker.tally().agreed * 2 < inputs {
                checker.run(inputs..inputs * 2);
            }
            let tally = checker.tally();
            let is_bypassed = tally
                .set_aside
                .iter()
                .any(|(obstacle, _)| obstacle.reason == Reason::Bypassed);
            let found = match tally.verdict() {
                Verdict::Different(Difference {
                    input, difference, ..
                }) => {
                    return Outcome::Fault(format!("{difference}\n  on {input}"));
                }
                Verdict::NotChecked { .. } if is_bypassed => Outcome::Bypassed,
                Verdict::NotChecked { reason } => Outcome::NotChecked(reason),
                Verdict::Equal { .. } if has_vector_loop => Outcome::Vectorized,
                Verdict::Equal { .. } => Outcome::Scalar,
            };
            if outcome == Outcome::Scalar || matches!(found, Outcome::NotChecked(_)) {
                outcome = found;
            }
        }
        outcome
    }
}

/// Runs vplay on C or IR, verifies what it prints, and compares that with the source as parsed.
pub fn check_source(source: &str, settings: &Settings, seed: u64, inputs: u32) -> Outcome {
    let attempt = || -> Result<Outcome, String> {
        let program = settings.open(source);
        let before = match program.info().language {
            // The interpreter cannot tell which loads a call of the device library stands for.
            _ if program
                .info()
                .diagnostics
                .iter()
                .any(|note| note.code == "library-calls") =>
            {
                let mut unchanged = vplay_engine::Options::default();
                unchanged.no_vectorize = true;
                parse(
                    &program
                        .emit_module(&unchanged, Emit::Ir)
                        .map_err(|error| error.message)?,
                )
            }
            // IR that names no machine gets its sizes and alignments from the one that vplay assumes.
            vplay_engine::Language::Llvm
                if ["target datalayout", "target triple"]
                    .iter()
                    .any(|it| source.contains(it)) =>
            {
                parse(source)
            }
            _ => parse(&settings.emit(&program, Emit::Parsed)?),
        };
        let before = before.map_err(|error| format!("the source is invalid: {error}"))?;
        let after = parse(&settings.emit(&program, Emit::Sliced)?)
            .map_err(|error| format!("the output is invalid: {error}"))?;
        Ok(Outcome::of(
            &before,
            &after,
            &settings.check_options(seed),
            inputs,
        ))
    };
    catch_panic(attempt)
        .flatten()
        .unwrap_or_else(Outcome::Fault)
}

/// Runs `work`, and gives a panic's message as an error.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        format!("panic: {}", message.unwrap_or("with no message"))
    })
}

/// A generated function, and how to vectorize it.
#[derive(Clone, Debug)]
pub struct Case {
    /// What it was generated from; also picks the checker's inputs.
    pub seed: u64,
    /// The kinds of loop that it combines.
    pub features: Vec<&'static Feature>,
    /// How to vectorize it.
    pub settings: Settings,
    /// Whether it is written in C, where C can spell it.
    pub prefers_c: bool,
    /// Whether its IR first goes through `opt -O2`, without vectorization, for the shapes that compilers leave.
    pub is_optimized: bool,
    pub(crate) kernel: Kernel,
}

impl Case {
    /// Any loop under any settings; with `first` among its features, if given.
    pub fn random(seed: u64, first: Option<&'static Feature>) -> Case {
        Case::generate(seed, first, None)
    }

    /// As [`Case::random`], for one of the GPUs that vplay makes assembly for.
    pub fn random_for_assembly(seed: u64, first: Option<&'static Feature>) -> Case {
        Case::generate(seed, first, Some(assembly::gpus()[seed as usize % 3]))
    }

    fn generate(seed: u64, first: Option<&'static Feature>, target: Option<Target>) -> Case {
        let (mut random, all) = (Random::new(seed), features());
        let mut features: Vec<_> = (0..random.pick(&[1, 1, 1, 2, 2, 3]))
            .map(|_| random.pick(&all))
            .collect();
        features[0] = first.unwrap_or(features[0]);
        let (mut settings, prefers_c, is_wild) = (
            Settings::random(&mut random, target),
            random.one_in(6),
            !random.one_in(5),
        );
        let kernel = generate::kernel(random, &features, is_wild, settings.target.is_gpu());
        settings.fast_math = prefers_c && kernel.math.contains(Flags::REASSOC);
        Case {
            seed,
            features,
            settings,
            prefers_c,
            is_optimized: false,
            kernel,
        }
    }

    /// A loop with one feature, and nothing else that could keep it scalar.
    pub fn plain(seed: u64, feature: &'static Feature, settings: Settings) -> Case {
        let kernel = generate::kernel(
            Random::new(seed),
            &[feature],
            false,
            settings.target.is_gpu(),
        );
        Case {
            seed,
            features: vec![feature],
            settings,
            prefers_c: false,
            is_optimized: false,
            kernel,
        }
    }

    /// Its IR form.
    pub fn ir(&self) -> String {
        let mut ir = render::ir::render(&self.kernel, self.settings.target);
        if self.is_optimized {
            let flags = "-S -O2 -opt-disable=loop-vectorize,slp-vectorizer,loop-idiom -disable-loop-unrolling";
            ir = llvm::filter("opt", flags, &ir).expect("LLVM accepts a generated loop");
        }
        format!(
            "; vplay {}\n; Inputs from seed {}\n{ir}",
            self.settings, self.seed
        )
    }

    /// Its source, with the command's options on the first line.
    pub fn source(&self) -> String {
        let c = (self.prefers_c && !self.is_optimized)
            .then(|| render::c::render(&self.kernel))
            .flatten();
        c.map_or_else(
            || self.ir(),
            |c| {
                format!(
                    "// vplay {}\n// Inputs from seed {}\n{c}",
                    self.settings, self.seed
                )
            },
        )
    }

    /// Runs vplay on it, and checks the output on `inputs` inputs.
    pub fn check(&self, inputs: u32) -> Outcome {
        check_source(&self.source(), &self.settings, self.seed, inputs)
    }

    /// How its assembly is checked. Every other loop becomes a kernel.
    pub fn assembly_trial(&self, generator: Generator, inputs: u32) -> Trial {
        Trial {
            generator,
            settings: self.settings,
            as_kernels: self.seed % 2 == 1,
            seed: self.seed,
            inputs,
        }
    }

    /// Runs vplay on it, and compares the output with its assembly on `inputs` inputs.
    pub fn check_assembly(&self, generator: Generator, inputs: u32) -> Outcome {
        let outcomes = self.assembly_trial(generator, inputs).check(&self.source());
        let weight = |outcome: &Outcome| match outcome {
            Outcome::Scalar => 0,
            Outcome::Bypassed => 1,
            Outcome::Vectorized => 2,
            Outcome::NotChecked(_) => 3,
            Outcome::Fault(_) => 4,
        };
        let gravest = outcomes.into_iter().map(|named| named.1).max_by_key(weight);
        gravest.expect("a generated source has a function")
    }

    /// Runs LLVM's vectorizer on its IR form in place of vplay, and checks that output.
    pub fn check_opt(&self, inputs: u32) -> Outcome {
        let (ir, options) = (self.ir(), self.settings.check_options(self.seed));
        let modules = llvm::filter("opt", &self.settings.opt_flags(), &ir)
            .and_then(|output| Ok((parse(&ir)?, parse(&output)?)));
        modules.map_or_else(Outcome::Fault, |(before, after)| {
            Outcome::of(&before, &after, &options, inputs)
        })
    }

    /// A smaller case for which `fails` still holds.
    pub fn shrunk(&self, fails: &dyn Fn(&Case) -> bool) -> Case {
        shrink::shrink(self.clone(), fails)
    }
}

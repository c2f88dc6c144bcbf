//! Compares a function before and after a transformation.

mod describe;
mod trial;

use crate::code::Program;
use crate::compile;
use crate::inputs::Input;
use crate::machine::Machine;
use crate::parameters::{Parameter, parameters};
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;
use describe::describe;
use trial::{Outcome, Trial};
use vplay_ir::{Block, Entity, Flags, Function, Intrinsic, Module};

/// How to choose inputs.
#[derive(Clone, Debug)]
pub struct CheckOptions {
    /// VF × UF, with `vscale` taken as 1. Trip counts are chosen around its multiples.
    pub width: u32,
    /// Selects another sequence of inputs.
    pub seed: u64,
    /// How many instructions the original may run on one input, besides 1,000 for each lane of `width`.
    pub step_limit: u64,
}

impl Default for CheckOptions {
    fn default() -> CheckOptions {
        CheckOptions { width: 8, seed: 0, step_limit: 200_000 }
    }
}

/// How two functions compare.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// They agree on every input that could be compared.
    Equal {
        /// How many those are. Inputs on which the original is undefined or too slow do not count.
        inputs: u32,
    },
    /// They disagree.
    Different {
        /// The number of the input.
        index: u32,
        /// Its arguments and the start of each array.
        input: String,
        /// What the second function does wrong.
        difference: String,
    },
    /// No input could be compared.
    NotChecked {
        /// Why.
        reason: String,
    },
}

/// Compares `after` with `before` on the inputs with these numbers. Both call the functions of `module`.
pub fn check(
    module: &Module,
    before: &Function,
    after: &Function,
    options: &CheckOptions,
    inputs: Range<u32>,
) -> Verdict {
    let mut checker = Checker::new(module, before, after, options);
    checker.run(inputs);
    checker.verdict()
}

/// Both functions, compiled for one `vscale`.
struct Build<'a> {
    program: Program<'a>,
    parameters: Vec<Parameter>,
    machine: Machine,
}

/// A comparison that runs a few inputs at a time. Each input depends only on its number and the options.
pub struct Checker<'a> {
    builds: Vec<Build<'a>>,
    options: CheckOptions,
    /// All fast-math flags that the original has.
    fast_math: Flags,
    agreed: u32,
    /// Why the first input that does not count was set aside.
    obstacle: Option<String>,
    /// A verdict that more inputs cannot change.
    settled: Option<Verdict>,
}

/// Whether these flags call for small whole numbers as floating-point inputs.
pub(crate) fn has_tame_floats(fast_math: Flags) -> bool {
    fast_math.intersects(Flags::REASSOC | Flags::NNAN | Flags::NINF)
}

pub(crate) fn fast_math_flags(function: &Function) -> Flags {
    let promised = function.signature.promised_flags();
    function.all_instructions().fold(promised, |all, value| all | function[value].flags.fast_math())
}

/// The values of `vscale` to try: 1, 2 and 4, as far as the function's `vscale_range` allows.
fn vscales(function: &Function) -> Vec<u32> {
    let is_scalable = function.all_instructions().any(|value| {
        function[value].ty.lanes.is_some_and(|lanes| lanes.scalable)
            || function[value].op.intrinsic() == Some(Intrinsic::VScale)
    });
    let range = function.signature.attributes.get("vscale_range").unwrap_or("1,0");
    let mut bounds = range.split(',').map(|bound| bound.trim().parse().unwrap_or(0));
    let least: u32 = bounds.next().unwrap_or(1).clamp(1, 16);
    let most = bounds.next().map_or(least, |most| if most == 0 { 4 } else { most.min(4) }).max(least);
    [least, least * 2, least * 4]
        .into_iter()
        .filter(|&vscale| vscale == least || is_scalable && vscale <= most)
        .collect()
}

impl<'a> Checker<'a> {
    /// Prepares to compare `after` with `before`. Both call the functions of `module`.
    pub fn new(module: &'a Module, before: &'a Function, after: &'a Function, options: &CheckOptions) -> Checker<'a> {
        let mut checker = Checker {
            builds: Vec::new(),
            options: options.clone(),
            fast_math: Flags::NONE,
            agreed: 0,
            obstacle: None,
            settled: None,
        };
        let types = |function: &'a Function| {
            function.signature.parameters.iter().map(|parameter| parameter.ty).chain([function.signature.result])
        };
        if !types(before).eq(types(after)) {
            checker.settled = Some(Verdict::NotChecked { reason: "the two functions have different types".into() });
            return checker;
        }
        checker.fast_math = fast_math_flags(before);
        for vscale in vscales(after) {
            match compile::program(module, &[before, after], vscale) {
                Ok(program) => checker.builds.push(Build {
                    parameters: parameters(&program),
                    machine: Machine::new(&program),
                    program,
                }),
                Err(reason) => checker.settled = Some(Verdict::NotChecked { reason }),
            }
        }
        checker
    }

    /// Tries the inputs with these numbers, up to the first difference.
    pub fn run(&mut self, inputs: Range<u32>) {
        for index in inputs {
            if self.settled.is_some() {
                return;
            }
            // Not `index` alone, which also decides whether pointers overlap.
            let which = (index + index / 3) as usize % self.builds.len();
            let Build { program, parameters, machine } = &mut self.builds[which];
            let width = self.options.width.clamp(1, 1 << 12) * program.vscale;
            let input = Input::generate(parameters, self.options.seed, index, width, has_tame_floats(self.fast_math));
            let mut trial = Trial::new(program, parameters, machine, &input, self.fast_math);
            match trial.run(self.options.step_limit.saturating_add(1000 * u64::from(width)), width) {
                Outcome::Agreed => self.agreed += 1,
                Outcome::SetAside(reason) => self.obstacle = self.obstacle.take().or(Some(reason)),
                Outcome::Unsupported(reason) => self.settled = Some(Verdict::NotChecked { reason }),
                Outcome::Differed(difference) => {
                    let input = describe(&input, parameters, &mut machine.memory, program.vscale);
                    self.settled = Some(Verdict::Different { index, input, difference });
                }
            }
        }
    }

    /// The verdict on the inputs tried so far.
    pub fn verdict(&self) -> Verdict {
        self.settled.clone().unwrap_or_else(|| match self.agreed {
            0 => Verdict::NotChecked { reason: self.obstacle.clone().unwrap_or_else(|| "no input was tried".into()) },
            inputs => Verdict::Equal { inputs },
        })
    }

    /// Whether any input so far made the second function branch to `block`.
    pub fn has_run(&self, block: Block) -> bool {
        self.builds.iter().any(|build| build.machine.visited[1].get(block.index()) == Some(&true))
    }
}

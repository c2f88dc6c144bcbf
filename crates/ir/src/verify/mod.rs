//! Checks that a function is well formed, so that no pass has to.

mod intrinsics;
mod types;

use crate::print::{self, Names};
use crate::{
    Arrange, Block, Cfg, Diagnostic, Dominators, Entity, Function, Op, SideTable, Span, Value,
};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use smallvec::SmallVec;

pub(crate) use intrinsics::has_arity;
pub use types::{Operand, check_operation};

/// One fault often causes many, so the list stops here.
pub(crate) const MAX_ERRORS: usize = 20;
/// How much of an instruction a message quotes.
const MAX_QUOTE: usize = 160;

/// What is wrong with `function`: its types, operands, terminators, PHI edges, dominance and lists of users.
pub fn function(function: &Function) -> Vec<Diagnostic> {
    let mut verifier = Verifier {
        function,
        names: None,
        errors: Vec::new(),
    };
    verifier.check_blocks();
    // The remaining checks walk the edges.
    if verifier.errors.is_empty() {
        let cfg = Cfg::of(function);
        verifier.check_instructions();
        verifier.check_edges(&cfg);
        verifier.check_dominance(&cfg);
        verifier.check_users();
    }
    verifier.errors
}

struct Verifier<'f> {
    function: &'f Function,
    names: Option<Names>,
    errors: Vec<Diagnostic>,
}

impl Verifier<'_> {
    fn names(&mut self) -> &Names {
        self.names.get_or_insert_with(|| Names::of(self.function))
    }

    fn report(&mut self, span: Span, message: String) {
        if self.errors.len() < MAX_ERRORS {
            let span = if span.is_none() {
                self.function.signature.span
            } else {
                span
            };
            self.errors
                .push(Diagnostic::error("invalid-ir", span, message));
        }
    }

    fn fail(&mut self, value: Value, problem: &str) {
        if self.errors.len() < MAX_ERRORS {
            let (function, mut quote) = (self.function, String::new());
            print::instruction(&mut quote, function, self.names(), value);
            let line = quote.lines().next().unwrap_or_default();
            let shown = &line[..line.floor_char_boundary(MAX_QUOTE)];
            let ellipsis = if shown.len() < quote.len() { "…" } else { "" };
            self.report(
                function[value].origin.span,
                format!("{problem}: `{shown}{ellipsis}`"),
            );
        }
    }

    fn check_blocks(&mut self) {
        let function = self.function;
        if function.blocks().next().is_none() {
            self.report(Span::NONE, "a function needs at least one block".into());
        }
        for block in function.blocks() {
            let last = function.instructions(block).next_back();
            if function.terminator(block).is_none() {
                let message = format!(
                    "block {} must end with a terminator such as `br`",
                    self.names().block(block)
                );
                self.report(
                    last.map_or(Span::NONE, |last| function[last].origin.span),
                    message,
                );
            }
            let (mut is_past_phis, mut is_past_pad) = (false, false);
            for value in function.instructions(block) {
                let op = &function[value].op;
                if op.is_terminator() && Some(value) != last {
                    self.fail(
                        value,
                        "a terminator must be the last instruction of its block",
                    );
                } else if op.is_phi() && is_past_phis {
                    self.fail(value, "PHIs must come first in their block");
                } else if op.is_exception_pad() && is_past_pad {
                    self.fail(value, "only PHIs may come before an exception pad");
                }
                is_past_phis |= !op.is_phi();
                is_past_pad |= !op.is_phi() && !op.is_debug_record();
                let exists = |block: &Block| {
                    block.index() < function.block_count() && function.has_block(*block)
                };
                if !function[value].blocks.iter().all(exists) {
                    self.fail(value, "the instruction names a block that was erased");
                }
            }
        }
    }

    fn check_instructions(&mut self) {
        let function = self.function;
        let mut operands = SmallVec::<[Operand; 8]>::new();
        for value in function.all_instructions() {
            let instruction = &function[value];
            operands.clear();
            for &operand in instruction.operands() {
                operands.push(Operand {
                    ty: function[operand].ty,
                    constant: function.as_constant(operand),
                });
            }
            if let Err(problem) = types::check_instruction(function, instruction, &operands) {
                self.fail(value, problem);
            }
        }
    }

    fn check_edges(&mut self, cfg: &Cfg) {
        let function = self.function;
        // An edge is its block's index above its value's, so that sorting brings those from one block together.
        let (mut predecessors, mut edges) = (Vec::new(), Vec::new());
        for block in function.blocks() {
            let is_pad = function
                .first_non_phi(block)
                .is_some_and(|first| function[first].op.is_exception_pad());
            for terminator in cfg
                .predecessors(block)
                .iter()
                .filter_map(|&from| function.terminator(from))
            {
                let unwinds = matches!(function[terminator].op, Op::Invoke(_))
                    && function[terminator].blocks.first() != Some(&block);
                if block == function.entry() {
                    self.fail(terminator, "nothing may branch to the entry block");
                } else if is_pad != unwinds && !matches!(function[terminator].op, Op::Opaque(_)) {
                    self.fail(
                        terminator,
                        "unwind edges, and no others, must lead to an exception pad",
                    );
                }
            }
            predecessors.clear();
            predecessors.extend(
                cfg.predecessors(block)
                    .iter()
                    .map(|from| from.index() as u64),
            );
            predecessors.arrange();
            for phi in function.phis(block) {
                edges.clear();
                edges.extend(
                    function
                        .incoming(phi)
                        .map(|(from, value)| (from.index() as u64) << 32 | value.index() as u64),
                );
                edges.arrange();
                if !edges
                    .iter()
                    .map(|edge| edge >> 32)
                    .eq(predecessors.iter().copied())
                {
                    self.fail_phi(phi, cfg.predecessors(block));
                } else if edges
                    .windows(2)
                    .any(|pair| pair[0] >> 32 == pair[1] >> 32 && pair[0] != pair[1])
                {
                    self.fail(
                        phi,
                        "a PHI must receive the same value on all edges from one block",
                    );
                }
            }
        }
    }

    fn fail_phi(&mut self, phi: Value, predecessors: &[Block]) {
        let mut problem = String::from("a PHI needs one entry for each edge into its block (");
        problem.push_str(if predecessors.is_empty() {
            "there are none"
        } else {
            "from "
        });
        for (position, &block) in predecessors.iter().take(8).enumerate() {
            problem.extend([
                if position == 0 { "" } else { ", " },
                self.names().block(block),
            ]);
        }
        problem.push_str(if predecessors.len() > 8 {
            ", …)"
        } else {
            ")"
        });
        self.fail(phi, &problem);
    }

    fn check_dominance(&mut self, cfg: &Cfg) {
        let function = self.function;
        let dominators = Dominators::of(function);
        let mut is_passed = SideTable::<Value, bool>::default();
        // The result of an `invoke` exists only along its first edge.
        let mut invoke_reaches = SideTable::<Value, Option<Block>>::default();
        for invoke in function
            .blocks()
            .filter_map(|block| function.terminator(block))
        {
            if let (Op::Invoke(_), Some(&normal)) =
                (&function[invoke].op, function[invoke].blocks.first())
            {
                let is_only_way_in = cfg.predecessors(normal).iter().all(|&from| {
                    function.block_of(invoke) == Some(from) || dominators.dominates(normal, from)
                });
                invoke_reaches[invoke] = is_only_way_in.then_some(normal);
            }
        }
        for block in function.blocks() {
            for user in function.instructions(block) {
                let instruction = &function[user];
                // A debug record only describes its operands.
                let operands = if instruction.op.is_debug_record() {
                    &[]
                } else {
                    instruction.operands()
                };
                for (position, &operand) in operands.iter().enumerate() {
                    let Some(home) = function.block_of(operand) else {
                        if !function.is_available(operand) {
                            self.fail(user, "an operand was erased");
                        }
                        continue;
                    };
                    let edge = instruction
                        .blocks
                        .get(position)
                        .copied()
                        .filter(|_| instruction.op.is_phi());
                    let place = edge.unwrap_or(block);
                    let dominates = if matches!(function[operand].op, Op::Invoke(_)) {
                        edge == Some(home) && function[operand].blocks.first() == Some(&block)
                            || invoke_reaches[operand]
                                .is_some_and(|normal| dominators.dominates(normal, place))
                    } else if home == place {
                        edge.is_some() || is_passed[operand]
                    } else {
                        dominators.dominates(home, place)
                    };
                    if !dominates && dominators.is_reachable(place) {
                        self.fail_dominance(user, operand);
                    }
                }
                is_passed[user] = true;
            }
        }
    }

    fn fail_dominance(&mut self, user: Value, operand: Value) {
        let (problem, before) = (
            format!("{} does not dominate this use", self.names().value(operand)),
            self.errors.len(),
        );
        self.fail(user, &problem);
        let span = self.function[operand].origin.span;
        if self.errors.len() > before && !span.is_none() {
            let labelled = self
                .errors
                .pop()
                .map(|error| error.with_label(span, "it is defined here"));
            self.errors.extend(labelled);
        }
    }

    /// Compares each list of users with the operands through an order-free checksum, which keeps the check linear.
    fn check_users(&mut self) {
        let function = self.function;
        let weight = |user: Value| {
            (user.index() as u64 + 1)
                .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                .rotate_left(29)
                | 1
        };
        let mut expected = alloc::vec![0_u64; function.value_count()];
        for user in function.all_instructions() {
            for operand in function.operands(user) {
                expected[operand.index()] = expected[operand.index()].wrapping_add(weight(user));
            }
        }
        for value in function.arguments().chain(function.all_instructions()) {
            let listed = function
                .users(value)
                .iter()
                .fold(0_u64, |sum, &user| sum.wrapping_add(weight(user)));
            if listed != expected[value.index()] {
                self.fail(
                    value,
                    "the value's list of users is wrong, or one of them is in no block",
                );
            }
        }
    }
}

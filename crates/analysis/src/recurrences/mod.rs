//! Header PHIs that are no inductions: reductions, selections, scans and fixed-order recurrences.
//!
//! ```text
//! sum += a[i]                         a reduction
//! if (a[i] < 0) last = i              a selection
//! sum += a[i]; b[i] = sum             a scan: the loop looks at the running value
//! b[i] = a[i] - prev; prev = a[i]     a fixed-order recurrence
//! ```
//!
//! All start from the PHI's *chain*: the instructions between it and the value that it receives
//! over the back edge. Its *observers* are the other instructions that see a value of the chain.
//! Without observers only the final value matters, so lanes may get there in their own way.

mod capped;
mod chain;
mod cursor;
mod extreme;
mod fixed_order;
mod reduction;
mod selection;

pub use chain::{Link, Narrowing, Step, Weight, final_narrowing};
pub use cursor::Cursor;
pub use extreme::Extreme;
pub use reduction::Reduction;

use crate::analyses::Analyses;
use crate::beyond::Beyond;
use crate::loops::LoopAnalysis;
use alloc::vec::Vec;
use vplay_ir::{Block, Combiner, Function, HashSet, Intrinsic, LoopId, Op, ScanKind, Value};

/// What a header PHI carries from one iteration to the next.
#[derive(Clone, Debug)]
pub enum RecurrenceKind {
    /// A value of the iteration before, which does not depend on the PHI.
    FixedOrder,
    /// A total that nothing in the loop looks at.
    Reduction(Reduction),
    /// Its start, unless some iteration assigned this invariant value.
    AnyOf(Value),
    /// The last value assigned from an induction that never wraps and never equals the combiner's
    /// identity, and that induction.
    FindIndex(Combiner, Value),
    /// The last value assigned.
    LastValue,
    /// The best value so far.
    Extreme(Extreme),
    /// A value assigned whenever an [`Extreme`] improves.
    Follower,
    /// A value that the loop looks at, or whose update is no plain reduction.
    Scan(ScanKind, Option<Cursor>),
}

/// A header PHI that is no induction.
#[derive(Clone, Debug)]
pub struct Recurrence {
    /// The PHI.
    pub phi: Value,
    /// What it receives over the back edge.
    pub next: Value,
    /// The instructions between the two, each after its operands. Of an extreme and its followers,
    /// only the witness has any.
    pub chain: Vec<Link>,
    /// What it carries.
    pub kind: RecurrenceKind,
    /// Why LLVM 22 would not take it, on any target.
    pub beyond_llvm: Option<Beyond>,
}

/// A header PHI that lanes cannot compute side by side.
#[derive(Clone, Copy, Debug)]
pub struct Unrecognized {
    /// The PHI.
    pub phi: Value,
    /// The instruction that rules it out.
    pub culprit: Value,
    /// Whether permission to reassociate floating-point arithmetic would help.
    pub is_strict_float: bool,
    /// If the culprit stores the value to one place in each iteration: another access that may touch that place.
    pub rival: Option<Value>,
}

/// The loop whose PHIs are being classified.
struct Classifier<'a> {
    function: &'a Function,
    analyses: &'a Analyses,
    id: LoopId,
    header: Block,
    latch: Block,
    /// The exit block that the vector loop leaves to. The scalar loop takes every other exit
    /// itself.
    vector_exit: Option<Block>,
}

impl Classifier<'_> {
    fn defines(&self, value: Value) -> bool {
        self.analyses.loops.defines(self.function, self.id, value)
    }

    fn is_header_phi(&self, value: Value) -> bool {
        self.function[value].op.is_phi() && self.function.block_of(value) == Some(self.header)
    }

    fn users_inside(&self, value: Value) -> impl Iterator<Item = Value> {
        self.function
            .users(value)
            .iter()
            .copied()
            .filter(|&user| self.defines(user))
    }

    fn is_live_out(&self, value: Value) -> bool {
        self.function.users(value).iter().any(|&user| {
            self.function.block_of(user) == self.vector_exit
                && self.function.incoming_from(user, self.latch) == Some(value)
        })
    }

    fn next_of(&self, phi: Value) -> Value {
        self.function.incoming_from(phi, self.latch).unwrap_or(phi)
    }

    /// The instructions that see a running value of the chain; a value that leaves the loop too
    /// early stands for itself.
    fn observers(&self, phi: Value, chain: &[Link]) -> Vec<Value> {
        let members: HashSet<Value> = chain.iter().map(|link| link.value).chain([phi]).collect();
        let mut observers = Vec::new();
        for value in chain.iter().map(|link| link.value).chain([phi]) {
            observers.extend(
                self.users_inside(value)
                    .filter(|user| !members.contains(user)),
            );
            if value != self.next_of(phi) && self.is_live_out(value) {
                observers.push(value);
            }
        }
        observers
    }

    /// Finds the cheapest kind that fits `phi`.
    fn classify(
        &self,
        phi: Value,
        analysis: &mut LoopAnalysis,
    ) -> Result<Recurrence, Unrecognized> {
        let next = self.next_of(phi);
        let ty = self.function[phi].ty;
        let found = |chain, kind, beyond_llvm| {
            Ok(Recurrence {
                phi,
                next,
                chain,
                kind,
                beyond_llvm,
            })
        };
        let chain = self.chain(phi).map_err(|culprit| Unrecognized {
            phi,
            culprit,
            is_strict_float: false,
            rival: None,
        })?;
        if next == phi {
            return found(chain, RecurrenceKind::LastValue, Some(Beyond::LastValue));
        }
        // The next value does not depend on the PHI.
        if chain.is_empty() {
            return Ok(self.fixed_order(phi));
        }
        let observers = self.observers(phi, &chain);
        // A chain of merges only ever keeps the value or replaces it.
        if chain
            .iter()
            .all(|link| matches!(link.step, Step::Merge { .. }))
        {
            if !observers.is_empty() {
                return found(
                    chain,
                    RecurrenceKind::Scan(ScanKind::Assign, None),
                    Some(Beyond::Scan),
                );
            }
            let kind = self.selection(phi, &chain, analysis);
            let is_one_select =
                matches!(chain[..], [only] if self.function[only.value].op == Op::Select);
            let step = match kind {
                RecurrenceKind::LastValue => Some(Beyond::LastValue),
                _ => (!is_one_select).then_some(Beyond::BranchingSelection),
            };
            return found(chain, kind, step);
        }
        let mut reduction = self.reduction(phi, &chain, &observers, analysis);
        if reduction.is_none() && observers.is_empty() {
            reduction = self.capped_sum(phi, &chain, analysis);
        }
        if let Some(reduction) = reduction {
            let step = self.reduction_beyond_llvm(&reduction, &chain);
            return found(chain, RecurrenceKind::Reduction(reduction), step);
        }
        if let Some(kind) = self.scan_kind(phi, &chain) {
            let cursor = self.cursor(phi, &chain, &observers, analysis);
            let step = match (kind, &cursor) {
                (_, Some(_)) => Beyond::Cursor,
                (ScanKind::Linear, None) => Beyond::LinearScan,
                (ScanKind::Combine(_) | ScanKind::Assign, None) => Beyond::Scan,
            };
            return found(chain, RecurrenceKind::Scan(kind, cursor), Some(step));
        }
        let is_strict_float =
            ty.is_float() && observers.is_empty() && chain::common_combiner(&chain).is_some();
        Err(Unrecognized {
            phi,
            culprit: observers.first().copied().unwrap_or(next),
            is_strict_float,
            rival: self.rival_of_total(phi, &observers, analysis),
        })
    }

    fn reduction_beyond_llvm(&self, reduction: &Reduction, chain: &[Link]) -> Option<Beyond> {
        let has_merges = chain
            .iter()
            .any(|link| matches!(link.step, Step::Merge { .. }));
        let has_selects = chain
            .iter()
            .any(|link| self.function[link.value].op == Op::Select);
        let combiner = reduction.combiner;
        if reduction.is_ordered && chain.len() > 1 {
            Some(Beyond::ConditionalStrictSum)
        } else if combiner == Combiner::Intrinsic(Intrinsic::UAddSat) {
            Some(Beyond::SaturatingSum)
        } else if combiner.prefers_greater().is_some() && has_merges && has_selects {
            Some(Beyond::ConditionalExtremum)
        } else if matches!(combiner, Combiner::Binary(_)) && has_selects && !has_merges {
            Some(Beyond::ShortCircuitReduction)
        } else if final_narrowing(chain).is_some() && reduction.narrowing.is_some() {
            Some(Beyond::NarrowedTotal)
        } else {
            None
        }
    }

    /// The scan that computes every running value of `phi`. Its steps must be exactly associative.
    fn scan_kind(&self, phi: Value, chain: &[Link]) -> Option<ScanKind> {
        let ty = self.function[phi].ty;
        let kept_bits = chain::fewest_kept_bits(chain);
        if kept_bits.is_some_and(|bits| Some(bits) < ty.int_bits())
            && final_narrowing(chain).is_none()
        {
            return None;
        }
        match chain::common_combiner(chain) {
            Some(combiner @ Combiner::Pick(_)) => Some(ScanKind::Combine(combiner)),
            _ if ty.is_float() => None,
            Some(combiner) if kept_bits.is_none() || matches!(combiner, Combiner::Binary(_)) => {
                Some(ScanKind::Combine(combiner))
            }
            _ => (ty.is_int() && chain.iter().all(|link| link.is_linear(self.function)))
                .then_some(ScanKind::Linear),
        }
    }
}

/// Classifies the header PHIs of the loop `id` that are no inductions.
pub fn find_recurrences(
    function: &Function,
    analyses: &Analyses,
    id: LoopId,
    analysis: &mut LoopAnalysis,
    vector_exit: Option<Block>,
) -> Result<Vec<Recurrence>, Unrecognized> {
    let header = analyses.loops[id].header;
    let latch = analyses.loops[id].latch().unwrap_or(header);
    let classifier = Classifier {
        function,
        analyses,
        id,
        header,
        latch,
        vector_exit,
    };
    let phis: Vec<Value> = function
        .phis(header)
        .filter(|&phi| analysis.induction(phi).is_none())
        .collect();
    // An argmax spans several PHIs, so those are found before each is looked at by itself.
    let extremes: Vec<(Value, Extreme)> = phis
        .iter()
        .filter_map(|&phi| Some((phi, classifier.extreme(phi)?)))
        .collect();
    let classify = |phi| {
        let kind = match extremes
            .iter()
            .find(|(best, extreme)| *best == phi || extreme.followers.contains(&phi))
        {
            Some((best, extreme)) if *best == phi => RecurrenceKind::Extreme(extreme.clone()),
            Some(_) => RecurrenceKind::Follower,
            None => return classifier.classify(phi, analysis),
        };
        let next = classifier.next_of(phi);
        let is_witness = extremes.iter().any(|found| found.1.witness == phi);
        let mut chain = Vec::new();
        if is_witness {
            chain.push(Link {
                value: next,
                step: Step::Merge { assigns: true },
            });
        }
        // LLVM takes only the last index of an integer's extreme.
        let is_new = |extreme: &Extreme| {
            !(extreme.last_wins && extreme.followers.len() == 1 && function[phi].ty.is_int())
        };
        let beyond_llvm = matches!(&kind, RecurrenceKind::Extreme(extreme) if is_new(extreme))
            .then_some(Beyond::Extreme);
        Ok(Recurrence {
            phi,
            next,
            chain,
            kind,
            beyond_llvm,
        })
    };
    phis.iter().copied().map(classify).collect()
}

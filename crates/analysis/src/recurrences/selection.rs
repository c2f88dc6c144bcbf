//! PHIs that keep their value unless an iteration assigns another.
//!
//! ```text
//! if (c) x = 1          any-of: did any lane assign?
//! if (c) x = i          find-index: the greatest i that any lane assigned
//! if (c) x = a[i]       last value: each lane also remembers when it assigned
//! ```
//!
//! Nothing in the loop reads `x`, so only the last assignment matters.

use super::{Classifier, Link, RecurrenceKind};
use crate::loops::LoopAnalysis;
use alloc::vec::Vec;
use vplay_ir::{Combiner, Intrinsic, Op, Value};

impl Classifier<'_> {
    /// The cheapest way to find the last assignment of a chain of merges.
    pub(super) fn selection(
        &self,
        phi: Value,
        chain: &[Link],
        analysis: &mut LoopAnalysis,
    ) -> RecurrenceKind {
        let choices = chain.iter().flat_map(|link| {
            let merge = &self.function[link.value];
            &merge.operands()[usize::from(merge.op == Op::Select)..]
        });
        let is_assigned =
            |choice: &Value| *choice != phi && chain.iter().all(|link| link.value != *choice);
        let mut assigned: Vec<Value> = choices.copied().filter(is_assigned).collect();
        assigned.dedup();
        match assigned[..] {
            [value] if !self.defines(value) => RecurrenceKind::AnyOf(value),
            [value] => self
                .ranking(value, analysis)
                .map_or(RecurrenceKind::LastValue, |combiner| {
                    RecurrenceKind::FindIndex(combiner, value)
                }),
            _ => RecurrenceKind::LastValue,
        }
    }

    /// The minimum or maximum that prefers later values of `index`, and whose identity is free to
    /// mean "none".
    fn ranking(&self, index: Value, analysis: &mut LoopAnalysis) -> Option<Combiner> {
        let bits = self.function[index]
            .ty
            .int_bits()
            .filter(|&bits| bits <= 64)?;
        let backedges = i128::from(analysis.count.as_ref()?.max_backedges);
        let evolution = analysis.scev.of(self.function, index);
        let (start, step) = analysis.scev.as_recurrence(evolution)?;
        let step = i128::from(analysis.scev.as_constant(step).filter(|&step| step != 0)?);
        let start = analysis.scev.range(start);
        let travel = step.saturating_mul(backedges);
        // The index starts clear of the identity and moves away from it, so it can reach it only by
        // wrapping.
        let mut fits = |signed: bool, least: i128, most: i128| {
            let (low, high) = start.interval(signed);
            let starts_clear = if step > 0 { low > least } else { high < most };
            let stays_within =
                high.saturating_add(travel) <= most && low.saturating_add(travel) >= least;
            starts_clear && (stays_within || analysis.scev.cannot_wrap(evolution, signed))
        };
        let half = 1 << (bits - 1);
        let [rising, falling] = if fits(true, -half, half - 1) {
            [Intrinsic::SMax, Intrinsic::SMin]
        } else if fits(false, 0, 2 * half - 1) {
            [Intrinsic::UMax, Intrinsic::UMin]
        } else {
            return None;
        };
        Some(Combiner::Intrinsic(if step > 0 { rising } else { falling }))
    }
}

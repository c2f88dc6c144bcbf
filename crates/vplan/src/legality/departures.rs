//! The steps that vplay takes and LLVM 22 does not.
//!
//! The code that takes such a step records a [`Departure`] there and then. This file only reads
//! the records. Each becomes a remark, or under `--as-llvm` the first one refuses the loop:
//!
//! ```text
//! LLVM 22 would not do this: a saturating sum is reduced
//! loop not vectorized: it needs a step that LLVM 22 does not take: a saturating sum is reduced
//! ```

use alloc::vec::Vec;

use vplay_ir::{Arrange, Value};

use super::refusal::Refusal;
use super::{Candidate, Legality};
use crate::remark::{Remark, RemarkCode};

/// What a step beyond LLVM is about. Steps are listed in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Topic {
    /// The source works on vectors already.
    OwnVectors,
    /// A value passes between iterations.
    Recurrence,
    /// Lanes may update the same bucket.
    Histogram,
    /// A switch has an edge out of the loop.
    Switch,
    /// The vector loop can bail out to the scalar loop.
    BailOut,
    /// Accesses run in another order than the program's.
    Reordering,
    /// The analysis of counts, inductions or dependences.
    Analysis,
    /// Pointers are compared at run time.
    RuntimeChecks,
    /// A function has no vector form.
    Call,
    /// The loop holds other loops.
    OuterLoop,
    /// Integers are divided as doubles.
    Division,
    /// Strided accesses are fused.
    InterleaveGroup,
}

/// One step that LLVM 22 would not take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Departure {
    /// What it is about.
    pub(crate) topic: Topic,
    /// The name under which LLVM refuses the loop.
    pub(crate) code: RemarkCode,
    /// What vplay does instead.
    pub(crate) step: &'static str,
    /// The instruction concerned.
    pub(crate) culprit: Option<Value>,
}

/// The departures of a loop, in the order in which they are told.
fn listed(candidate: &Candidate) -> Vec<Departure> {
    let mut departures = candidate.departures.clone();
    // Such a loop keeps VF 1, so what lanes would have needed is beside the point.
    if candidate.has_own_vectors {
        departures.retain(|departure| departure.topic == Topic::OwnVectors);
    }
    // The sort is stable, so steps on one topic stay in the order in which they were taken.
    departures.arrange_by(|departure| departure.topic);
    departures
}

/// Under `--as-llvm`, refuses a loop that needs a step beyond LLVM.
pub(super) fn check(legal: Legality) -> Result<(), Refusal> {
    if !legal.as_llvm {
        return Ok(());
    }
    let Some(&first) = listed(legal.candidate).first() else {
        return Ok(());
    };
    let reason = ["it needs a step that LLVM 22 does not take: ", first.step].concat();
    Err(Refusal::new(first.code, reason).at_all(first.culprit))
}

impl Legality<'_> {
    /// A remark for each step beyond LLVM: those that made the loop legal, and those `of_plan`.
    pub(crate) fn remarks_beyond_llvm(&self, of_plan: &[Departure]) -> Vec<Remark> {
        let mut departures = listed(self.candidate);
        departures.extend_from_slice(of_plan);
        departures.arrange_by(|departure| departure.topic);

        let mut remarks = Vec::new();
        for departure in departures {
            let mut span = self.span();
            if let Some(culprit) = departure.culprit
                && !self.function[culprit].origin.span.is_none()
            {
                span = self.function[culprit].origin.span;
            }
            remarks.push(Remark::beyond(departure.code, span, departure.step));
        }
        remarks
    }
}

//! The values that pass from one iteration to the next, other than inductions.
//!
//! ```text
//! sum += a[i];                a reduction: each lane keeps a sum, and they are added at the end
//! b[i] = a[i] - t; t = a[i];  a fixed-order recurrence: each lane takes `t` from the lane before
//! x = x * x + a[i];           refused: a lane cannot start until the one before has finished
//! ```
//!
//! The analysis tells which kind each header PHI is. A loop is legal only if all have a kind.

use alloc::vec::Vec;

use vplay_analysis::{
    Beyond, InductionKind, LoopAnalysis, Recurrence, RecurrenceKind, Reduction, Step, Unrecognized,
    find_recurrences,
};
use vplay_ir::{Block, Flags, Function, Value};
use vplay_target::Target;

use super::refusal::Refusal;
use super::{Candidate, Departure, ScalarLoop, Topic, attributes, own_vectors};
use crate::remark::RemarkCode;

/// The loop's recurrences, if lanes can follow all of its header PHIs.
pub(super) fn find(
    scalar: &ScalarLoop,
    analysis: &mut LoopAnalysis,
    exit: Option<Block>,
    departures: &mut Vec<Departure>,
) -> Result<Vec<Recurrence>, Refusal> {
    let function = scalar.function;
    check_float_inductions(function, analysis)?;
    let mut recurrences = find_recurrences(function, scalar.analyses, scalar.id, analysis, exit)
        .map_err(unrecognized)?;
    attributes::check_recurrences(function, &recurrences)?;
    own_vectors::settle_recurrences(function, &mut recurrences)?;

    for recurrence in &recurrences {
        departures.extend(departure(recurrence, scalar.judged.target));
    }
    Ok(recurrences)
}

/// The step beyond LLVM that accepting `recurrence` is, if it is one.
fn departure(recurrence: &Recurrence, target: Target) -> Option<Departure> {
    let mut code = RemarkCode::CantReorderFPOps;
    let step = if recurrence.beyond_llvm == Some(Beyond::ConditionalStrictSum) {
        Beyond::ConditionalStrictSum.description()
    } else if is_ordered(recurrence) && !target.has_ordered_reductions() {
        "a strict floating-point sum is added in order, which LLVM does not do on this target"
    } else {
        code = RemarkCode::NonReductionValueUsedOutsideLoop;
        recurrence.beyond_llvm?.description()
    };
    Some(Departure {
        topic: Topic::Recurrence,
        code,
        step,
        culprit: Some(recurrence.next),
    })
}

/// Lane `k` of an induction is `start + k * step`, which is exact only for integers.
fn check_float_inductions(function: &Function, analysis: &LoopAnalysis) -> Result<(), Refusal> {
    for induction in &analysis.inductions {
        let InductionKind::Float { step, flags, .. } = induction.kind else {
            continue;
        };
        // Even lane 0 is `start + 0 * step`, which must give the start.
        let flags = flags | function.signature.promised_flags();
        let number = |value| function.as_constant(value)?.as_float();
        let is_no_negative_zero = |start: f64| start.to_bits() != (-0.0_f64).to_bits();
        let keeps_start =
            flags.contains(Flags::NSZ) || number(induction.start).is_some_and(is_no_negative_zero);
        let has_finite_step =
            flags.contains(Flags::NINF) || number(step).is_some_and(f64::is_finite);

        let reason = if !flags.contains(Flags::REASSOC) {
            "adding a floating-point step again and again rounds differently from multiplying it"
        } else if !keeps_start || !has_finite_step {
            "multiplying a floating-point step would change the first value if that is -0 or the step is infinite"
        } else {
            continue;
        };
        return Err(Refusal::new(RemarkCode::CantReorderFPOps, reason).at(induction.next));
    }
    Ok(())
}

fn unrecognized(found: Unrecognized) -> Refusal {
    if let Some(rival) = found.rival {
        let reason = "a running value is stored in each iteration, and another access may touch \
                      the same memory";
        return Refusal::new(RemarkCode::NonReductionValueUsedOutsideLoop, reason)
            .with(found.culprit, "the store")
            .with(rival, "the other access");
    }
    let refusal = if found.is_strict_float {
        let reason = "lanes would have to reorder strict floating-point operations, which changes \
                      the result";
        Refusal::new(RemarkCode::CantReorderFPOps, reason)
    } else {
        let reason = "each iteration needs a value from the one before, and it is no induction, \
                      reduction or scan";
        Refusal::new(RemarkCode::NonReductionValueUsedOutsideLoop, reason)
    };
    refusal
        .with(found.culprit, "the step")
        .with(found.phi, "the carried value")
}

/// Whether it is a reduction that must take its values one by one, in the source's order.
pub(super) fn is_ordered(recurrence: &Recurrence) -> bool {
    matches!(&recurrence.kind, RecurrenceKind::Reduction(reduction) if reduction.is_ordered)
}

/// Whether each lane takes the carried value from the lane before it. Otherwise each lane
/// accumulates by itself.
pub(crate) fn crosses_lanes(recurrence: &Recurrence) -> bool {
    matches!(
        recurrence.kind,
        RecurrenceKind::FixedOrder | RecurrenceKind::Scan(..)
    )
}

impl Candidate {
    /// Its plain reductions.
    pub(crate) fn reductions(&self) -> impl Iterator<Item = (&Recurrence, &Reduction)> {
        self.recurrences.iter().filter_map(|recurrence| {
            let RecurrenceKind::Reduction(reduction) = &recurrence.kind else {
                return None;
            };
            Some((recurrence, reduction))
        })
    }

    /// The values at which the vector loop bails out if they are NaN.
    pub(crate) fn nan_checked(&self) -> impl Iterator<Item = Value> {
        let links = self
            .reductions()
            .filter(|(_, reduction)| reduction.needs_nan_fallback)
            .flat_map(|(recurrence, _)| &recurrence.chain);
        links.filter_map(|link| {
            let Step::Combine { operand, .. } = link.step else {
                return None;
            };
            Some(operand)
        })
    }

    /// Whether lanes note in which iteration they assigned a value.
    pub(crate) fn needs_stamps(&self) -> bool {
        self.recurrences.iter().any(|recurrence| {
            matches!(
                recurrence.kind,
                RecurrenceKind::LastValue | RecurrenceKind::Extreme(_)
            )
        })
    }

    /// LLVM's name for the value from which the scalar loop resumes `phi`.
    pub(crate) fn resume_name(&self, phi: Value) -> &'static str {
        let recurrence = self
            .recurrences
            .iter()
            .find(|recurrence| recurrence.phi == phi);
        match recurrence {
            // Any other header PHI is an induction.
            None => "bc.resume.val",
            Some(recurrence) if crosses_lanes(recurrence) => "scalar.recur.init",
            Some(_) => "bc.merge.rdx",
        }
    }
}

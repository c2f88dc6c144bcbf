//! Loops that work on the source's own vectors, such as `float4`.
//!
//! ```text
//! float4 sum;                   sum0 += a[i];
//! sum += a[i];      at UF 2     sum1 += a[i + 1];        and sum0 + sum1 after the loop
//! ```
//!
//! IR has no vectors of vectors, so such a loop keeps VF 1. Each part is then one iteration, and a
//! whole vector counts as its one lane. That is right as long as no recipe needs to look into it.

use alloc::vec::Vec;

use vplay_analysis::{Recurrence, RecurrenceKind, Step};
use vplay_ir::{Function, Value};

use super::refusal::Refusal;
use super::{Departure, ScalarLoop, Topic};
use crate::remark::RemarkCode;

/// Whether the loop works on vectors, which LLVM would refuse.
pub(super) fn find(scalar: &ScalarLoop, departures: &mut Vec<Departure>) -> bool {
    let has_own_vectors = scalar
        .instructions()
        .any(|value| touches_a_vector(scalar.function, value));
    if has_own_vectors {
        departures.push(Departure {
            topic: Topic::OwnVectors,
            code: RemarkCode::CantVectorizeInstructionReturnType,
            step: "a loop that works on vectors is interleaved",
            culprit: None,
        });
    }
    has_own_vectors
}

/// Whether `value` makes or takes a vector.
fn touches_a_vector(function: &Function, value: Value) -> bool {
    let mut operands = function.operands(value).iter();
    function[value].ty.is_vector() || operands.any(|&operand| function[operand].ty.is_vector())
}

/// Lets through the carried vectors that parts can pass on or accumulate as a whole.
pub(super) fn settle_recurrences(
    function: &Function,
    recurrences: &mut [Recurrence],
) -> Result<(), Refusal> {
    for recurrence in recurrences {
        let ty = function[recurrence.phi].ty;
        if !ty.is_vector() {
            continue;
        }
        let is_one_step = recurrence.chain.len() == 1;
        let drops_bits = recurrence
            .chain
            .iter()
            .any(|link| matches!(link.step, Step::Keep { .. }));
        let is_whole = match &mut recurrence.kind {
            RecurrenceKind::FixedOrder => true,
            // Taken in order, a minimum or maximum meets each NaN as the source does.
            RecurrenceKind::Reduction(reduction) if reduction.needs_nan_fallback => {
                reduction.needs_nan_fallback = false;
                reduction.is_ordered = true;
                is_one_step
            }
            RecurrenceKind::Reduction(reduction) => {
                !drops_bits && reduction.ceiling.is_none() && ty.int_bits() != Some(1)
            }
            // The recipes for these take a lane to be one number.
            RecurrenceKind::AnyOf(_)
            | RecurrenceKind::FindIndex(..)
            | RecurrenceKind::LastValue
            | RecurrenceKind::Extreme(_)
            | RecurrenceKind::Follower
            | RecurrenceKind::Scan(..) => false,
        };
        if !is_whole {
            let code = RemarkCode::NonReductionValueUsedOutsideLoop;
            let reason =
                "each iteration needs a vector from the one before, and it is no plain reduction";
            return Err(Refusal::new(code, reason).at(recurrence.phi));
        }
    }
    Ok(())
}

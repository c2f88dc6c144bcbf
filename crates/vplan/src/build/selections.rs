//! Finds results that one iteration decides: any-of, find-index, the last value, argmin and argmax.
//!
//! ```text
//! WIDEN %next = select %c, %x, %last    =>    WIDEN %next = select %c, %x, %last
//!                                             EMIT %stamps = select %c, %iteration, %stamp
//! middle.block:                               middle.block:
//!   EMIT %r = extract-last-lane %next           EMIT %top = compute-reduction-result %stamps
//!                                               EMIT %wins = icmp eq %stamps, %top
//!                                               EMIT %lane = first-active-lane %wins
//!                                               EMIT %r = extract-lane %lane, %next
//! ```
//!
//! Each lane keeps its own candidate. Where that alone does not say which lane wins, the lane also
//! keeps a *stamp*: the number, from 1, of the iteration that assigned it.
//!
//! This is legal because the iteration that wins in the scalar loop also wins within its lane, and
//! nothing else in the loop looks at the candidates.

use alloc::vec;
use alloc::vec::Vec;

use vplay_analysis::{Extreme, Recurrence, RecurrenceKind};
use vplay_ir::{BinaryOp, Combiner, FloatPredicate, IntPredicate, Intrinsic, Op, Type, Value};
use vplay_plan::{Accumulation, Kind, Label, Opcode, PlanBuilder, RecipeId, ValueId};

use super::construction::{Construction, Stage};

pub(super) const ADD_RESULTS: Stage = Stage {
    name: "handleMultiUseReductions",
    purpose: "Finds, after the loop, the lane that holds the result of an any-of, a search, an \
              argmin or an argmax.",
    run: |construction| construction.add_selection_results(),
};

/// An accumulator whose result is in one of its lanes.
#[derive(Clone, Copy)]
struct Candidates {
    phi: RecipeId,
    /// The value whose last iteration the code after the loop asks for.
    next: ValueId,
    /// Its lanes as the vector loop leaves them.
    lanes: ValueId,
}

/// The kinds that need no stamps.
impl Construction<'_> {
    fn add_selection_results(&mut self) {
        for recurrence in &self.legal.candidate.recurrences {
            match &recurrence.kind {
                RecurrenceKind::AnyOf(assigned) => self.select_any_of(recurrence, *assigned),
                RecurrenceKind::FindIndex(combiner, index) => {
                    self.select_index(recurrence, *combiner, *index)
                }
                RecurrenceKind::LastValue => self.select_last_value(recurrence),
                RecurrenceKind::Extreme(extreme) => self.select_extreme(recurrence, extreme),
                // It is picked together with its extreme.
                RecurrenceKind::Follower => {}
                RecurrenceKind::FixedOrder
                | RecurrenceKind::Reduction(_)
                | RecurrenceKind::Scan(..) => {}
            }
        }
    }

    /// Only one value is ever assigned, so each lane just notes whether that happened.
    fn select_any_of(&mut self, recurrence: &Recurrence, assigned: Value) {
        self.freeze_conditions(recurrence);
        let original = self.recipe(recurrence.phi);
        let carried = self.plan.phi_operands(original);
        let assigned = self.value(assigned);

        let phi = self.add_accumulator(original, Type::BOOL);
        let seen = self.plan.result(phi);
        self.plan[seen].label = self.plan[self.plan.result(original)].label.clone();
        let yes = self.plan.truth(true);
        let seen_next = self.mirror_merges(recurrence, seen, &|_| yes);
        self.plan.set_input(phi, "next", seen_next);

        let lanes = self.final_accumulator(phi);
        let mut builder = self.plan.in_middle().on_behalf_of(original);
        let result = builder.emit(
            Opcode::ComputeAnyOfResult,
            &[seen, carried.start, assigned, lanes],
        );
        self.replace_final_value(carried.next, result);
    }

    /// The assigned values only rise or only fall, so they serve as their own stamps.
    fn select_index(&mut self, recurrence: &Recurrence, combiner: Combiner, index: Value) {
        self.freeze_conditions(recurrence);
        self.keep_from_poison(index);
        let phi = self.recipe(recurrence.phi);
        let found = self.plan.result(phi);
        let carried = self.plan.phi_operands(phi);
        // The start could beat a real index, so the lanes begin at a value that none can equal.
        let sentinel = self.plan.constant(combiner.identity(self.plan[found].ty));
        self.plan.set_input(phi, "start", sentinel);

        let lanes = self.final_accumulator(phi);
        let mut builder = self.plan.in_middle().on_behalf_of(phi);
        let operands = [found, carried.start, sentinel, lanes];
        let result = builder.emit(Opcode::ComputeFindIvResult(combiner), &operands);
        self.replace_final_value(carried.next, result);
    }

    /// A new accumulator beside `neighbour` that starts at 0. The caller sets its next value.
    fn add_accumulator(&mut self, neighbour: RecipeId, ty: Type) -> RecipeId {
        let zero = self.plan.int(ty, 0);
        let kind = Kind::ReductionPhi(Accumulation::Wide);
        self.plan
            .after(neighbour)
            .recipe(kind, &[zero, zero], &[ty])
    }
}

/// The kinds that need stamps.
impl Construction<'_> {
    fn select_last_value(&mut self, recurrence: &Recurrence) {
        self.freeze_conditions(recurrence);
        let stamps = self.add_stamps(self.recipe(recurrence.phi), recurrence);
        self.pick_lane(&[recurrence.phi], stamps, None);
    }

    fn select_extreme(&mut self, recurrence: &Recurrence, extreme: &Extreme) {
        let mut recurrences = self.legal.candidate.recurrences.iter();
        let witness = recurrences.find(|other| other.phi == extreme.witness);
        let witness = witness.expect("the witness is a recurrence of the loop");
        let stamps = self.add_stamps(self.recipe(recurrence.phi), witness);
        self.allow_own_best(recurrence, extreme);

        let mut phis = vec![recurrence.phi];
        phis.extend_from_slice(&extreme.followers);
        self.pick_lane(&phis, stamps, Some(extreme));
    }

    /// Adds, beside `neighbour`, an accumulator for when each lane last assigned `recurrence`.
    fn add_stamps(&mut self, neighbour: RecipeId, recurrence: &Recurrence) -> RecipeId {
        // Narrow stamps take fewer registers.
        let fits_32_bits = self.legal.candidate.count.max_backedges < u32::MAX.into();
        let ty = if fits_32_bits {
            Type::I32
        } else {
            self.plan.count_type()
        };
        let one = self.plan.int(ty, 1);
        let vf = self.plan.counts.vf;
        let counts_up = Kind::WidenInduction {
            op: BinaryOp::Add,
            is_truncated: false,
        };
        let iteration = self
            .plan
            .after(neighbour)
            .named("iteration")
            .emit(counts_up, &[one, one, vf]);

        let phi = self.add_accumulator(neighbour, ty);
        let stamp = self.plan.result(phi);
        self.plan[stamp].label = Label::Named("stamp".into());
        let next = self.mirror_merges(recurrence, stamp, &|_| iteration);
        self.plan.set_input(phi, "next", next);
        phi
    }

    fn candidates_of(&mut self, phi: RecipeId) -> Candidates {
        let next = self.plan.phi_operands(phi).next;
        let lanes = self.final_accumulator(phi);
        Candidates { phi, next, lanes }
    }

    /// Takes the results of all `phis` from the lane that wins. An `extreme` is the first of them.
    fn pick_lane(&mut self, phis: &[Value], stamps: RecipeId, extreme: Option<&Extreme>) {
        let mut results = Vec::new();
        for &phi in phis {
            results.push(self.candidates_of(self.recipe(phi)));
        }
        let stamps = self.candidates_of(stamps);

        let leader = results[0];
        let mut builder = self.plan.in_middle().on_behalf_of(leader.phi);
        let lane = winning_lane(&mut builder, leader, stamps, extreme);
        for candidates in results {
            let mut builder = self.plan.in_middle().on_behalf_of(candidates.phi);
            let result = builder.emit(Opcode::ExtractLane, &[lane, candidates.lanes]);
            self.replace_final_value(candidates.next, result);
        }
    }
}

/// The lane with the last stamp. For an `extreme`, only the lanes with the best value compete.
fn winning_lane(
    builder: &mut PlanBuilder,
    values: Candidates,
    stamps: Candidates,
    extreme: Option<&Extreme>,
) -> ValueId {
    let last_wins = extreme.is_none_or(|extreme| extreme.last_wins);
    let by_stamp = Combiner::Intrinsic(if last_wins {
        Intrinsic::UMax
    } else {
        Intrinsic::UMin
    });
    let stamp = builder.plan.result(stamps.phi);

    let mut competing = stamps.lanes;
    let mut has_best_value = None;
    if let Some(extreme) = extreme {
        let is_best = best_lanes(builder, values, extreme.combiner);
        let never_wins = builder
            .plan
            .constant(by_stamp.identity(builder.plan[stamp].ty));
        competing = builder.select(is_best, competing, never_wins);
        has_best_value = Some(is_best);
    }

    let winner = builder.emit(
        Opcode::ComputeReductionResult(by_stamp),
        &[stamp, competing],
    );
    let has_winning_stamp = builder.icmp(IntPredicate::Eq, competing, winner);
    // A lane that does not compete may still tie with a winner that was never assigned.
    let wins = builder.within(has_best_value, has_winning_stamp);
    builder.emit(Opcode::FirstActiveLane, &[wins])
}

/// The lanes of `values` that hold the best of them.
fn best_lanes(builder: &mut PlanBuilder, values: Candidates, combiner: Combiner) -> ValueId {
    let accumulator = builder.plan.result(values.phi);
    let best = builder.emit(
        Opcode::ComputeReductionResult(combiner),
        &[accumulator, values.lanes],
    );
    // A NaN is either in every lane, as the start, or in none.
    let equals = if builder.plan[best].ty.is_float() {
        Op::FCmp(FloatPredicate::Ueq)
    } else {
        Op::ICmp(IntPredicate::Eq)
    };
    builder.emit(equals, &[values.lanes, best])
}

//! Totals that each lane can accumulate by itself, or that are folded in order.
//!
//! ```text
//! sum += a[i]        (a[0] + a[4] + …) + (a[1] + a[5] + …) + …
//! ```
//!
//! Regrouping is exact for integer operations, minima and maxima. A floating-point sum needs
//! `reassoc` for it; without, the sum is *ordered*, and its lanes are added one after the other.

use super::chain::{common_combiner, fewest_kept_bits};
use super::{Classifier, Link, Narrowing, Step, final_narrowing};
use crate::accesses::Stride;
use crate::conditions::{flags_of_choice, unpromised_flags};
use crate::loops::LoopAnalysis;
use crate::memory::Dependence;
use alloc::vec::Vec;
use vplay_ir::{BinaryOp, CastOp, Combiner, Flags, HashMap, Intrinsic, Op, Value};

/// A total that nothing in the loop looks at.
#[derive(Clone, Debug)]
pub struct Reduction {
    /// How values are folded into it.
    pub combiner: Combiner,
    /// The fast-math flags that all its steps have.
    pub flags: Flags,
    /// Whether its additions must happen in source order.
    pub is_ordered: bool,
    /// Whether it is a `minnum` or `maxnum` that may meet a NaN, which only the scalar loop treats
    /// exactly.
    pub needs_nan_fallback: bool,
    /// Set if only its low bits count.
    pub narrowing: Option<Narrowing>,
    /// The value at which a saturating sum stops, if that is not the greatest of its type.
    pub ceiling: Option<i128>,
    /// Stores of the running total to one invariant address. The last one runs in every iteration
    /// and stores the total.
    pub stores: Vec<Value>,
}

impl Classifier<'_> {
    pub(super) fn reduction(
        &self,
        phi: Value,
        chain: &[Link],
        observers: &[Value],
        analysis: &LoopAnalysis,
    ) -> Option<Reduction> {
        let ty = self.function[phi].ty;
        if ty.is_pointer() {
            return None;
        }
        let mut combiner = common_combiner(chain)?;
        let mut flags = if ty.is_float() {
            self.common_flags(chain)
        } else {
            Flags::NONE
        };
        if matches!(combiner, Combiner::Binary(_)) {
            // Where every update is skipped, the start value comes out with only the merges'
            // promises.
            for merge in chain
                .iter()
                .filter(|link| matches!(link.step, Step::Merge { .. }))
            {
                flags -= unpromised_flags(self.function, merge.value);
            }
        }
        let mut is_ordered = false;
        let mut needs_nan_fallback = false;
        match combiner {
            Combiner::Binary(op) if op.is_float() && !flags.contains(Flags::REASSOC) => {
                // Two additions in an iteration would have to alternate, lane by lane.
                if op != BinaryOp::FAdd || most_steps_on_a_path(self, chain) != 1 {
                    return None;
                }
                is_ordered = true;
            }
            Combiner::Pick(_) => {
                if self
                    .function
                    .signature
                    .promised_flags()
                    .contains(Flags::NNAN | Flags::NSZ)
                {
                    flags |= Flags::NNAN | Flags::NSZ;
                }
                // With NaNs or both zeros about, what a comparison picks depends on the order.
                if !flags.contains(Flags::NNAN | Flags::NSZ) {
                    return None;
                }
                let is_max = combiner.prefers_greater()?;
                combiner = Combiner::Intrinsic(if is_max {
                    Intrinsic::MaxNum
                } else {
                    Intrinsic::MinNum
                });
            }
            Combiner::Intrinsic(Intrinsic::MinNum | Intrinsic::MaxNum) => {
                needs_nan_fallback = !flags.contains(Flags::NNAN)
            }
            _ => {}
        }
        let narrowing = self.narrowing(phi, chain, combiner)?;
        let stores = self.stores_of_total(phi, observers, analysis)?;
        if !stores.is_empty() && narrowing.is_some() {
            return None;
        }
        Some(Reduction {
            combiner,
            flags,
            is_ordered,
            needs_nan_fallback,
            narrowing,
            ceiling: None,
            stores,
        })
    }

    fn common_flags(&self, chain: &[Link]) -> Flags {
        let steps = chain
            .iter()
            .filter(|link| matches!(link.step, Step::Combine { .. }));
        steps.fold(Flags::FAST, |common, link| {
            let step = &self.function[link.value];
            common
                & if step.op == Op::Select {
                    flags_of_choice(self.function, step.operands()[0], link.value)
                } else {
                    step.flags
                }
        })
    }

    /// `Some(None)` if all bits count, `None` if bits are dropped in a way that lanes cannot
    /// follow.
    fn narrowing(
        &self,
        phi: Value,
        chain: &[Link],
        combiner: Combiner,
    ) -> Option<Option<Narrowing>> {
        let Some(bits) = fewest_kept_bits(chain) else {
            return Some(None);
        };
        // Only these operations compute low bits from low bits alone.
        if !matches!(combiner, Combiner::Binary(_)) {
            return None;
        }
        if Some(bits) >= self.function[phi].ty.int_bits() {
            return Some(None);
        }
        if self.analyses.loops.exit_edges(self.function, self.id).len() != 1 {
            return None;
        }
        if let Some(narrowing) = final_narrowing(chain) {
            return Some(Some(narrowing));
        }
        let starts_narrow = self.function.users(phi) == [chain[0].value]
            && fewest_kept_bits(&chain[..1]) == Some(bits);
        (starts_narrow && self.ends_narrow(self.next_of(phi), bits)).then_some(Some(Narrowing {
            bits,
            signed: false,
        }))
    }

    /// Whether nothing after the loop reads more than the low `bits` of `total`, through however
    /// many PHIs.
    fn ends_narrow(&self, total: Value, bits: u32) -> bool {
        let mut pending: Vec<Value> = self
            .function
            .users(total)
            .iter()
            .copied()
            .filter(|&user| !self.defines(user))
            .collect();
        let mut seen = vplay_ir::HashSet::default();
        while let Some(user) = pending.pop() {
            if !self.function[user].op.is_phi() {
                if !self.reads_low_bits(user, bits) {
                    return false;
                }
            } else if seen.insert(user) {
                pending.extend(self.function.users(user));
            }
        }
        true
    }

    fn reads_low_bits(&self, user: Value, bits: u32) -> bool {
        let user = &self.function[user];
        match (&user.op, user.operands()) {
            (Op::Cast(CastOp::Trunc), _) => {
                user.ty.int_bits() <= Some(bits) && user.flags.is_empty()
            }
            (Op::Binary(BinaryOp::And), &[_, mask]) => self
                .function
                .as_signed(mask)
                .is_some_and(|mask| mask >> bits == 0),
            _ => false,
        }
    }

    /// The observers in program order, if all they do is keep the total up to date in memory.
    fn stores_of_total(
        &self,
        phi: Value,
        observers: &[Value],
        analysis: &LoopAnalysis,
    ) -> Option<Vec<Value>> {
        if observers.is_empty() {
            return Some(Vec::new());
        }
        let stores = self.whole_stores(phi, observers, analysis)?;
        rival(observers, analysis).is_none().then_some(stores)
    }

    /// The access that keeps a total in memory from being a reduction, by perhaps touching it.
    pub(super) fn rival_of_total(
        &self,
        phi: Value,
        observers: &[Value],
        analysis: &LoopAnalysis,
    ) -> Option<Value> {
        self.whole_stores(phi, observers, analysis)?;
        rival(observers, analysis)
    }

    /// The observers in program order, if they all store to one invariant address, and the last stores the total.
    fn whole_stores(
        &self,
        phi: Value,
        observers: &[Value],
        analysis: &LoopAnalysis,
    ) -> Option<Vec<Value>> {
        let stores: Vec<_> = analysis
            .accesses
            .iter()
            .filter(|access| access.is_store && observers.contains(&access.instruction))
            .collect();
        let last = stores.last()?;
        let is_whole = stores.len() == observers.len()
            && stores
                .iter()
                .all(|store| store.pointer == last.pointer && store.ty == last.ty)
            && last.stride == Stride::Invariant
            && !self.defines(last.pointer)
            && !last.is_predicated
            && analysis.exits.len() == 1
            && self.function.operands(last.instruction)[0] == self.next_of(phi);
        is_whole.then(|| stores.iter().map(|store| store.instruction).collect())
    }
}

/// Another access that may touch what `stores` write.
fn rival(stores: &[Value], analysis: &LoopAnalysis) -> Option<Value> {
    let outsider =
        |found: &Dependence| match [found.source, found.sink].map(|end| stores.contains(&end)) {
            [true, false] => Some(found.sink),
            [false, true] => Some(found.source),
            _ => None,
        };
    analysis.memory.dependences.iter().find_map(outsider)
}

/// How many values one iteration can fold in.
fn most_steps_on_a_path(classifier: &Classifier, chain: &[Link]) -> u32 {
    let mut steps = HashMap::<Value, u32>::default();
    let mut last = 0;
    for link in chain {
        let before = classifier
            .function
            .operands(link.value)
            .iter()
            .filter_map(|operand| steps.get(operand))
            .max();
        last = before.unwrap_or(&0) + u32::from(matches!(link.step, Step::Combine { .. }));
        steps.insert(link.value, last);
    }
    last
}

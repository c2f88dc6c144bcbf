//! Keeps poison out of the results, where a lane does work that the scalar loop skips or forgets.
//!
//! ```text
//! WIDEN %j = sub nuw %i, 1                    =>    WIDEN %j = sub %i, 1
//! WIDEN-GEP %at = getelementptr inbounds %a, %j     WIDEN-GEP %at = getelementptr %a, %j
//! WIDEN %x = load %at, %i.is.not.0                  WIDEN %x = load %at, %i.is.not.0
//! ```
//!
//! Where `%i` is 0, `%j` is poison. The scalar loop never used it there, but lane 0 gives the
//! address of the whole vector even while it is off. Much the same happens to a condition that a
//! later assignment overrules, and to whatever follows a comparison with a lane's own best value.
//!
//! Dropping a flag and freezing a value are always legal: they change only what was poison.

use alloc::vec;
use alloc::vec::Vec;

use vplay_analysis::{Extreme, Recurrence};
use vplay_ir::{BinaryOp, CastOp, Flags, HashSet, Op, SideTable, Value};
use vplay_plan::{Kind, Plan, RecipeId, Shape, ValueId};

use super::construction::{Construction, Stage};

pub(super) const DROP_FLAGS: Stage = Stage {
    name: "dropPoisonGeneratingRecipes",
    purpose: "Drops flags such as inbounds from addresses that are now computed for lanes their \
              guard would have stopped.",
    run: |construction| construction.drop_address_flags(),
};

/// Addresses.
impl Construction<'_> {
    fn drop_address_flags(&mut self) {
        let mut addresses = Vec::new();
        for recipe in self.plan.loop_recipes() {
            if self.is_speculated(recipe) {
                addresses.extend(unguarded_address(&self.plan, recipe));
            }
        }
        drop_flags_behind(&mut self.plan, addresses);
    }

    /// Whether the address of `access` is computed for lanes in which the scalar loop skips it.
    pub(super) fn is_speculated(&self, access: RecipeId) -> bool {
        let source = self.plan[access].source;
        let is_guarded = source.is_some_and(|source| self.legal.is_predicated(source));
        is_guarded || self.plan.folds_tail() || !self.legal.candidate.early_exits.is_empty()
    }
}

/// The address of `recipe`, if it is an access that uses the address of a lane that is off.
fn unguarded_address(plan: &Plan, recipe: RecipeId) -> Option<ValueId> {
    let is_masked = plan[recipe].is_masked;
    let is_guarded = match &plan[recipe].kind {
        Kind::Interleave(_) => return Some(plan.group_operands(recipe).address),
        // A mask guards each lane's own address, but not lane 0's that stands for a whole vector.
        Kind::WidenLoad(memory) | Kind::WidenStore(memory) => {
            is_masked && memory.shape == Shape::Scattered
        }
        Kind::Replicate(Op::Load(_) | Op::Store(_)) => is_masked,
        _ => return None,
    };
    if is_guarded {
        None
    } else {
        Some(plan.access_operands(recipe).address)
    }
}

/// Drops the flags that can give poison from all arithmetic that the `pending` values come from.
fn drop_flags_behind(plan: &mut Plan, mut pending: Vec<ValueId>) {
    let mut is_seen = SideTable::<RecipeId, bool>::default();
    while let Some(value) = pending.pop() {
        let Some(recipe) = plan.definer(value) else {
            continue;
        };
        let data = &mut plan[recipe];
        if is_seen[recipe] || data.kind.is_phi() || data.kind.touches_memory() {
            continue;
        }
        is_seen[recipe] = true;
        // The analysis read a disjoint `or` as an addition, which it must then be in every lane.
        if data.flags.contains(Flags::DISJOINT)
            && let Kind::Widen(op) | Kind::Replicate(op) = &mut data.kind
        {
            *op = Op::Binary(BinaryOp::Add);
        }
        data.flags = data.flags.without_poison();
        pending.extend_from_slice(data.operands());
    }
}

/// Conditions, and what they assign.
impl Construction<'_> {
    /// A later assignment makes the scalar loop forget an index that overflowed, but the indices of all lanes are compared.
    pub(super) fn keep_from_poison(&mut self, index: Value) {
        let index = self.value(index);
        drop_flags_behind(&mut self.plan, Vec::from([index]));
    }

    /// A later assignment makes the scalar loop forget a poison condition, but a lane may keep it.
    pub(super) fn freeze_conditions(&mut self, recurrence: &Recurrence) {
        for link in &recurrence.chain {
            let source = &self.legal.function[link.value];
            if source.op == Op::Select
                && let &[condition, _, _] = source.operands()
                && self.may_turn_poison(condition)
            {
                let select = self.recipe(link.value);
                let [condition, _, _] = self.plan.inputs(select);
                let frozen = self.plan.before(select).freeze(condition);
                self.plan.set_input(select, "condition", frozen);
            }
        }
    }

    /// A lane's own best is no better than the scalar loop's, so more values get past it.
    pub(super) fn allow_own_best(&mut self, recurrence: &Recurrence, extreme: &Extreme) {
        // A promise such as `samesign` was made of another pair of numbers.
        let best = self.value(recurrence.phi);
        for user in self.plan.users(best).to_vec() {
            self.plan[user].flags = self.plan[user].flags.fast_math();
        }
        // In `x < best && other`, the source skips `other` for those values. Either answer will
        // do, because they cannot win.
        if let Some(short_circuit) = extreme.short_circuit {
            let select = self.recipe(short_circuit);
            let [_comparison, other, _false] = self.plan.inputs(select);
            let frozen = self.plan.before(select).freeze(other);
            self.plan.set_input(select, "if true", frozen);
        }
    }

    /// Whether the function's own arithmetic can make `value` poison, directly or through a store.
    fn may_turn_poison(&self, value: Value) -> bool {
        let legal = self.legal;
        let analysis = &legal.candidate.analysis;
        let has_stores = analysis.accesses.iter().any(|access| access.is_store);
        let mut pending = vec![value];
        let mut seen = HashSet::default();
        // The search goes on in front of the loop, where invariant work has left its guard behind.
        while let Some(value) = pending.pop() {
            if !seen.insert(value) {
                continue;
            }
            let instruction = &legal.function[value];
            match instruction.op {
                // The loop may have stored the poison that it loads.
                Op::Load(_) if has_stores && legal.defines(value) => return true,
                Op::Load(_) | Op::Freeze => {}
                // A vector induction is computed without flags.
                Op::Phi if analysis.induction(value).is_some() => {}
                // These can give poison without any flag.
                Op::Cast(CastOp::FPToSI | CastOp::FPToUI) | Op::Call(_) => return true,
                Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr) => return true,
                _ if instruction.flags != instruction.flags.without_poison() => return true,
                _ => pending.extend(instruction.operands()),
            }
        }
        false
    }
}
